"""Where the query's terms occur in the files, and how much each term should count."""

from dataclasses import dataclass

from waypost_model.arrays import Floats, Ints, best, places_of
from waypost_model.index.bm25 import Matches, match
from waypost_model.index.files import Files
from waypost_model.index.index import Index
from waypost_model.localize.query.terms import WeightedTerms
from waypost_model.localize.retrieve.commit_matches import CommitMatches

KEY_WORDS = 24
_MEMBER_WORDS_B = 0.5


@dataclass(frozen=True)
class TermMatches:
    """The arrays have a value for each of the query's terms."""

    body: Matches
    member_words: Matches
    name_words: Matches
    weights: Floats
    """The term's weight in the report times its IDF among commit messages."""
    strengths: Floats
    """The weights times the IDF in the code."""
    summary_strengths: Floats
    """The same, counting the summary alone."""
    key_words: Ints
    """The positions in the query of the strongest terms that the code or its history has."""
    key_word_places: Ints
    """The term's position among the key words, or -1."""


def match_terms(files: Index, terms: WeightedTerms, commits: CommitMatches) -> TermMatches:
    body = match(files, Files.BODY, terms.keys, Files.length)
    name_words = match(files, Files.NAME_WORDS, terms.keys, Files.name_length)
    weights = terms.whole * commits.commit_idf
    strengths = weights * body.idf
    is_known = body.frequencies + name_words.frequencies + commits.words.frequencies > 0
    key_words = best(strengths * is_known, KEY_WORDS, terms.keys)
    return TermMatches(
        body,
        match(files, Files.MEMBER_WORDS, terms.keys, Files.member_length, _MEMBER_WORDS_B),
        name_words,
        weights,
        strengths,
        terms.summary * commits.commit_idf * body.idf,
        key_words,
        places_of(key_words, len(terms.keys)),
    )

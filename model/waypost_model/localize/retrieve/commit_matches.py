"""Where the query's terms occur in commit messages."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.history.commits import Commits
from waypost_model.history.file_history import FileHistory
from waypost_model.index.bm25 import Matches, match
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.terms import Query

LARGEST_FOCUSED_COMMIT = 20

_B = 0.5
_LEAST_COMMITS_FOR_IDF = 1000
_FULL_IDF = 6
_LEAST_USEFUL_IDF = 0.4
_DESCRIPTION_WEIGHT = 0.3
_PAIR_WEIGHT = 0.3
_DESCRIPTION_WEIGHT_IN_BEST_SCORE = 0.05
_LEAST_BEST_SCORE = 10


class TermChanges(NamedTuple):
    """Each entry is a term, and a file that was changed by a small commit whose message has the term."""

    term: Ints
    file: Ints
    commit_size_weight: Floats
    age: Floats


@dataclass(frozen=True)
class CommitMatches:
    words: Matches
    commit_idf: Floats
    """From 0 to 1 for each term. It is low for words such as "fix" and "wrong", however rare they are in code."""
    similarity: Floats
    """How much each commit's message resembles the report. It is about 1 if the message repeats the summary."""
    weighted_similarity: Floats
    """The similarity, lowered for a commit that changed many files."""
    changes: TermChanges


def match_commits(corpus: Corpus, query: Query) -> CommitMatches:
    words = match(corpus.commits, Commits.MESSAGE, query.terms.keys, Commits.length, _B, _LEAST_COMMITS_FOR_IDF)
    pairs = match(corpus.commits, Commits.MESSAGE_PAIRS, query.pairs.keys, Commits.length, _B, _LEAST_COMMITS_FOR_IDF)
    commit_idf, similarity = np.minimum(words.idf / _FULL_IDF, 1), _similarity(query, words, pairs)
    changes = _changes(corpus.history, words, commit_idf)
    return CommitMatches(words, commit_idf, similarity, similarity * corpus.history.soft_size_weight, changes)


def _similarity(query: Query, words: Matches, pairs: Matches) -> Floats:
    terms = query.terms
    scores = words.bm25(terms.summary + _DESCRIPTION_WEIGHT * terms.description)
    scores += _PAIR_WEIGHT * pairs.bm25(query.pairs.summary + _DESCRIPTION_WEIGHT * query.pairs.description)
    best_score = words.idf @ terms.summary + _DESCRIPTION_WEIGHT_IN_BEST_SCORE * (words.idf @ terms.description)
    return scores / max(float(best_score), _LEAST_BEST_SCORE)


def _changes(history: FileHistory, words: Matches, commit_idf: Floats) -> TermChanges:
    hits = words.hits
    is_small = history.commit_paths.sizes.take(hits.row) <= LARGEST_FOCUSED_COMMIT
    useful = (commit_idf > _LEAST_USEFUL_IDF).take(hits.key) & is_small
    commits = hits.row.compress(useful)
    which, files = history.files_of(commits)
    commits, terms = commits.take(which), hits.key.compress(useful).take(which)
    return TermChanges(terms, files, history.commit_size_weight.take(commits), history.age.take(commits))

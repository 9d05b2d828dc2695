"""One report against one corpus: the look-ups that signals and explanations share, each made once."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, best, places_of
from waypost_model.history.commits import MESSAGE, MESSAGE_PAIRS
from waypost_model.index import sources
from waypost_model.index.scoring import Matches, match
from waypost_model.java.paths import file_stem
from waypost_model.localize.calls import Call, calls_in
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.mentions import MOST_NAMES, Mention, mentions_in
from waypost_model.localize.query import Query
from waypost_model.text import terms as t
from waypost_model.text.report import Report

KEY_WORDS = 24
LARGEST_FOCUSED_COMMIT = 20
MOST_MESSAGES = 8
MOST_HITS = 600_000


@dataclass(frozen=True, slots=True)
class BundledMessage:
    row: int
    likeness: float
    files: Ints
    """The files that use its key."""


class Touches(NamedTuple):
    """A term, and a file that was changed by a focused commit whose message has the term."""

    term: Ints
    file: Ints
    focus: Floats
    age: Floats


@dataclass(frozen=True)
class Inquiry:
    corpus: Corpus
    report: Report

    @cached_property
    def query(self) -> Query:
        """In a very large workspace, the commonest terms of a long report take most of the time, and say least."""
        query = Query.of(self.report)
        frequencies = self.corpus.files.frequencies(sources.BODY(query.terms.keys))
        order = np.argsort(frequencies / query.terms.whole, kind="stable")
        spent = frequencies[order].cumsum() - frequencies[order]
        return replace(query, terms=query.terms.only(np.sort(order[spent < MOST_HITS])))

    @cached_property
    def body(self) -> Matches:
        return match(self.corpus.files, sources.BODY, self.query.terms.keys, "length")

    @cached_property
    def member_words(self) -> Matches:
        return match(self.corpus.files, sources.MEMBER_WORDS, self.query.terms.keys, "member_length", 0.5)

    @cached_property
    def name_words(self) -> Matches:
        return match(self.corpus.files, sources.NAME_WORDS, self.query.terms.keys, "name_length")

    @cached_property
    def commit_messages(self) -> Matches:
        return self._in_commits(MESSAGE(self.query.terms.keys))

    @cached_property
    def telling(self) -> Floats:
        """Near 0 for words that every commit message has ("fix", "wrong"), however rare they are in code."""
        return np.minimum(self.commit_messages.rarity / 6, 1)

    @cached_property
    def term_weights(self) -> Floats:
        """How much each term says about where the fault is, before its rarity in the code."""
        return self.query.terms.whole * self.telling

    @cached_property
    def term_strength(self) -> Floats:
        """The weights, with rarity in the code."""
        return self.term_weights * self.body.rarity

    @cached_property
    def summary_strength(self) -> Floats:
        return self.query.terms.summary * self.telling * self.body.rarity

    @cached_property
    def key_words(self) -> Ints:
        """The strongest of the terms that the code or its history has, by their places in the query."""
        is_known = self.body.frequencies + self.name_words.frequencies + self.commit_messages.frequencies > 0
        return best(self.term_strength * is_known, KEY_WORDS, self.query.terms.keys)

    @cached_property
    def key_word_places(self) -> Ints:
        """For each term, its place among the key words, or -1."""
        return places_of(self.key_words, len(self.query.terms.keys))

    @cached_property
    def touches_by_term(self) -> Touches:
        past, hits = self.corpus.past, self.commit_messages.hits
        useful = (self.telling > 0.4).take(hits.key) & (past.lineage.sizes.take(hits.row) <= LARGEST_FOCUSED_COMMIT)
        commits = hits.row.compress(useful)
        which, files = past.files_of(commits)
        commits = commits.take(which)
        return Touches(hits.key.compress(useful).take(which), files, past.focus.take(commits), past.age.take(commits))

    @cached_property
    def commit_closeness(self) -> Floats:
        """The likeness, less for a commit that changed many files."""
        return self.commit_likeness * self.corpus.past.soft_focus

    @cached_property
    def commit_likeness(self) -> Floats:
        """How much each commit's message resembles the report; about 1 if it repeats the summary."""
        pairs = self._in_commits(MESSAGE_PAIRS(self.query.pairs.keys))
        words, terms = self.commit_messages, self.query.terms
        likeness = words.bm25(terms.summary + 0.3 * terms.description)
        likeness += 0.3 * pairs.bm25(self.query.pairs.summary + 0.3 * self.query.pairs.description)
        echo = words.rarity @ terms.summary + 0.05 * (words.rarity @ terms.description)
        return likeness / max(float(echo), 10)

    @cached_property
    def mentions(self) -> list[Mention]:
        return mentions_in(self.report)

    @cached_property
    def mention_keys(self) -> Keys:
        return t.keys(mention.word for mention in self.mentions)

    @cached_property
    def named_types(self) -> Matches:
        """The files that declare a mentioned type."""
        return match(self.corpus.files, sources.TYPE, self.mention_keys)

    @cached_property
    def named_members(self) -> Matches:
        return match(self.corpus.files, sources.MEMBER, self.mention_keys)

    @cached_property
    def mention_weights(self) -> Floats:
        return np.array([mention.weight / (1 + place / 30) for place, mention in enumerate(self.mentions)])

    @cached_property
    def calls(self) -> list[Call]:
        return calls_in(self.report, self.corpus)

    @cached_property
    def linked(self) -> dict[int, int | None]:
        """The files that the report points at, each with its line if one is given."""
        files, linked = self.corpus.files, dict[int, int | None]()
        for link in self.report.links[:MOST_NAMES]:
            _, rows = self.corpus.by("name").members(t.keys([file_stem(link.path)]))
            shared = {row: _shared_steps(link.path, files.owner(row)) for row in rows[:200].tolist()}
            needed = max([*shared.values(), min(link.path.count("/") + 1, 2)])
            linked |= {row: link.line for row, steps in shared.items() if steps == needed}
        return linked

    @cached_property
    def bundled_messages(self) -> list[BundledMessage]:
        """Messages of `.properties` bundles that the report quotes, best first."""
        messages, pairs = self.corpus.messages, self.query.pairs
        quoted = match(messages, sources.QUOTED, pairs.keys)
        covered = quoted.presence(np.ones(len(pairs.keys))) / np.maximum(messages.column("length"), 1)
        likeness = quoted.presence(quoted.rarity * np.minimum(pairs.whole, 2)) * covered
        rows = best(likeness, MOST_MESSAGES, messages.owners ^ messages.column("key"))
        uses = self.corpus.files.hits(sources.EXACT(messages.column("key")[rows].astype(np.uint32)))
        return [
            BundledMessage(row, float(likeness[row]), uses.row[uses.key == place])
            for place, row in enumerate(rows.tolist())
        ]

    def blank(self) -> Floats:
        """A zero for each row of the file index."""
        return np.zeros(self.corpus.files.size)

    def _in_commits(self, keys: Keys) -> Matches:
        commits = self.corpus.commits
        return Matches(commits, commits.hits(keys), len(keys), "length", length_bias=0.5, least_rows=1000)


def _shared_steps(one: str, other: str) -> int:
    steps = list(zip(reversed(one.split("/")), reversed(other.split("/")), strict=False))
    return next((place for place, (a, b) in enumerate(steps) if a != b), len(steps))

"""One report against one corpus: the look-ups that signals and explanations share, each made once."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, best
from waypost_model.history.commits import MESSAGE, MESSAGE_PAIRS
from waypost_model.index import sources
from waypost_model.index.scoring import Matches, match
from waypost_model.index.segment import identities
from waypost_model.java.paths import file_stem
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query import Query
from waypost_model.text import terms as t
from waypost_model.text.report import Report, code_names
from waypost_model.text.traces import Frame

MOST_NAMES = 400
MOST_MESSAGES = 8

_NAME_SEPARATOR = re.compile(r"[.#$(-]|::")
_THROWN = re.compile(r"(?:Exception|Error)$")


@dataclass(frozen=True, slots=True)
class Mention:
    """A word of the report that may be a type's or a member's name."""

    word: str
    in_summary: bool
    times: int
    qualifier: str
    """What came before it: a package, or for a member its class."""
    looks_like_code: bool


@dataclass(frozen=True, slots=True)
class Call:
    """A stack frame that lies in the workspace."""

    file: int
    frame: Frame
    depth: int
    """Among the workspace's frames of its trace; 0 is the top."""
    file_depth: int
    """The same, counting distinct files."""
    trace: int
    in_root_cause: bool


@dataclass(frozen=True, slots=True)
class BundledMessage:
    row: int
    likeness: float
    files: Ints
    """The files that use its key."""


@dataclass(frozen=True)
class Inquiry:
    corpus: Corpus
    report: Report

    @cached_property
    def query(self) -> Query:
        return Query.of(self.report)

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
        """In order of first appearance."""
        found: dict[str, Mention] = {}
        for in_summary, text in ((True, self.report.summary), (False, self.report.description)):
            for name in code_names(text):
                parts = [part for part in _NAME_SEPARATOR.split(name) if part]
                for place, word in enumerate(parts):
                    earlier = found.get(word) or Mention(word, in_summary, 0, "", False)
                    found[word] = Mention(
                        word,
                        earlier.in_summary,
                        earlier.times + 1,
                        earlier.qualifier or ".".join(parts[:place]),
                        earlier.looks_like_code or word != name or not word[1:].islower(),
                    )
        return list(found.values())[:MOST_NAMES]

    @cached_property
    def named_types(self) -> Matches:
        """The files that declare a mentioned type."""
        return match(self.corpus.files, sources.TYPE, t.keys(mention.word for mention in self.mentions))

    @cached_property
    def named_members(self) -> Matches:
        return match(self.corpus.files, sources.MEMBER, t.keys(mention.word for mention in self.mentions))

    @cached_property
    def mention_weights(self) -> Floats:
        """Early, repeated and unmistakable names count most; the thrown exception is seldom at fault."""
        weights = [
            (2 if mention.in_summary else 1)
            * (1 if mention.looks_like_code else 0.5)
            * (0.3 if _THROWN.search(mention.word) else 1)
            * min(mention.times, 9) ** 0.4
            for mention in self.mentions
        ]
        return np.array([weight / (1 + place / 30) for place, weight in enumerate(weights)])

    @cached_property
    def calls(self) -> list[Call]:
        frames = [(number, frame) for number, trace in enumerate(self.report.traces) for frame in trace.frames]
        which, rows = self.corpus.by("name").members(t.keys(frame.file_stem for _, frame in frames))
        packages = identities([frame.package for _, frame in frames])
        ours = self.corpus.files.column("package")[rows] == packages[which]
        places: dict[int, dict[int, None]] = {}
        stems: dict[int, dict[str, None]] = {}
        located = []
        for place, row in zip(which[ours].tolist(), rows[ours].tolist(), strict=True):
            number, frame = frames[place]
            places.setdefault(number, {})[place] = None
            stems.setdefault(number, {})[frame.file_stem] = None
            located.append((row, frame, len(places[number]) - 1, len(stems[number]) - 1, number))
        traces = list(places)
        root = _root_cause(self.report, traces)
        return [
            Call(row, frame, depth, file_depth, traces.index(number), number == root)
            for row, frame, depth, file_depth, number in located
        ]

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


def _root_cause(report: Report, traces: list[int]) -> int | None:
    """The last of the causes that follow the first trace through the workspace."""
    root = traces[0] if traces else None
    for number in traces[1:]:
        if not report.traces[number].is_cause:
            break
        root = number
    return root


def _shared_steps(one: str, other: str) -> int:
    steps = list(zip(reversed(one.split("/")), reversed(other.split("/")), strict=False))
    return next((place for place, (a, b) in enumerate(steps) if a != b), len(steps))

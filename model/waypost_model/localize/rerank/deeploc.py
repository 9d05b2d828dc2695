"""DeepLoc's best variant, scored from exported weights without TensorFlow.

A file's logit has three parts:
- *features*: one CNN reads the report's rows and the file's line embeddings, and the head multiplies the two
  feature vectors entry by entry, so it sees which features match;
- *words*: each word of the report meets its count in the file's lines, names and declarations, through a gate
  that has learned from the word's vector how much such a word matters;
- *history*: fix recency and frequency.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Ragged, bounds_of, followed_by
from waypost_model.embedding.lines import embed_lines, unit
from waypost_model.embedding.words import WordVectors
from waypost_model.index.files import Files, SourceFile
from waypost_model.index.index import Index
from waypost_model.index.segment import Segment
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals.history import activity
from waypost_model.report.report import Report
from waypost_model.text import terms as t

MOST_WORDS = 64
MOST_SUMMARY_WORDS = 20
MOST_SENTENCES = 20
MOST_LINES = 256
CHANNELS = 5
WORD_FACTS = 7
FILE_FACTS = 4

_SENTENCE_END = re.compile(r"[.!?]\s+|\n")


@dataclass(frozen=True)
class Interaction:
    """How a report's strongest words occur in some files."""

    terms: Array
    word_facts: Floats
    """words x WORD_FACTS"""
    matches: Floats
    """files x words x CHANNELS"""
    file_facts: Floats
    """files x FILE_FACTS: recency, frequency, length, and whether it is a test"""


@dataclass(frozen=True, eq=False)
class DeepLoc:
    words: WordVectors
    weights: Mapping[str, Array]
    _features: WeakKeyDictionary[Segment, Floats] = field(default_factory=WeakKeyDictionary)

    def __reduce__(self) -> tuple[type["DeepLoc"], tuple[WordVectors, Mapping[str, Array]]]:
        return DeepLoc, (self.words, self.weights)  # a worker gets the weights, not the cache

    def to_arrays(self) -> dict[str, Array]:
        return dict(self.weights)

    def logits(self, context: QueryContext, rows: Ints) -> Floats:
        weights, seen = self.weights, interaction(context, rows)
        report = self.encode(report_rows(context.query.report, self.words))
        files = self.file_features(context.corpus.files, rows)
        hidden = np.concatenate([self.words.of(seen.terms), seen.word_facts], axis=1) @ weights["gate_in"]
        gates = np.logaddexp(0, np.maximum(hidden + weights["gate_bias"], 0) @ weights["gate_out"])
        matched = seen.matches.reshape(len(rows), -1) @ gates.ravel() / (1 + gates.sum()) ** 0.5
        logits: Floats = files @ (report * weights["head"]) + matched + seen.file_facts @ weights["facts"]
        return logits

    def file_features(self, files: Index, rows: Ints) -> Floats:
        """Computed once and kept beside their segment, which never changes: an edit makes a new row."""
        features, start = np.empty((len(rows), len(self.weights["head"])), np.float32), 0
        for segment in files.segments:
            here = np.flatnonzero((start <= rows) & (rows < start + len(segment)))
            if segment not in self._features:
                self._features[segment] = np.full((len(segment), features.shape[1]), np.nan, np.float16)
            known = self._features[segment]
            for row in rows[here][np.isnan(known[rows[here] - start, -1])].tolist():
                known[row - start] = self.encode(file_rows(SourceFile(files, row).lines, self.words))
            features[here] = known[rows[here] - start]
            start += len(segment)
        return features

    def encode(self, rows: Floats) -> Floats:
        """Convolve, take the maximum over time, apply the folded batch normalization, and ReLU."""
        pooled = []
        for kernel, scale, bias in self._filters:
            padded = np.concatenate([rows, np.zeros((len(kernel), rows.shape[1]), np.float32)])
            count = max(len(rows), 1)
            convolved = sum(padded[offset : offset + count] @ taps for offset, taps in enumerate(kernel))
            pooled.append(np.maximum(np.max(convolved, axis=0) * scale + bias, 0))
        features = np.concatenate(pooled)
        return unit(features - self.weights["centre"])

    @cached_property
    def _filters(self) -> list[tuple[Floats, ...]]:
        count = sum(name.startswith("kernel") for name in self.weights)
        return [tuple(self.weights[f"{part}{n}"] for part in ("kernel", "scale", "bias")) for n in range(count)]


def sentences(report: Report) -> Ragged:
    parts = _SENTENCE_END.split(report.description[:4000])
    lines = t.terms_by_line("\n".join(parts))
    return _first_rows(lines, MOST_SENTENCES)


def report_rows(report: Report, words: WordVectors) -> Floats:
    """A row for each word of the summary, then one for each sentence of the description."""
    described = unit(embed_lines(sentences(report), words, words.idf_of))
    return np.concatenate([words.of(t.terms(report.summary)[:MOST_SUMMARY_WORDS]), described])


def file_rows(lines: Ragged, words: WordVectors) -> Floats:
    """A row for each line that has words; in a long file, neighbouring lines share one.

    The IDF is that of the vectors' own corpus: with the workspace's, any edit would outdate every file.
    """
    filled = lines.bounds[:-1][lines.sizes > 0]
    grouped = Ragged(lines.values, followed_by(filled[:: len(filled) // MOST_LINES + 1], len(lines.values)))
    return unit(embed_lines(grouped, words, words.idf_of))


def interaction(context: QueryContext, rows: Ints) -> Interaction:
    files, terms = context.corpus.files, context.query.terms
    strength = context.terms.strengths * (context.terms.body.frequencies + context.terms.name_words.frequencies > 0)
    chosen = np.argsort(-strength, kind="stable")[: min(MOST_WORDS, np.count_nonzero(strength))]
    matched = context.terms.body, context.terms.member_words, context.terms.name_words
    body, members, name = (found.table(rows, chosen) for found in matched)
    length, name_length = files.column(Files.length)[rows, None], files.column(Files.name_length)[rows, None]
    channels = [body > 0, body / (body + 0.5 + length / 600), np.log1p(body) / 3, members / (members + 2)]
    matches = np.stack([*channels, np.minimum(name, 1) / np.maximum(name_length, 1) ** 0.5], -1, dtype=np.float32)

    idfs = [found.idf / 5 for found in matched]
    word_facts = [terms.summary, terms.description, context.commits.commit_idf, np.log1p(strength), *idfs]
    history = activity(context.corpus)
    file_facts = [history["fix_recency"][rows], np.log1p(history["fixes"][rows]), np.log1p(length[:, 0]) / 3]
    return Interaction(
        terms.keys[chosen],
        np.stack(word_facts, 1, dtype=np.float32)[chosen],
        matches,
        np.stack([*file_facts, files.column(Files.is_test)[rows]], 1, dtype=np.float32),
    )


def _first_rows(lines: Ragged, most: int) -> Ragged:
    bounds = bounds_of(lines.sizes[lines.sizes > 0][:most])
    return Ragged(lines.values[: bounds[-1]], bounds)

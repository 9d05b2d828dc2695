"""The inputs of DeepLoc as published: a report's matrix, files' matrices, and their fix history."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Mask, best
from waypost_model.embedding.lines import unit
from waypost_model.embedding.words import WordVectors
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import fixed_rows
from waypost_model.index.sources import SourceFile
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.deeploc import MOST_SUMMARY_WORDS, sentences
from waypost_model.localize.inquiry import Inquiry
from waypost_model.text.terms import terms
from waypost_model.training.samples import FileMatrices

_MONTH_DAYS = 30


@dataclass(frozen=True)
class Pairing:
    """A report with some files."""

    report: Floats
    contents: Ints
    rows: dict[int, Array]
    """By content; shared with other pairings."""
    history: Floats
    """files x (recency, frequency)"""
    is_fixed: Mask


class Pairer:
    def __init__(self, words: WordVectors, sentence_words: WordVectors) -> None:
        self._words, self._sentence_words = words, sentence_words
        self._matrices = FileMatrices(words)

    def all_files(self, case: Case, corpus: Corpus) -> Pairing:
        return self._pairing(case, corpus, np.flatnonzero(corpus.files.live))

    def some_files(self, negatives: int, hard: bool, case: Case, corpus: Corpus) -> Pairing:
        inquiry, files = Inquiry(corpus, case.report), corpus.files
        chance = np.random.default_rng(int(abs(case.time))).random(files.size)
        preference = inquiry.body.bm25(inquiry.term_weights) if hard else chance * files.live
        return self._pairing(
            case, corpus, np.union1d(fixed_rows(case, corpus), best(preference, negatives, files.owners))
        )

    def _pairing(self, case: Case, corpus: Corpus, rows: Ints) -> Pairing:
        report, past, is_fix = case.report, corpus.past, corpus.commits.column("is_fix")
        lines = sentences(report)
        described = [unit(self._sentence_words.of(lines[line]).mean(axis=0))[None] for line in range(len(lines.sizes))]
        matrix = np.concatenate([self._words.of(terms(report.summary)[:MOST_SUMMARY_WORDS]), *described])
        history = np.stack([past.best_credit(is_fix / (past.age // _MONTH_DAYS + 1)), past.credit(is_fix)], axis=1)
        contents = np.array([self._matrices.add(SourceFile(corpus.files, row)) for row in rows.tolist()])
        return Pairing(
            matrix, contents, self._matrices.by_content, history[rows], np.isin(rows, fixed_rows(case, corpus))
        )

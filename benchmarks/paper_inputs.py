"""The inputs of DeepLoc as published: a report's matrix, files' matrices, and their fix history."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Mask, best
from waypost_model.embedding.lines import unit
from waypost_model.embedding.words import WordVectors
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import fixed_rows
from waypost_model.history.commits import Commits
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.deeploc import MOST_SUMMARY_WORDS, sentences
from waypost_model.localize.retrieve.context import retrieve
from waypost_model.text.terms import terms
from waypost_model.training.samples import FileMatrices
from waypost_model.training.word_fit import sent2vec

NEGATIVES = 300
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
    fixed: int


class Pairer:
    def __init__(self, words: WordVectors, known: Sequence[Case]) -> None:
        """Sent2Vec is trained on the descriptions of the `known` cases."""
        described = [sentences(case.report) for case in known]
        self._words, self._matrices = words, FileMatrices(words)
        self._sentence_words = sent2vec([lines[number] for lines in described for number in range(len(lines.sizes))])

    def all_files(self, case: Case, corpus: Corpus) -> Pairing:
        return self._pairing(case, corpus, np.flatnonzero(corpus.files.live))

    def random_files(self, case: Case, corpus: Corpus) -> Pairing:
        return self._some_files(case, corpus, np.random.default_rng(case.seed).random(corpus.files.size))

    def similar_files(self, case: Case, corpus: Corpus) -> Pairing:
        """The paper describes its negatives both as the most and as the least similar files."""
        context = retrieve(corpus, build_query(case.report))
        return self._some_files(case, corpus, context.terms.body.bm25(context.terms.weights))

    def _some_files(self, case: Case, corpus: Corpus, preference: Floats) -> Pairing:
        negatives = best(preference * corpus.files.live, NEGATIVES, corpus.files.owners)
        return self._pairing(case, corpus, np.union1d(fixed_rows(case, corpus), negatives))

    def _pairing(self, case: Case, corpus: Corpus, rows: Ints) -> Pairing:
        report, history, is_fix = case.report, corpus.history, corpus.commits.column(Commits.is_fix)
        lines = sentences(report)
        described = [unit(self._sentence_words.of(lines[line]).mean(axis=0))[None] for line in range(len(lines.sizes))]
        matrix = np.concatenate([self._words.of(terms(report.summary)[:MOST_SUMMARY_WORDS]), *described])
        fixes = np.stack(
            [history.max_by_file(is_fix / (history.age // _MONTH_DAYS + 1)), history.sum_by_file(is_fix)], axis=1
        )
        contents = self._matrices.add(corpus.files, rows)
        return Pairing(
            matrix,
            contents,
            self._matrices.by_content,
            fixes[rows],
            np.isin(rows, fixed_rows(case, corpus)),
            len(case.files),
        )

"""The candidates in order, by the fitted ranker or by DeepLoc alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Floats, Ints, Mask, softmax
from waypost_model.index.files import Files
from waypost_model.languages.file_kinds import FileKind
from waypost_model.localize.rerank.deeploc import DeepLoc
from waypost_model.localize.rerank.lists import ResultList, members_of_lists
from waypost_model.localize.rerank.ranker import Ranker
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals.candidates import Candidates, compute_signals

_LEAST_CHANCE_OF_TEST_AS_FILE = 0.25


@dataclass(frozen=True)
class Ranking:
    candidates: Candidates
    probabilities: Floats
    """A table of candidates by lists: the probability that the fix touches each, and 0 outside the list."""

    def order(self, name: ResultList) -> Ints:
        """Return a list's positions among the candidates, best first. Ties are broken by path."""
        places = np.flatnonzero(self.probabilities[:, name])
        return places[np.lexsort((self._paths[places], -self.probabilities[places, name].round(7)))]

    @cached_property
    def _paths(self) -> Array:
        return np.array([self.candidates.context.corpus.files.owner(row) for row in self.candidates.rows.tolist()], str)


def rerank(candidates: Candidates, ranker: Ranker) -> Ranking:
    if not len(candidates.rows):
        return Ranking(candidates, np.empty((0, len(ResultList))))
    return _ranking(
        candidates, ranker.probabilities(candidates.features, members_of_lists(candidates.features.signals))
    )


def rerank_by_deeploc(context: QueryContext, deeploc: DeepLoc, allowed: Mask | None) -> Ranking:
    """DeepLoc scores every file of code. Its scores are shares of each list, and are not calibrated."""
    files = context.corpus.files
    rows = np.flatnonzero(
        files.live & (files.column(Files.kind) == FileKind.CODE) & (True if allowed is None else allowed)
    )
    shares = context.zeros()
    if len(rows) and len(context.terms.key_words):
        shares[rows] = softmax(deeploc.logits(context, rows).astype(np.float64))
    candidates = compute_signals(context, given_scores=shares)
    if not len(candidates.rows):
        return Ranking(candidates, np.empty((0, len(ResultList))))
    table = shares[candidates.rows, None] * members_of_lists(candidates.features.signals)
    return _ranking(candidates, table / np.maximum(table.sum(axis=0), 1e-300))


def _ranking(candidates: Candidates, probabilities: Floats) -> Ranking:
    """A test stays among the files to fix if the summary names it, or if it is a likely one."""
    context, files = candidates.context, candidates.context.corpus.files
    in_summary = context.names.keys[np.array([mention.in_summary for mention in context.query.mentions], bool)]
    is_named = np.isin(files.column(Files.name)[candidates.rows], in_summary)
    is_unlikely = probabilities[:, ResultList.FILES] < _LEAST_CHANCE_OF_TEST_AS_FILE
    probabilities[(candidates.features.signals["is_test"] > 0) & is_unlikely & ~is_named, ResultList.FILES] = 0
    return Ranking(candidates, probabilities)

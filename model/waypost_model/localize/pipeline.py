"""The one ranking that every front end and the evaluation call."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.explain.reasons import explain
from waypost_model.localize.explain.similar_fixes import PastFix, similar_fixes
from waypost_model.localize.locate.locations import Location, locate
from waypost_model.localize.model import Model
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.ranker import Ranker
from waypost_model.localize.retrieve.context import retrieve
from waypost_model.localize.signals.candidates import Candidates, compute_signals
from waypost_model.report.parsing import Report

_RELEVANCE_SIGNALS = ("summary_covered", "type_named", "frame_file", "linked")
_LEAST_RELEVANCE = 0.1


@dataclass(frozen=True)
class Ranking:
    candidates: Candidates
    order: Ints
    """Positions among the candidates, best first."""
    probabilities: Floats
    """For each candidate, the probability that the fix touches it."""


@dataclass(frozen=True, slots=True)
class Suspect:
    path: str
    probability: float
    reasons: list[str]
    locations: list[Location]


@dataclass(frozen=True, slots=True)
class Localization:
    suspects: list[Suspect]
    similar_fixes: list[PastFix]
    relevance: float
    """How well the report fits this corpus at all. It is comparable between corpora."""


def localize(corpus: Corpus, report: Report, model: Model, limit: int) -> Localization:
    ranking = rank(corpus, report, model)
    candidates, probabilities = ranking.candidates, ranking.probabilities
    reasons = explain(candidates, ranking.order, probabilities, limit)
    if not reasons:
        return Localization([], [], 0)
    locations = locate(candidates, np.array(list(reasons)), model)
    suspects = [
        Suspect(corpus.files.owner(candidates.rows[place]), float(probabilities[place]), reasons[place], located)
        for place, located in zip(reasons, locations, strict=True)
    ]
    return Localization(suspects, similar_fixes(candidates.context), _relevance(candidates))


def rank(corpus: Corpus, report: Report, model: Model) -> Ranking:
    query = build_query(report)
    context = retrieve(corpus, query)
    candidates = compute_signals(context, model.deeploc)
    return _rerank(candidates, model.files)


def _rerank(candidates: Candidates, ranker: Ranker) -> Ranking:
    """Ties are broken by path."""
    if not len(candidates.rows):
        return Ranking(candidates, candidates.rows, np.empty(0))
    probabilities = ranker.probabilities(candidates.features)
    paths = [candidates.context.corpus.files.owner(row) for row in candidates.rows.tolist()]
    return Ranking(candidates, np.lexsort((np.array(paths), -probabilities.round(7))), probabilities)


def _relevance(candidates: Candidates) -> float:
    signals = candidates.features.signals
    return _LEAST_RELEVANCE + sum(min(float(signals[name].max()), 1) for name in _RELEVANCE_SIGNALS)

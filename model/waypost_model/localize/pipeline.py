"""The one ranking that every front end and the evaluation call."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Ints, Mask
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.explain.reasons import explain
from waypost_model.localize.explain.similar_fixes import PastFix, similar_fixes
from waypost_model.localize.locate.locations import Location, locate
from waypost_model.localize.model import Model
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.lists import ResultList
from waypost_model.localize.rerank.ranking import Ranking, rerank, rerank_by_deeploc
from waypost_model.localize.retrieve.context import retrieve
from waypost_model.localize.signals.candidates import Candidates, compute_signals
from waypost_model.report.report import Report

MOST_TESTS = 5

_RELEVANCE_SIGNALS = ("summary_covered", "type_named", "frame_file", "linked")
_LEAST_RELEVANCE = 0.1


@dataclass(frozen=True, slots=True)
class Suspect:
    path: str
    probability: float
    reasons: list[str]
    locations: list[Location]


class Depth(NamedTuple):
    """How much of a ranking is worked out."""

    files: int
    methods_per_file: int = 3
    runners_up: int = 0
    """These files follow the others, with neither reasons nor methods."""


@dataclass(frozen=True, slots=True)
class Localization:
    files: list[Suspect]
    tests: list[Suspect]
    similar_fixes: list[PastFix]
    relevance: float
    """How well the report fits this corpus at all. It is comparable between corpora."""


def rank(
    corpus: Corpus, report: Report, model: Model, allowed: Mask | None = None, by_deeploc: bool = False
) -> Ranking:
    context = retrieve(corpus, build_query(report))
    if by_deeploc:
        return rerank_by_deeploc(context, model.deeploc, allowed)
    return rerank(compute_signals(context, allowed), model.files)


def localize(ranking: Ranking, model: Model, depth: Depth) -> Localization:
    """Take the leading files and tests of a ranking, each with its reasons and its methods."""
    candidates, owner = ranking.candidates, ranking.candidates.context.corpus.files.owner
    reasons = explain(ranking, {ResultList.FILES: depth.files, ResultList.TESTS: min(depth.files, MOST_TESTS)})
    places: Ints = np.unique([place for shown in reasons.values() for place in shown])
    if not len(places):
        return Localization([], [], [], 0)
    located = dict(zip(places.tolist(), locate(candidates, places, model, depth.methods_per_file), strict=True))
    files, tests = (
        [
            Suspect(owner(candidates.rows[place]), float(ranking.probabilities[place, name]), why, located[place])
            for place, why in shown.items()
        ]
        for name, shown in reasons.items()
    )
    if depth.runners_up:
        rest = [place for place in ranking.order(ResultList.FILES).tolist() if place not in reasons[ResultList.FILES]]
        chances = ranking.probabilities[:, ResultList.FILES].tolist()
        files += [Suspect(owner(candidates.rows[place]), chances[place], [], []) for place in rest[: depth.runners_up]]
    return Localization(files, tests, similar_fixes(candidates.context), _relevance(candidates))


def _relevance(candidates: Candidates) -> float:
    signals = candidates.features.signals
    return _LEAST_RELEVANCE + sum(min(float(signals[name].max()), 1) for name in _RELEVANCE_SIGNALS)

"""The one ranking that the command line, the server and the evaluation all call."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.evidence import Evidence, gather
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.locations import Location, locate
from waypost_model.localize.methods import MethodEvidence
from waypost_model.localize.model import Model
from waypost_model.localize.reading import Reading
from waypost_model.localize.reasons import Explainer
from waypost_model.localize.similar_fixes import PastFix, similar_fixes
from waypost_model.text.report import Report


@dataclass(frozen=True)
class Ranking:
    evidence: Evidence
    order: Ints
    """Places among the evidence's candidates, best first."""
    chances: Floats
    """By place."""


@dataclass(frozen=True, slots=True)
class Suspect:
    path: str
    chance: float
    reasons: list[str]
    locations: list[Location]


@dataclass(frozen=True, slots=True)
class Localization:
    suspects: list[Suspect]
    similar_fixes: list[PastFix]
    relevance: float
    """How well the report fits this corpus at all; comparable between corpora."""


def rank(corpus: Corpus, report: Report, model: Model) -> Ranking:
    evidence = gather(Inquiry(corpus, report), model.deeploc)
    if not len(evidence.candidates):
        return Ranking(evidence, evidence.candidates, np.empty(0))
    chances = model.files.probabilities(evidence.dossier)
    paths = [corpus.files.owner(row) for row in evidence.candidates.tolist()]
    return Ranking(evidence, np.lexsort((np.array(paths), -chances.round(7))), chances)


def localize(corpus: Corpus, report: Report, model: Model, limit: int) -> Localization:
    ranking = rank(corpus, report, model)
    evidence, explainer = ranking.evidence, Explainer(ranking.evidence)
    reasons: dict[int, list[str]] = {}
    for place in ranking.order.tolist():
        if len(reasons) < limit and (found := explainer.reasons(place, ranking.chances[place])):
            reasons[place] = found
    if not reasons:
        return Localization([], [], 0)
    methods = method_evidence(evidence, np.array(list(reasons)))
    suspects = [
        Suspect(file.path, float(ranking.chances[place]), reasons[place], locations)
        for file, place, locations in zip(methods.reading.pages.files, reasons, locate(methods, model), strict=True)
    ]
    signs = ("summary_covered", "type_named", "frame_file", "linked")
    relevance = sum(min(float(evidence.dossier.signals[name].max()), 1) for name in signs)
    return Localization(suspects, similar_fixes(evidence.inquiry), 0.1 + relevance)


def method_evidence(evidence: Evidence, places: Ints) -> MethodEvidence:
    """About the methods of some candidates."""
    return MethodEvidence(Reading(evidence.inquiry, evidence.candidates[places]), evidence.dossier.word_facts)

"""The one ranking that the command line, the server and the evaluation all call."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, softmax
from waypost_model.index.sources import SPAN_KIND, SPAN_NAME_LINE
from waypost_model.java.declarations import Kind
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.evidence import Evidence, gather
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.lines import suspicious_lines
from waypost_model.localize.methods import MethodEvidence
from waypost_model.localize.model import Model
from waypost_model.localize.ranker import Ranker
from waypost_model.localize.reading import Reading
from waypost_model.localize.reasons import Explainer
from waypost_model.localize.similar_fixes import PastFix, similar_fixes
from waypost_model.text.report import Report

METHODS_PER_FILE = 3


@dataclass(frozen=True)
class Ranking:
    evidence: Evidence
    order: Ints
    """Places among the evidence's candidates, best first."""
    chances: Floats
    """By place."""


@dataclass(frozen=True, slots=True)
class Location:
    """A method, or the type where no method stands out. Lines count from 0."""

    symbol: str
    line: int
    last_line: int
    suspicious_lines: list[int]
    share: float
    """Of the file's suspicion."""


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
    reading = Reading(evidence.inquiry, evidence.candidates[list(reasons)])
    suspects = [
        Suspect(file.path, float(ranking.chances[place]), reasons[place], locations)
        for file, place, locations in zip(reading.files, reasons, locate(reading, model), strict=True)
    ]
    signs = ("summary_covered", "type_named", "frame_file", "linked")
    relevance = sum(min(float(evidence.dossier.signals[name].max()), 1) for name in signs)
    return Localization(suspects, similar_fixes(evidence.inquiry), 0.1 + relevance)


def locate(reading: Reading, model: Model) -> list[list[Location]]:
    """For each file, its most suspicious methods."""
    evidence, files = MethodEvidence(reading), reading.files
    leading = [_leading_methods(evidence, place, model.methods) for place in range(len(files))]
    spans = [
        file.spans[list(shares), SPAN_NAME_LINE:].astype(np.int64) for file, shares in zip(files, leading, strict=True)
    ]
    lines = suspicious_lines(evidence, spans, model.words)
    return [
        [
            Location(file.symbols[number], first, last, next(lines), share)
            for (number, share), (first, last) in zip(shares.items(), its_spans.tolist(), strict=True)
        ]
        for file, shares, its_spans in zip(files, leading, spans, strict=True)
    ]


def _leading_methods(evidence: MethodEvidence, place: int, ranker: Ranker) -> dict[int, float]:
    """By the number of its span, each one's share of the suspicion; in a file without methods, its type's."""
    spans, (methods, dossier) = evidence.reading.files[place].spans, evidence.of_file(place)
    if not len(methods):
        return {0: 1.0} if len(spans) else {}
    shares = softmax(ranker.logits(dossier))
    first = evidence.reading.method_files.searchsorted(place)
    numbers = np.flatnonzero(spans[:, SPAN_KIND] != Kind.TYPE)[methods - first]
    leading = np.argsort(-shares.round(6), kind="stable")[:METHODS_PER_FILE]
    return {int(numbers[i]): float(shares[i]) for i in leading if shares[i] > shares.max() / 10}

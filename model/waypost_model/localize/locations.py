"""Within suspect files: the methods to look at. All files are ranked in one pass."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, softmax
from waypost_model.index.sources import SPAN_NAME_LINE
from waypost_model.localize.lines import suspicious_lines
from waypost_model.localize.methods import MethodEvidence
from waypost_model.localize.model import Model
from waypost_model.localize.ranker import Ranker

METHODS_PER_FILE = 3


@dataclass(frozen=True, slots=True)
class Location:
    """A method, or the type where no method stands out. Lines count from 0."""

    symbol: str
    line: int
    last_line: int
    suspicious_lines: list[int]
    share: float
    """Of the file's suspicion."""


def locate(evidence: MethodEvidence, model: Model) -> list[list[Location]]:
    """For each file, its most suspicious methods; in a file without methods, its type."""
    files, leading = evidence.reading.pages.files, _leading_methods(evidence, model.methods)
    for place, file in enumerate(files):
        if place not in leading and len(file.spans):
            leading[place] = [(0, 1.0)]
    chosen = [(place, number, share) for place, shares in leading.items() for number, share in shares]
    spans = [(place, *files[place].spans[number, SPAN_NAME_LINE:].tolist()) for place, number, _ in chosen]
    lines = suspicious_lines(evidence, *np.array(spans, np.int64).reshape(-1, 3).T, words=model.words)
    located: list[list[Location]] = [[] for _ in files]
    for (place, number, share), (_, first, last), its_lines in zip(chosen, spans, lines, strict=True):
        located[place].append(Location(files[place].symbols[number], first, last, its_lines, share))
    return located


def _leading_methods(evidence: MethodEvidence, ranker: Ranker) -> dict[int, list[tuple[int, float]]]:
    """By the place of each file that has methods: the numbers of their spans, and their shares of the suspicion."""
    places, methods, shares = _shares(evidence, ranker)
    numbers = evidence.reading.pages.method_numbers[methods]
    is_shown = shares > shares.max(axis=1, keepdims=True, initial=0) / 10
    order = np.argsort(-shares.round(6), axis=1, kind="stable")[:, :METHODS_PER_FILE]
    return {
        place: [(int(numbers[row, slot]), float(shares[row, slot])) for slot in slots if is_shown[row, slot]]
        for row, (place, slots) in enumerate(zip(places.tolist(), order.tolist(), strict=True))
    }


def _shares(evidence: MethodEvidence, ranker: Ranker) -> tuple[Ints, Ints, Floats]:
    """The files that have methods, and two tables with a row for each: its methods, and their shares."""
    shortlists = evidence.shortlists()
    places, slots = np.flatnonzero(shortlists.sizes), np.arange(shortlists.sizes.max(initial=0))
    is_real = slots < shortlists.sizes[places, None]
    methods = shortlists.values[shortlists.bounds[places, None] + slots * is_real]
    if not len(places):
        return places, methods, np.zeros(methods.shape)
    return places, methods, softmax(np.where(is_real, ranker.logits(evidence.dossier(methods), is_real), -np.inf))

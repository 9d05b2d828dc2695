"""The methods to look at within suspect files. The methods of all the files are ranked in one pass."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, softmax
from waypost_model.index.files import SPAN_NAME_LINE
from waypost_model.localize.locate.lines import suspicious_lines
from waypost_model.localize.locate.method_signals import MethodSignals, method_signals
from waypost_model.localize.model import Model
from waypost_model.localize.rerank.ranker import Ranker
from waypost_model.localize.retrieve.passage_matches import match_passages
from waypost_model.localize.signals.candidates import Candidates

METHODS_PER_FILE = 3
_LEAST_SHARE_OF_BEST = 0.1


@dataclass(frozen=True, slots=True)
class Location:
    """A method, or the type in a file without methods. Lines count from 0."""

    symbol: str
    line: int
    last_line: int
    suspicious_lines: list[int]
    share: float
    """The probability that the fault is here, if it is in this file."""


def locate(candidates: Candidates, places: Ints, model: Model) -> list[list[Location]]:
    """For the candidates at some positions, list the most suspicious methods."""
    matches = match_passages(candidates.context, candidates.rows[places])
    signals = method_signals(matches, candidates.features.word_facts)
    files, leading = matches.batch.files, _leading_methods(signals, model.methods)
    for place, file in enumerate(files):
        if place not in leading and len(file.spans):
            leading[place] = [(0, 1.0)]
    chosen = [(place, number, share) for place, shares in leading.items() for number, share in shares]
    spans = [(place, *files[place].spans[number, SPAN_NAME_LINE:].tolist()) for place, number, _ in chosen]
    lines = suspicious_lines(signals, *np.array(spans, np.int64).reshape(-1, 3).T, words=model.words)
    located: list[list[Location]] = [[] for _ in files]
    for (place, number, share), (_, first, last), its_lines in zip(chosen, spans, lines, strict=True):
        located[place].append(Location(files[place].symbols[number], first, last, its_lines, share))
    return located


def _leading_methods(signals: MethodSignals, ranker: Ranker) -> dict[int, list[tuple[int, float]]]:
    """For the position of each file that has methods, list the numbers of their spans and their shares."""
    places, methods, shares = _shares(signals, ranker)
    numbers = signals.matches.batch.methods.numbers[methods]
    is_shown = shares > _LEAST_SHARE_OF_BEST * shares.max(axis=1, keepdims=True, initial=0)
    order = np.argsort(-shares.round(6), axis=1, kind="stable")[:, :METHODS_PER_FILE]
    return {
        place: [(int(numbers[row, slot]), float(shares[row, slot])) for slot in slots if is_shown[row, slot]]
        for row, (place, slots) in enumerate(zip(places.tolist(), order.tolist(), strict=True))
    }


def _shares(signals: MethodSignals, ranker: Ranker) -> tuple[Ints, Ints, Floats]:
    """Return the files that have methods, and two tables with a row for each: its methods, and their shares."""
    shortlists = signals.shortlists()
    places, slots = np.flatnonzero(shortlists.sizes), np.arange(shortlists.sizes.max(initial=0))
    is_real = slots < shortlists.sizes[places, None]
    methods = shortlists.values[shortlists.bounds[places, None] + slots * is_real]
    if not len(places):
        return places, methods, np.zeros(methods.shape)
    return places, methods, softmax(np.where(is_real, ranker.logits(signals.features_of(methods), is_real), -np.inf))

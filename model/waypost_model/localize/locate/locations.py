"""The methods to look at within suspect files. The methods of all the files are ranked in one pass."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, softmax
from waypost_model.index.files import SPAN_NAME_LINE, SourceFile
from waypost_model.languages.paths import file_name
from waypost_model.localize.locate.lines import suspicious_lines
from waypost_model.localize.locate.method_signals import MethodSignals, method_signals
from waypost_model.localize.model import Model
from waypost_model.localize.rerank.ranker import Ranker
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.frames import places_in
from waypost_model.localize.retrieve.passage_matches import match_passages
from waypost_model.localize.signals.candidates import Candidates

METHODS_RANKED = 40
_LEAST_SHARE_OF_BEST = 0.9
"""This is divided by the square of the number of methods that are asked for."""


@dataclass(frozen=True, slots=True)
class Location:
    """A method, the type in a file without methods, or all of a file without types. Lines count from 0."""

    symbol: str
    line: int
    last_line: int
    suspicious_lines: list[int]
    share: float
    """The probability that the fault is here, if it is in this file."""


def locate(candidates: Candidates, places: Ints, model: Model, per_file: int) -> list[list[Location]]:
    """For the candidates at some positions, list where the report points, and then the most suspicious methods."""
    matches = match_passages(candidates.context, candidates.rows[places])
    signals = method_signals(matches, candidates.features.word_facts)
    files, likely = matches.batch.files, _likely_methods(signals, model.methods, per_file)
    chosen = [
        (place, *span)
        for place, file in enumerate(files)
        for span in _spans_shown(candidates.context, file, likely.get(place, {}), per_file)
    ]
    bounds = np.array([(place, first, last) for place, _, first, last, _ in chosen], np.int64).reshape(-1, 3)
    located: list[list[Location]] = [[] for _ in files]
    for (place, symbol, first, last, share), lines in zip(
        chosen, suspicious_lines(signals, *bounds.T, words=model.words), strict=True
    ):
        located[place].append(Location(symbol, first, last, lines, share))
    return located


def _spans_shown(
    context: QueryContext, file: SourceFile, shares: dict[int, float], per_file: int
) -> list[tuple[str, int, int, float]]:
    """Give the symbol, the first and last line, and the share of each."""
    if not len(file.spans):
        return [(file_name(file.path), 0, max(len(file.lines.bounds) - 2, 0), 1.0)]
    numbers = list(dict.fromkeys([*_pointed_span(context, file), *shares]))[:per_file] or [0]
    descending = [*shares.values(), *[0.0 if shares else 1.0] * len(numbers)]
    return [
        (file.symbols[number], int(file.spans[number, SPAN_NAME_LINE]), int(file.spans[number, -1]), share)
        for number, share in zip(numbers, descending, strict=False)
    ]


def _pointed_span(context: QueryContext, file: SourceFile) -> list[int]:
    """Find the span of the line that the report links to, or else of the frame that is nearest to the failure."""
    line = (context.links.get(file.row) or 0) - 1
    (around,) = ((file.spans[:, SPAN_NAME_LINE] <= line) & (line <= file.spans[:, -1])).nonzero()
    return around[-1:].tolist() or [place.span for _, place in places_in(file, context.frames)[:1]]


def _likely_methods(signals: MethodSignals, ranker: Ranker, per_file: int) -> dict[int, dict[int, float]]:
    """For the position of each file that has methods, give the best ones' shares by the numbers of their spans."""
    places, methods, shares = _shares(signals, ranker)
    numbers = signals.matches.batch.methods.numbers[methods]
    is_shown = shares > _LEAST_SHARE_OF_BEST / per_file**2 * shares.max(axis=1, keepdims=True, initial=0)
    order = np.argsort(-shares.round(6), axis=1, kind="stable")[:, :per_file]
    return {
        place: {int(numbers[row, slot]): float(shares[row, slot]) for slot in slots if is_shown[row, slot]}
        for row, (place, slots) in enumerate(zip(places.tolist(), order.tolist(), strict=True))
    }


def _shares(signals: MethodSignals, ranker: Ranker) -> tuple[Ints, Ints, Floats]:
    """Return the files that have methods, and two tables with a row for each: its methods, and their shares."""
    shortlists = signals.shortlists(METHODS_RANKED)
    places, slots = np.flatnonzero(shortlists.sizes), np.arange(shortlists.sizes.max(initial=0))
    is_real = slots < shortlists.sizes[places, None]
    methods = shortlists.values[shortlists.bounds[places, None] + slots * is_real]
    if not len(places):
        return places, methods, np.zeros(methods.shape)
    logits = ranker.logits(signals.features_of(methods), is_real)[..., 0]
    return places, methods, softmax(np.where(is_real, logits, -np.inf))

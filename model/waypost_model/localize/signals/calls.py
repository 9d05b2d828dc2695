"""Following calls among the candidates, from the API that a report uses down to the methods that do the work.

A name in a method's body calls the methods of that name in its own file, and in the types that its file refers to or
their subtypes. No build is needed for this.
"""

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask, best, find_all, max_by, ranges, relative, sum_by
from waypost_model.index.files import SPAN_NAME, Files
from waypost_model.localize.retrieve.passage_matches import PassageMatches
from waypost_model.localize.signals import Signals

CALLERS_FOLLOWED = 32
_KEPT_BY_A_CALL = 0.7


def signals(matches: PassageMatches, is_named: Mask) -> Signals:
    """`is_named` marks the candidates that the report names, or that its traces pass through."""
    graph, files, count = _CallGraph(matches), matches.batch.methods.files, len(matches.batch.rows)
    words = relative(matches.method_scores)
    is_test = matches.context.corpus.files.column(Files.is_test)[matches.batch.rows][files] > 0
    from_report = graph.reached(
        relative((matches.name_weights + matches.frame_closeness) * np.where(is_named[files], 1, 0.1)), steps=4
    )
    from_tests = graph.reached(relative(words * is_test) ** 6, steps=2)
    from_matches = graph.reached(relative(words * ~is_test) ** 6, steps=1)
    return {
        "called_from_report": max_by(files, from_report, count),
        "called_from_report_with_words": max_by(files, np.sqrt(from_report) * words, count),
        "called_from_tests": max_by(files, from_tests, count),
        "called_from_best_methods": max_by(files, np.sqrt(from_matches) * words, count),
    }


class _CallGraph:
    """Methods are numbered as in the batch. Only the bodies of the methods that are reached are read."""

    def __init__(self, matches: PassageMatches) -> None:
        self._index, self._rows, self._methods = matches.context.corpus.files, matches.batch.rows, matches.batch.methods
        self._by_name = np.argsort(self._methods.spans[:, SPAN_NAME])
        self._names = self._methods.spans[self._by_name, SPAN_NAME]
        self._bounds = self._index.lists(Files.identifier_bounds, self._rows)
        self._can_call = self._visibility()

    def reached(self, weights: Floats, steps: int) -> Floats:
        """For each method, how strongly the weighted ones lead to it from another file."""
        files, reached, is_followed = self._methods.files, np.zeros(len(weights)), np.zeros(len(weights), bool)
        for _ in range(steps):
            callers = best(weights * ~is_followed, CALLERS_FOLLOWED, np.arange(len(weights)))
            if not len(callers):
                break
            is_followed[callers] = True
            caller, callee, share = self._calls(callers)
            strengths = weights[caller] * share * _KEPT_BY_A_CALL
            reached = np.maximum(reached, max_by(callee, strengths * (files[caller] != files[callee]), len(weights)))
            weights = max_by(callee, strengths, len(weights))
        return reached

    def _calls(self, callers: Ints) -> tuple[Ints, Ints, Floats]:
        """For each call, return the caller, the callee, and a share, which is less if it could mean several."""
        files = self._methods.files
        distinct, slots = np.unique(files[callers], return_inverse=True)
        identifiers = self._index.lists(Files.identifiers, self._rows[distinct])
        at = self._bounds.bounds[files[callers]] + 2 * self._methods.numbers[callers]
        starts, ends = (identifiers.bounds[slots] + self._bounds.values[at + side] for side in (0, 1))
        which, places = ranges(starts, ends)
        which, names = np.divmod(np.unique(which << 32 | identifiers.values[places]), 1 << 32)
        use, places = ranges(self._names.searchsorted(names), self._names.searchsorted(names, "right"))
        caller, callee = callers[which[use]], self._by_name[places]
        kept = self._can_call[files[caller], files[callee]] & (caller != callee)
        return caller[kept], callee[kept], sum_by(use, kept, len(names))[use[kept]] ** -0.35

    def _visibility(self) -> Mask:
        """Make a table of files by files: whether the first refers to the second, or to a supertype of it."""
        count, supertypes = len(self._rows), self._index.lists(Files.supertypes, self._rows)
        names = self._index.column(Files.name)[self._rows].astype(np.uint32)
        types, numbers = np.unique(np.concatenate([names, supertypes.values]), return_inverse=True)
        declares, uses = np.zeros((2, count, len(types)), np.float32)
        declares[np.concatenate([np.arange(count), supertypes.owners]), numbers] = 1
        mentions = self._index.lists(Files.mentions, self._rows)
        places, used = find_all(types, mentions.values)
        uses[mentions.owners[places], used] = 1
        can_call: Mask = (uses @ declares.T > 0) | np.eye(count, dtype=bool)
        return can_call

"""Where a file stands in the report's stack traces."""

import numpy as np

from waypost_model.arrays import max_by, sum_by
from waypost_model.index.files import SourceFile
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.frames import WorkspaceFrame, place_of
from waypost_model.localize.signals import Signals

_FRAMES_CHECKED = 12


def signals(context: QueryContext) -> Signals:
    size = context.corpus.files.size
    table = [(c.file, c.depth, c.file_depth, c.trace, c.in_root_cause) for c in context.frames]
    rows, depth, file_depth, trace, in_root_cause = np.array(table, np.int64).reshape(-1, 5).T
    weight = np.array([call.weight for call in context.frames])
    fitting = context.zeros()
    for call in sorted(context.frames, key=lambda call: -call.closeness)[:_FRAMES_CHECKED]:
        fitting[call.file] = max(fitting[call.file], call.closeness * _line_fits(context, call))
    return {
        "frame": max_by(rows, weight / (1 + depth) / (1 + trace) ** 0.3, size),
        "frame_file": max_by(rows, weight / (1 + file_depth), size),
        "frame_in_root_cause": max_by(rows, weight * in_root_cause / (1 + file_depth) / (1 + trace) ** 0.1, size),
        "frames": sum_by(rows, weight / (1 + depth / 5), size),
        "frame_line_fits": fitting,
    }


def _line_fits(context: QueryContext, call: WorkspaceFrame) -> bool:
    place = place_of(call.frame, SourceFile(context.corpus.files, call.file))
    return place is not None and place.line is not None

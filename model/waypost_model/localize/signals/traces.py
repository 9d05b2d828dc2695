"""Where a file stands in the report's stack traces."""

import numpy as np

from waypost_model.arrays import max_by, sum_by
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals import Signals


def signals(context: QueryContext) -> Signals:
    size = context.corpus.files.size
    table = [(c.file, c.depth, c.file_depth, c.trace, c.in_root_cause) for c in context.frames]
    rows, depth, file_depth, trace, in_root_cause = np.array(table, np.int64).reshape(-1, 5).T
    return {
        "frame": max_by(rows, 1 / (1 + depth) / (1 + trace) ** 0.3, size),
        "frame_file": max_by(rows, 1 / (1 + file_depth), size),
        "frame_in_root_cause": max_by(rows, in_root_cause / (1 + file_depth), size),
        "frames": sum_by(rows, 1 / (1 + depth / 5), size),
    }

"""A candidate's methods as seen from the other candidates. Without a compiler, a call is known by its name."""

import numpy as np

from waypost_model.arrays import Floats, best, find, max_by, relative
from waypost_model.index.sources import SPAN_NAME
from waypost_model.localize.reading import Reading
from waypost_model.localize.signals import Signals

LEADS = 5
BEST_METHODS = 10


def signals(reading: Reading, suspicion: Floats) -> Signals:
    count, files, names = len(reading.files), reading.method_files, reading.method_spans[:, SPAN_NAME]
    index, suspicion = reading.inquiry.corpus.files, relative(suspicion)
    scores = relative(reading.method_scores(reading.inquiry.term_strength))
    called = np.zeros(len(names))
    for lead, file in enumerate(reading.files[:LEADS]):
        is_called = (find(index.values("mentions", file.row), names.astype(np.uint32)) >= 0) & (files != lead)
        called = np.maximum(called, is_called * suspicion[lead] ** 2)
    shares_name, calls_best = np.zeros(count), np.zeros(count)
    for method in best(scores * suspicion[files], BEST_METHODS, np.arange(len(names))).tolist():
        twins = np.setdiff1d(files[names == names[method]], files[method])
        shares_name[twins] += scores[method] * suspicion[files[method]] / max(len(twins), 1) ** 0.5
        users = reading.files_using(int(names[method]))
        users = users[users != files[method]]
        calls_best[users] += scores[method] * suspicion[files[method]] / max(len(users), 1) ** 0.5
    return {
        "best_method_called_by_lead": max_by(files, called * scores, count),
        "declares_best_method_too": shares_name,
        "calls_best_method": calls_best,
    }

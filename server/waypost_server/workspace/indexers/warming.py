"""The job that computes ahead of time what the first report after a change would otherwise wait for."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from waypost_model.arrays import best
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.signals.history import activity
from waypost_model.progress import Progress
from waypost_server.workspace.events import Event, IndexUpdated
from waypost_server.workspace.job import Job, Priority, Steps
from waypost_server.workspace.trained_models import model_for

FILES_PER_STEP = 10
MOST_WARMED = 8000
"""The other files get their features when they are first candidates."""


class FeatureWarmer(Job):
    title = "file features"
    priority = Priority.WARMING
    root: Path

    def __init__(self, root: Path, corpus: Callable[[], Corpus]) -> None:
        self.root, self._corpus = root, corpus

    def reacts_to(self, event: Event) -> bool:
        return isinstance(event, IndexUpdated) and getattr(event.indexer, "priority", None) is Priority.FILES

    def restarts_on(self, event: Event) -> bool:
        return True

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        corpus, deeploc = self._corpus(), model_for(self.root).weights.deeploc
        busiest = best((1 + activity(corpus)["changes"]) * corpus.files.live, MOST_WARMED, corpus.files.owners)
        rows = busiest[np.isin(busiest, deeploc.files_without_features(corpus.files))]
        for start in range(0, len(rows), FILES_PER_STEP):
            deeploc.file_features(corpus.files, rows[start : start + FILES_PER_STEP])
            yield None

"""A folder's localization model: which one is in use, and readying it for the next query."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from waypost_model.arrays import best
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import SIGNALS_EDITION, Model, load_model, shipped_model
from waypost_model.localize.signals.history import activity
from waypost_model.progress import Progress
from waypost_server.workspace.chore import Chore, Steps

FILES_PER_STEP = 10
MOST_WARMED = 8000
"""The rest get their features when they are first candidates."""


def trained_model_path(cache: Path) -> Path:
    return cache / f"model-{SIGNALS_EDITION}.npz"


class ModelSource:
    """The model that `waypost train` adopted for a folder, else the shipped one; a new one is used at once."""

    def __init__(self, cache: Path) -> None:
        self._path = trained_model_path(cache)
        self._loaded: tuple[int, Model] | None = None

    @property
    def model(self) -> Model:
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile):
            modified = self._path.stat().st_mtime_ns
            if self._loaded is None or self._loaded[0] != modified:
                self._loaded = modified, load_model(self._path)
            return self._loaded[1]
        return shipped_model()


class Warmer(Chore):
    """Works out ahead of time what the first query after a change would otherwise wait for."""

    title = "file features"

    def __init__(self, corpus: Callable[[], Corpus], models: ModelSource) -> None:
        self._corpus, self._models = corpus, models

    def run(self, progress: Progress) -> Steps:
        corpus, deeploc = self._corpus(), self._models.model.deeploc
        busiest = best((1 + activity(corpus)["changes"]) * corpus.files.live, MOST_WARMED, corpus.files.owners)
        rows = busiest[np.isin(busiest, deeploc.files_without_features(corpus.files))]
        for start in range(0, len(rows), FILES_PER_STEP):
            if self.due:
                return
            deeploc.file_features(corpus.files, rows[start : start + FILES_PER_STEP])
            yield

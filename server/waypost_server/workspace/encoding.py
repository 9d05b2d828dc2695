"""Getting the sentence encoder, and keeping components' vectors complete."""

import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from waypost_model.components.component import Visibility
from waypost_model.components.meanings import Meanings, encoded
from waypost_model.components.rows import component_in
from waypost_model.embedding import encoder as minilm
from waypost_model.errors import WaypostError
from waypost_model.index.snapshot import Index
from waypost_model.index.store import Store, Stored
from waypost_model.parallel import LOW_PRIORITY, chunks
from waypost_model.progress import Progress
from waypost_model.storage import make_private_folder
from waypost_server.workspace.caches import cache_home
from waypost_server.workspace.chore import CachedChore, Chore, Steps
from waypost_server.workspace.settings import Settings

Result = TypeVar("Result")

TEXTS_PER_JOB = 64
JOBS_PER_BATCH = 32
THREADS = 2
_GLANCE_SECONDS = 0.02  # how long the writer waits on a thread before it looks for more urgent work
_WITHOUT = "so components are matched by their words alone."


class EncoderSupply(Chore):
    title = "sentence encoder"

    def __init__(self) -> None:
        self.encoder: minilm.Encoder | None = None
        self._folder, self._may_download = cache_home() / "encoder", True
        self._preloading: dict[Path, Future[minilm.Encoder]] = {}

    def configure(self, settings: Settings) -> None:
        folder = Path(settings.encoder).expanduser() if settings.encoder else cache_home() / "encoder"
        may_download = settings.download and not settings.encoder
        self.due |= (folder, may_download) != (self._folder, self._may_download)
        self._folder, self._may_download = folder, may_download

    def preload(self) -> None:
        """Loading leaves the interpreter free, so it can go on beside the more urgent chores."""
        if self.due and minilm.is_present(self._folder):
            self._preloading = {self._folder: _in_background(partial(minilm.Encoder, self._folder))}

    def is_quick(self) -> bool:
        return minilm.is_present(self._folder) or not self._may_download

    def run(self, progress: Progress) -> Steps:
        self.encoder, self.note, folder = None, "", self._folder
        preloading, self._preloading = self._preloading.get(folder), {}
        try:
            if not minilm.is_present(folder) and self._may_download:
                title = f"Downloading the sentence encoder ({minilm.REPOSITORY}, 23 MB, once)"
                progress(title, 0, 1)
                make_private_folder(folder)
                yield from _awaited(download := _in_background(partial(minilm.download, folder)))
                progress(title, 1, 1)
                download.result()
            if not minilm.is_present(folder) and folder.parent == cache_home():
                raise WaypostError("downloading is turned off")
            self.encoder = preloading.result() if preloading else minilm.Encoder(folder)
        except (WaypostError, OSError) as error:
            self.note = f"The sentence encoder is missing ({error}), {_WITHOUT}"
            if folder.parent == cache_home():  # if it is damaged, the next start fetches it again
                with suppress(OSError):
                    (folder / minilm.MODEL_FILE).unlink()
                    (folder / minilm.TOKENIZER_FILE).unlink()


class Vectorizer(CachedChore):
    """Encodes each text of some components that has no vector yet."""

    def __init__(
        self, title: str, folder: Path, supply: EncoderSupply, components: Callable[[], Index], batch: int = 1
    ) -> None:
        super().__init__(Store(folder))
        self.title = f"vectors of {title}"
        self._supply, self._components, self._batch = supply, components, batch
        self._meanings = Meanings()
        self._seen: tuple[object, ...] = ()

    @property
    def meanings(self) -> Meanings:
        if self._meanings.vectors is not self.state.index:
            self._meanings = self._meanings.grown_to(self.state.index)
        return self._meanings

    @property
    def pending(self) -> bool:
        return super().pending or self._seen != (self._supply.encoder, self._components())

    def is_quick(self) -> bool:
        return len(self._missing(self._supply.encoder, self._components())) <= TEXTS_PER_JOB

    def run(self, progress: Progress) -> Steps:
        encoder, components = self._seen = self._supply.encoder, self._components()
        missing = self._missing(encoder, components)
        if encoder is None or not missing:
            return
        self._drop_unused(components)
        with ThreadPoolExecutor(THREADS, initializer=_lower_priority) as pool:
            for number, rows in enumerate(chunks(missing, TEXTS_PER_JOB * JOBS_PER_BATCH), 1):
                texts = yield from _texts_by_length(encoder, components, rows)
                jobs = [pool.submit(encoded, encoder, part, self._batch) for part in chunks(texts, TEXTS_PER_JOB)]
                for done, job in enumerate(jobs, (number - 1) * JOBS_PER_BATCH + 1):
                    yield from _awaited(job)
                    if len(missing) > TEXTS_PER_JOB:
                        progress(f"Encoding {self.title}", min(done * TEXTS_PER_JOB, len(missing)), len(missing))
                (batch,) = Index.of([job.result() for job in jobs]).compacted().segments
                self.state = Stored(Index.of([*self.state.index.segments, batch]))
                if len(missing) > TEXTS_PER_JOB:
                    self.save()

    def _missing(self, encoder: minilm.Encoder | None, components: Index) -> list[int]:
        """One row for each text. Private methods and tests are compared by their words, which halves the work."""
        if encoder is None or not components.count:
            return []
        if self.store.edition != encoder.edition:
            self.switch_to(Store(self.store.folder, encoder.edition))
            self._meanings = Meanings()
        self.load()
        offered = (components.column("visibility") > Visibility.PRIVATE) & (components.column("is_test") == 0)
        rows = np.flatnonzero(components.live & offered & (self.meanings.places(components) < 0))
        return list(np.sort(rows[np.unique(components.column("meaning")[rows], return_index=True)[1]]).tolist())

    def _drop_unused(self, components: Index) -> None:
        vectors = self.state.index
        if len(vectors.segments) > 64 + vectors.size // 2000 or vectors.size > 2 * components.count + 10_000:
            used = np.isin(vectors.owners, components.column("meaning")[components.live])
            self.state = Stored(vectors.only(used).compacted())


def _texts_by_length(
    encoder: minilm.Encoder, components: Index, rows: Sequence[int]
) -> Generator[None, None, list[str]]:
    """In steps, between which requests have the interpreter to themselves."""
    lengths: dict[str, int] = {}
    for number, part in enumerate(chunks(rows, TEXTS_PER_JOB)):
        if number:
            yield
        lengths |= {text: encoder.length(text) for text in (component_in(components, row).meaning for row in part)}
    return sorted(lengths, key=lengths.__getitem__)


def _awaited(future: Future[Any]) -> Steps:
    while wait([future], _GLANCE_SECONDS).not_done:
        yield


def _in_background(work: Callable[[], Result]) -> Future[Result]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


def _lower_priority() -> None:
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), LOW_PRIORITY)

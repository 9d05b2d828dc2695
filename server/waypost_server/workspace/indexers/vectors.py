"""The job that gives a vector to each text of an index of components."""

import os
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import numpy as np

from waypost_model.components.index.rows import Components, component_in
from waypost_model.components.index.vector_store import Vectors, VectorStore, encoded
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.index import Index
from waypost_model.index.store import IndexState, Store
from waypost_model.languages.declarations import Visibility
from waypost_model.parallel import LOW_PRIORITY, chunks
from waypost_model.progress import Progress
from waypost_server.workspace.encoder_loader import EncoderLoader
from waypost_server.workspace.events import EncoderChanged, Event, IndexUpdated
from waypost_server.workspace.job import CachedIndexer, Priority, Steps

TEXTS_PER_TASK = 64
TEXTS_PER_SEGMENT = 32 * TEXTS_PER_TASK
THREADS = 2
ARCHIVE_BATCH = 8
_SPARE_SEGMENTS, _SPARE_VECTORS = 64, 10_000


class ComponentIndexer(Protocol):
    @property
    def root(self) -> Path | None: ...

    @property
    def index(self) -> Index: ...


class VectorIndexer(CachedIndexer):
    priority = Priority.VECTORS

    def __init__(self, label: str, folder: Path, loader: EncoderLoader, source: ComponentIndexer) -> None:
        super().__init__(Store(folder, Vectors))
        self.title, self.root = f"vectors of {label}", source.root
        self.vectors = VectorStore()
        self._loader, self._source = loader, source

    def reacts_to(self, event: Event) -> bool:
        return isinstance(event, EncoderChanged) or event == IndexUpdated(self.root, self._source)

    def restarts_on(self, event: Event) -> bool:
        return isinstance(event, EncoderChanged) or super().restarts_on(event)

    def is_quick(self) -> bool:
        self._open(())
        return len(self._missing(self._source.index)) <= TEXTS_PER_TASK

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        self._open(events)
        encoder, components = self._loader.encoder, self._source.index
        if encoder is None or not (missing := self._missing(components)):
            return
        self._drop_unused(components)
        pool, done = ThreadPoolExecutor(THREADS, initializer=_lower_priority), 0
        try:
            for rows in chunks(missing, TEXTS_PER_SEGMENT):
                texts = yield from _texts_by_length(encoder, components, rows)
                tasks = [pool.submit(encoded, encoder, part, self._batch()) for part in chunks(texts, TEXTS_PER_TASK)]
                for task in tasks:
                    yield task
                    done += len(task.result())
                    if len(missing) > TEXTS_PER_TASK:
                        progress(f"Encoding {self.title}", done, len(missing))
                added = Index.of([task.result() for task in tasks]).compacted()
                self._use(Index.of([*self.index.segments, *added.segments]))
                if len(missing) > TEXTS_PER_TASK:
                    self.save()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def save(self) -> None:
        if self.is_unsaved:
            super().save()
            self.vectors = self.vectors.grown_to(self.index)

    def _batch(self) -> int:
        """In a batch, a vector depends a little on its neighbours, and so on the order of edits."""
        return 1

    def _version(self, encoder: Encoder) -> str:
        return encoder.version

    def _open(self, events: Sequence[Event]) -> None:
        if encoder := self._loader.encoder:
            if (version := self._version(encoder)) != self.store.version:
                self.use_store(Store(self.store.folder, Vectors, version))
                self.vectors = VectorStore()
            self.load(events)
            self.vectors = self.vectors.grown_to(self.index)

    def _use(self, vectors: Index) -> None:
        self.state, self.vectors = IndexState(vectors), self.vectors.grown_to(vectors)

    def _missing(self, components: Index) -> list[int]:
        """List one row for each text. Private methods and tests are compared by words, which halves the work."""
        if self._loader.encoder is None or not components.count:
            return []
        is_offered = components.column(Components.visibility) > Visibility.PRIVATE
        is_offered &= components.column(Components.is_test) == 0
        rows = np.flatnonzero(components.live & is_offered & (self.vectors.rows_of(components) < 0))
        _, firsts = np.unique(components.column(Components.encoder_text)[rows], return_index=True)
        return list(np.sort(rows[firsts]).tolist())

    def _drop_unused(self, components: Index) -> None:
        vectors = self.index
        is_fragmented = len(vectors.segments) > _SPARE_SEGMENTS + vectors.size // TEXTS_PER_SEGMENT
        if is_fragmented or vectors.size > 2 * components.count + _SPARE_VECTORS:
            used = np.isin(vectors.owners, components.column(Components.encoder_text)[components.live])
            self._use(vectors.only(used).compacted())


class ArchiveVectorIndexer(VectorIndexer):
    """Each version of a jar or a zip is encoded whole and in one order, so it can use batches, which are quicker."""

    _source: CachedIndexer

    def _batch(self) -> int:
        return ARCHIVE_BATCH

    def _version(self, encoder: Encoder) -> str:
        return " ".join([encoder.version, *self._source.state.stamps])


def _texts_by_length(encoder: Encoder, components: Index, rows: Sequence[int]) -> Generator[None, None, list[str]]:
    """This works in steps, between which requests have the interpreter to themselves."""
    lengths: dict[str, int] = {}
    for number, part in enumerate(chunks(rows, TEXTS_PER_TASK)):
        if number:
            yield
        lengths |= {text: encoder.length(text) for text in (component_in(components, row).encoder_text for row in part)}
    return sorted(lengths, key=lengths.__getitem__)


def _lower_priority() -> None:
    if sys.platform == "linux":  # elsewhere this would lower the whole process
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), LOW_PRIORITY)

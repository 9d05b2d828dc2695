"""A piece of upkeep that the writer does a step at a time, so that urgent work can come between steps."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from waypost_model.index.store import Store, Stored
from waypost_model.progress import Progress

Steps = Iterator[None]


class Chore(ABC):
    title: str
    due: bool = True
    """Set to have the chore run again; it is cleared as a run starts."""
    note: str = ""
    """What the user should know about its last run."""
    _running: Steps | None = None

    @abstractmethod
    def run(self, progress: Progress) -> Steps: ...

    @property
    def pending(self) -> bool:
        return self.due or self.is_under_way

    @property
    def is_under_way(self) -> bool:
        return self._running is not None

    def is_quick(self) -> bool:
        """Whether a run now would take no more than a moment."""
        return True

    def step(self, progress: Progress) -> None:
        if self._running is None:
            self.due, self._running = False, self.run(progress)
        running, self._running = self._running, None
        if next(running, _FINISHED) is not _FINISHED:
            self._running = running

    def finish(self, progress: Progress) -> None:
        while self.pending:
            self.step(progress)


class Task(Chore):
    """A chore of one step."""

    def __init__(self, title: str, work: Callable[[], None]) -> None:
        self.title, self._work = title, work

    def run(self, progress: Progress) -> Steps:
        self._work()
        yield from ()


class CachedChore(Chore):
    """A chore that keeps an index. It works on without its cache if that cannot be written."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.state = Stored()
        self.cache_problem = ""
        self._saved: Stored | None = None

    def load(self) -> None:
        if self._saved is None:
            self.state = self._saved = self.store.load()

    @property
    def unsaved(self) -> bool:
        return self._saved is not None and self.state is not self._saved

    def save(self) -> None:
        if not self.unsaved:
            return
        try:
            self.state, self.cache_problem = self.store.save(self.state), ""
        except OSError as error:
            self.cache_problem = f"The cache cannot be written ({error.strerror}), so each start indexes anew."
        self._saved = self.state

    def forget(self) -> None:
        """Start again from nothing."""
        self.state, self._saved, self.due, self._running = Stored(), Stored(), True, None

    def switch_to(self, store: Store) -> None:
        self.store, self.state, self._saved = store, Stored(), None


_FINISHED = object()

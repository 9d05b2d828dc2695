"""The job that computes ahead of time what the first report after a change would otherwise wait for."""

from collections.abc import Callable, Sequence
from pathlib import Path

from waypost_model.localize.corpus import Corpus
from waypost_model.localize.signals.history import activity
from waypost_model.progress import Progress
from waypost_server.workspace.events import Event, IndexUpdated
from waypost_server.workspace.job import Job, Priority, Steps
from waypost_server.workspace.trained_models import model_for


class FeatureWarmer(Job):
    title = "file features"
    priority = Priority.WARMING
    is_optional = True
    root: Path

    def __init__(self, root: Path, corpus: Callable[[], Corpus]) -> None:
        self.root, self._corpus = root, corpus

    def reacts_to(self, event: Event) -> bool:
        return isinstance(event, IndexUpdated) and getattr(event.indexer, "priority", None) is Priority.FILES

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        activity(self._corpus())
        model_for(self.root)
        yield None

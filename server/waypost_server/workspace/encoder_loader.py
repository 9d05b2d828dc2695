"""The job that loads the sentence encoder, and has it downloaded first if need be."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from waypost_model.embedding.encoder import MODEL_FILE, TOKENIZER_FILE, Encoder, is_present
from waypost_model.errors import WaypostError
from waypost_model.parallel import in_background
from waypost_model.progress import Progress
from waypost_server.workspace import encoder_download as downloads
from waypost_server.workspace.caches import cache_home
from waypost_server.workspace.events import Event, InputChanged, Rebuild, SettingsChanged
from waypost_server.workspace.job import FileSignature, Job, Priority, Steps, signatures
from waypost_server.workspace.settings import Settings


class EncoderLoader(Job):
    title = "sentence encoder"
    priority = Priority.ENCODER

    def __init__(self, settings: Callable[[], list[Settings]], waits_for_download: bool) -> None:
        self.encoder: Encoder | None = None
        self._settings, self._waits_for_download = settings, waits_for_download

    def reacts_to(self, event: Event) -> bool:
        if isinstance(event, InputChanged):
            return event.file in self.inputs
        return isinstance(event, SettingsChanged | Rebuild)

    def is_quick(self) -> bool:
        return not self._may_download or is_present(self._folder) or bool(downloads.recent_failure(self._folder))

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        folder = self._folder
        if self.encoder and self.inputs == _signatures_in(folder):
            return
        if self._may_download and any(isinstance(event, Rebuild) for event in events):
            downloads.forget_failure(folder)
        problem = yield from self._load(folder)
        if problem and self._may_download and downloads.damaged_files(folder):
            problem = (yield from self._download(folder, progress)) or (yield from self._load(folder))
        elif problem and not (self._chosen_folder or is_present(folder)):
            problem = "downloading is turned off"
        self.note = (
            problem and f"The sentence encoder is missing ({problem}), so components are matched a little less well."
        )

    def _load(self, folder: Path) -> Generator[Future[Any], None, str]:
        """Return the problem, if there is one."""
        self.encoder, self.inputs = None, _signatures_in(folder)
        if not is_present(folder):
            return f"{folder} does not hold {MODEL_FILE} and {TOKENIZER_FILE}"
        yield (loading := in_background(partial(Encoder, folder)))
        try:
            self.encoder = loading.result()
        except WaypostError as error:
            return str(error)
        return ""

    def _download(self, folder: Path, progress: Progress) -> Generator[Future[Any], None, str]:
        if failure := downloads.recent_failure(folder):
            return f"{failure}; `waypost index --rebuild` tries again"
        try:
            process = downloads.start_download(folder)
        except OSError as error:
            return f"it cannot be saved: {error.strerror}"
        if not self._waits_for_download:
            return "it is being downloaded in the background, 23 MB, once"
        title = f"Downloading the sentence encoder ({downloads.REPOSITORY}, 23 MB, once)"
        progress(title, 0, 1)
        self.is_optional = True
        yield in_background(process.wait)
        self.is_optional = False
        progress(title, 1, 1)
        return downloads.recent_failure(folder)

    @property
    def _chosen_folder(self) -> Path | None:
        return next((each.encoder for each in self._settings() if each.encoder), None)

    @property
    def _folder(self) -> Path:
        return self._chosen_folder or cache_home() / "encoder"

    @property
    def _may_download(self) -> bool:
        """Nothing is ever written to a folder that the user named."""
        return not self._chosen_folder and all(each.download for each in self._settings())


def _signatures_in(folder: Path) -> dict[Path, FileSignature]:
    return signatures([folder / MODEL_FILE, folder / TOKENIZER_FILE])

"""How a command calls the service."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from waypost_server.cli.terminal import progress_bars

if TYPE_CHECKING:
    from waypost_server.service.session import Session

Params = TypeVar("Params")
Answer = TypeVar("Answer")


def ask(root: Path, handler: Callable[["Session", Params], Answer], params: Params, **paths: Sequence[Path]) -> Answer:
    with batch_session(root, **paths) as session:
        return handler(session, params)


@contextmanager
def batch_session(root: Path, **paths: Sequence[Path]) -> Iterator["Session"]:
    """It shows the progress of any indexing. `paths` are settings that flags add to."""
    from waypost_server.service.session import BatchSession

    with progress_bars() as progress:
        yield BatchSession(root, as_overrides(**paths), progress)


def as_overrides(**paths: Sequence[Path]) -> dict[str, list[str]]:
    return {setting: [str(path.absolute()) for path in given] for setting, given in paths.items()}

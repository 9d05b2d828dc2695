"""Running git so that a repository can neither start a program nor reach the network."""

import os
import re
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from waypost_model.errors import WaypostError

# A repository's own configuration could name a program for the first three.
_OVERRIDES = ("core.fsmonitor=false", "log.showSignature=false", f"core.hooksPath={os.devnull}", "gc.auto=0")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",  # no transport at all, so a partial clone cannot fetch on any git version
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_FLUSH": "0",  # or each commit of a log is a write of its own
    "GIT_LITERAL_PATHSPECS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# Git sets these inside its hooks, where they would point us at another repository.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_NO_REPOSITORY = re.compile(
    r"not a git repository|detected dubious ownership|must be run in a work tree|cannot change to"
)


class GitError(WaypostError):
    """A git command failed. Another try may succeed."""


class NoRepositoryError(GitError):
    """There is no repository that git will read, or no git. Trying again would not help."""


def git(folder: Path, *arguments: str, lines: Iterable[str] = ()) -> bytes:
    """The output of one git command that is fed `lines`."""
    return _run(folder, arguments, lines, _ENVIRONMENT, None)


def git_until(deadline: float, folder: Path, *arguments: str) -> bytes:
    """Return as much of a command's output as there is when the monotonic clock reaches `deadline`."""
    try:
        return _run(folder, arguments, (), _ENVIRONMENT | {"GIT_FLUSH": "1"}, max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired as unfinished:
        return unfinished.stdout or b""


def git_lines(folder: Path, *arguments: str, lines: Iterable[str] = ()) -> list[str]:
    return os.fsdecode(git(folder, *arguments, lines=lines)).splitlines()


def is_partial_clone(folder: Path) -> bool:
    """Such a clone lacks objects, and since Waypost never fetches them, some commands will always fail in it."""
    return bool(
        re.search(
            rb"^(?:remote\..*\.promisor=true|extensions\.partialclone=)", git(folder, "config", "--list"), re.MULTILINE
        )
    )


def read_blobs(folder: Path, names: Iterable[str]) -> list[bytes | None]:
    """The content of each named object, or None where the clone lacks it."""
    output = git(folder, "cat-file", "--batch", lines=names)
    blobs: list[bytes | None] = []
    position = 0
    while position < len(output):
        start = output.index(b"\n", position) + 1
        size = output[position:start].split()[-1]
        if size.isdigit():
            blobs.append(output[start : start + int(size)])
            position = start + int(size) + 1
        else:
            blobs.append(None)
            position = start
    return blobs


def _run(
    folder: Path, arguments: Sequence[str], lines: Iterable[str], variables: dict[str, str], seconds: float | None
) -> bytes:
    overrides = [word for override in _OVERRIDES for word in ("-c", override)]
    inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    try:
        finished = subprocess.run(
            ["git", "--no-pager", "-C", str(folder), *overrides, *arguments],
            input="".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"),
            capture_output=True,
            env=inherited | variables,
            timeout=seconds,
            check=False,
        )
    except FileNotFoundError as error:
        raise NoRepositoryError("git is not installed") from error
    except OSError as error:
        raise GitError(f"git could not start: {error.strerror}") from error
    if finished.returncode:
        complaints = finished.stderr.decode(errors="replace").splitlines() or ["git failed"]
        cause = next((line for line in complaints if line.startswith("fatal: ")), complaints[-1])
        if refusal := _NO_REPOSITORY.search(cause):
            raise NoRepositoryError(refusal[0])
        raise GitError(cause.removeprefix("fatal: "))
    return finished.stdout

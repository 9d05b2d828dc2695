"""The suggestions that a team has dismissed. The file is the repository's, so `check` in CI knows of them too."""

from pathlib import Path

from filelock import FileLock

from waypost_model.confinement import inside
from waypost_model.errors import InputError, WaypostError
from waypost_model.storage import write_users_file
from waypost_model.text.decoding import decode
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.texts import read_source

DISMISSALS_FILE = ".waypost/dismissed.txt"
_ARROW = "->"
_HEADING = f"# Suggestions that Waypost no longer makes, one to a line: a method or a TODO {_ARROW} a component\n"


def dismissed_in(root: Path) -> set[tuple[str, str]]:
    lines = (line.rpartition(_ARROW) for line in read_source(root, DISMISSALS_FILE, {}).split("\n"))
    return {(subject.strip(), component.strip()) for subject, _, component in lines}


def dismiss(root: Path, subject: str, component: str) -> None:
    line = f"{subject.strip()} {_ARROW} {component.strip()}"
    if not (subject.strip() and component.strip() and line.replace("\t", " ").isprintable()):
        raise InputError("a dismissal needs a subject and a component, each on one line")
    if (file := inside(root, DISMISSALS_FILE)) is None:
        raise InputError(f"{DISMISSALS_FILE} is a link that leads outside the repository")
    try:
        with FileLock(cache_for(root) / "dismissals.lock", mode=0o600):
            if (subject.strip(), component.strip()) not in dismissed_in(root):
                file.parent.mkdir(exist_ok=True)
                text = decode(file.read_bytes()) if file.exists() else _HEADING
                write_users_file(file, f"{text.rstrip()}\n{line}\n".encode())
    except OSError as error:
        raise WaypostError(f"cannot write {file}: {error.strerror}") from error

"""A hash of the code that computes something, so that a stored result is never mistaken for a newer version's."""

import re
from functools import cache
from pathlib import Path

from xxhash import xxh3_64_hexdigest

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(rb"^ *from waypost_model([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def code_digest(module: str) -> str:
    """Hash a module of this package together with every module of the package that it imports, directly or not."""
    found: set[Path] = set()
    waiting = _files_of(module.removeprefix("waypost_model"))
    while waiting:
        file = waiting.pop()
        if file not in found:
            found.add(file)
            waiting += _read(file)[1]
    return xxh3_64_hexdigest(b"".join(_read(file)[0] for file in sorted(found)))


@cache
def _read(file: Path) -> tuple[bytes, list[Path]]:
    """Return a module's source and the files that it imports."""
    source, imported = file.read_bytes(), []
    for suffix, names in _IMPORT.findall(source):
        files = _files_of(suffix.decode())
        imported += files
        if files and files[0].name == "__init__.py":  # what is imported from a package may be a module
            imported += [
                f for name in re.findall(r"\w+", names.decode()) for f in _files_of(f"{suffix.decode()}.{name}")
            ]
    return source, imported


def _files_of(suffix: str) -> list[Path]:
    path = _PACKAGE.joinpath(*suffix.split("."))
    return [file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()]

"""A workspace folder as the catalog's entries are tracked through it: its files, and git's renames."""

import os
import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.sources import extract_components
from waypost_model.confinement import inside
from waypost_model.git import NoRepositoryError, git, git_lines, read_blobs
from waypost_model.index.files import Files
from waypost_model.index.segment import identity
from waypost_model.languages import CODE_PATHSPECS, is_code
from waypost_model.languages.jvm import without_comments
from waypost_model.languages.paths import file_stem
from waypost_model.localize.corpus import Corpus
from waypost_model.text import terms as t
from waypost_model.text.decoding import decode
from waypost_server.workspace.texts import read_source

LEAST_SIMILARITY = 0.5
"""This is also git's default for a rename."""
MOST_NEW_FILES = 1000

_PREAMBLE = ("package ", "import ")


class FolderCodebase:
    """It remembers what it reads, so one serves for one request or one run of a job."""

    def __init__(self, root: Path, buffers: Mapping[str, str], corpus: Callable[[], Corpus]) -> None:
        """`corpus` is called only if an entry is not where it was."""
        self.has_used_index = False
        self._root, self._buffers, self._get_corpus = root, buffers, corpus
        self._components: dict[str, list[ParsedComponent]] = {}

    def exists(self, path: str) -> bool:
        return path in self._buffers or bool(os.path.exists(self._root / path) and inside(self._root, path))

    def components(self, path: str) -> list[ParsedComponent]:
        if path not in self._components:
            self._components[path] = extract_components(path, read_source(self._root, path, self._buffers))
        return self._components[path]

    def renamed(self, path: str) -> str | None:
        if not is_code(path):
            return None
        committed = self._corpus.commit_paths.latest(path, self._in_head)
        if committed is None or self.exists(committed):
            return committed
        return self._uncommitted_rename(committed)

    def declaring(self, name: str) -> list[str]:
        files, key = self._corpus.files, t.keys([name])
        return sorted({files.owner(row) for row in files.hits(t.joined([Files.MEMBER(key), Files.TYPE(key)])).row})

    @cached_property
    def _corpus(self) -> Corpus:
        self.has_used_index = True
        return self._get_corpus()

    def _uncommitted_rename(self, path: str) -> str | None:
        """Git itself would not look at untracked files, and might run a repository's filters on the others."""
        if (
            path in self._hidden
            or not self._new_files
            or (data := read_blobs(self._root, [f"HEAD:./{path}"])[0]) is None
        ):
            return None
        old = _lines(path, decode(data))
        similarities = {
            name: _size(old & new) / max(_size(old), _size(new), 1) for name, new in self._new_files.items()
        }
        best, *others = sorted(similarities, key=similarities.__getitem__, reverse=True)
        is_clear = all(similarities[other] < similarities[best] for other in others)
        return best if is_clear and similarities[best] >= LEAST_SIMILARITY else None

    @cached_property
    def _in_head(self) -> dict[int, str]:
        """The source files of HEAD, by their identities."""
        with suppress(NoRepositoryError):
            if git_lines(self._root, "rev-parse", "--revs-only", "HEAD"):
                return {identity(p): p for p in self._paths("ls-tree", "-r", "--name-only", "HEAD") if is_code(p)}
        return {}

    @cached_property
    def _hidden(self) -> set[str]:
        """The files that a sparse checkout leaves out have not gone anywhere."""
        return {entry[2:] for entry in self._paths("ls-files", "-t", "--", *CODE_PATHSPECS) if entry.startswith("S ")}

    @cached_property
    def _new_files(self) -> dict[str, Counter[str]]:
        paths = self._paths("ls-files", "--cached", "--others", "--exclude-standard", "--", *CODE_PATHSPECS)
        new = sorted(set(paths) - set(self._in_head.values()))[:MOST_NEW_FILES]
        return {path: _lines(path, read_source(self._root, path, self._buffers)) for path in new}

    def _paths(self, command: str, *arguments: str) -> list[str]:
        return os.fsdecode(git(self._root, command, "-z", *arguments)).split("\0")[:-1]


def _lines(path: str, text: str) -> Counter[str]:
    """Count a file's lines of code, without what a move or a rename changes."""
    lines = map(str.strip, re.sub(rf"\b{re.escape(file_stem(path))}\b", "", without_comments(text)).split("\n"))
    return Counter("".join(line.split()) for line in lines if not line.startswith(_PREAMBLE))


def _size(lines: Counter[str]) -> int:
    return sum(len(line) * times for line, times in lines.items())

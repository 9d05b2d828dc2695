"""Which folders of a workspace matter to the watcher: not build output, `node_modules` or git's objects."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waypost_model.git import GitError, git_lines
from waypost_server.workspace import discovery


class Watch(NamedTuple):
    folder: Path
    is_recursive: bool


class WatchPlan:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.folders: set[Path] = set()
        self.git_folders: set[Path] = set()
        self.watches = set(self._cover("", set()))
        """The fewest watches that cover what matters, and nothing else."""
        for folder in self.git_folders:
            parts = (
                *(Watch(folder / name, False) for name in ("", "info", "reftable")),
                Watch(folder / "refs/heads", True),
            )
            self.watches |= {watch for watch in parts if watch.folder.is_dir()}

    def outermost(self) -> set[Watch]:
        """Cover it all with one recursive watch, and with one for each git folder that lies elsewhere."""
        tops = {self.root, *self.git_folders}
        return {Watch(top, True) for top in tops if tops.isdisjoint(top.parents)}

    def covers(self, path: Path) -> bool:
        return Watch(path.parent, False) in self.watches or any(
            Watch(each, True) in self.watches for each in path.parents
        )

    def is_gits(self, path: Path) -> bool:
        """A worktree may itself lie inside its bare repository."""
        is_inside = path.is_relative_to(self.root)
        return any(
            path.is_relative_to(each) and not (is_inside and each in self.root.parents) for each in self.git_folders
        )

    def _cover(self, prefix: str, ignored: set[str]) -> list[Watch]:
        folder = self.root / prefix
        try:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in os.scandir(folder)}
        except OSError:
            return []
        self.folders.add(folder)
        if not prefix or ".git" in entries:
            ignored = ignored | discovery.ignored_folders(self.root, prefix)
            self.git_folders.update(_git_folders(folder))
        subfolders = [prefix + name for name, is_folder in entries.items() if is_folder]
        kept = [sub for sub in subfolders if sub not in ignored and not discovery.is_left_out(self.root, sub)]
        below = [watch for sub in kept for watch in self._cover(f"{sub}/", ignored)]
        is_whole = len(kept) == len(subfolders) and all(watch.is_recursive for watch in below)
        return [Watch(folder, True)] if is_whole else [Watch(folder, False), *below]


def _git_folders(folder: Path) -> Iterator[Path]:
    """A linked worktree keeps its HEAD in one folder and its branches in another."""
    with suppress(GitError):
        for name in git_lines(folder, "rev-parse", "--git-dir", "--git-common-dir"):
            yield (folder / name).resolve()

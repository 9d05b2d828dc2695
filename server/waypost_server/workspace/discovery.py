"""Which files count: those that git would track, less build output."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from waypost_model.confinement import relative_inside
from waypost_model.git import GitError, NoRepositoryError, git, git_lines
from waypost_model.languages.bundles import is_message_bundle
from waypost_model.languages.file_kinds import is_ranked, unranked_kind
from waypost_model.languages.paths import folder_of
from waypost_model.report.templates import is_template
from waypost_model.text.decoding import decode
from waypost_server.workspace.classpath.build_files import PROJECT_FILES, is_build_file

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

NEVER_SOURCE = frozenset({".git", ".gradle", ".hg", ".idea", ".svn", "node_modules"})
OUTPUT_NAMES = frozenset({"bin", "build", "out", "target"})
_MODULE_SIGNS = (*PROJECT_FILES, "build.xml", "settings.gradle", "settings.gradle.kts", ".project", "src")
_GIT_FOLDERS = ("rev-parse", "--git-dir", "--git-common-dir")
_STAGE = re.compile(r"\d{6} [0-9a-f]+ \d\t")  # before the path of a tracked file
_UNDECODABLE = re.compile("[\ud800-\udfff]")


@dataclass
class Listing:
    files: set[str] = field(default_factory=set)
    build_files: set[str] = field(default_factory=set)
    templates: set[str] = field(default_factory=set)
    unranked: Counter[str] = field(default_factory=Counter)
    """How many other files there are, by kind."""
    repositories: list[str] = field(default_factory=list)
    """Path prefixes: "" for the root's own repository, "libs/core/" for one inside it."""
    skipped: dict[str, str] = field(default_factory=dict)
    """What could not even be listed, and why."""
    problem: str = ""
    """Why git failed, if the folder had to be walked without its help."""


def enclosing_root(folder: Path) -> Path:
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)


def list_sources(root: Path) -> Listing:
    listing = Listing()
    for path in counted_paths(root, _files_under(root, "", listing)):
        if path.endswith(".java") and path.isascii():  # nearly all of a large workspace, and none of the kinds below
            listing.files.add(path)
            continue
        if is_source(path) and _UNDECODABLE.search(path):
            listing.skipped[_UNDECODABLE.sub("?", path)] = "its name is not valid Unicode"
            continue
        if is_source(path):
            listing.files.add(path)
        if is_build_file(path):
            listing.build_files.add(path)
        if is_template(path):
            listing.templates.add(path)
        if not is_ranked(path):
            listing.unranked[_UNDECODABLE.sub("?", unranked_kind(path))] += 1
    return listing


def counted_paths(root: Path, paths: Iterable[str]) -> Iterator[str]:
    """Leave out what lies in build output or behind a link."""

    @cache
    def counts(folder: str) -> bool:
        return not folder or (
            counts(folder_of(folder)) and not is_left_out(root, folder) and not _is_link(root, folder)
        )

    return (path for path in paths if counts(path.rpartition("/")[0]))


def is_source(path: str) -> bool:
    return is_ranked(path) or is_message_bundle(path)


def is_left_out(root: Path, folder: str) -> bool:
    """`target` is output where it stands in a module's top folder; deeper down it is a package."""
    name = folder.rpartition("/")[2]
    if name not in OUTPUT_NAMES:
        return name in NEVER_SOURCE
    return _is_module((root / folder).parent) and not _is_module(root / folder)


def ignored_folders(root: Path, prefix: str) -> set[str]:
    """`ls-files` also lists a folder that merely holds nothing but ignored files, so each is checked."""
    with suppress(GitError):  # `check-ignore` also fails if none is ignored
        paths = _ls_files(root / prefix, "--others", "--ignored", "--directory")
        folders = [f"./{path[:-1]}" for path in paths if path.endswith("/") and path.isprintable()]
        ignored = git_lines(root / prefix, "-c", "core.quotePath=false", "check-ignore", "--stdin", lines=folders)
        return {prefix + path.removeprefix("./") for path in ignored} - {prefix + "."}
    return set()


def _is_link(root: Path, path: str) -> bool:
    """Git goes on listing the files of a tracked folder that has been replaced by a link."""
    return os.path.islink(f"{root}/{path}")


def _is_behind_link(root: Path, path: str) -> bool:
    return relative_inside(root, root / path) != path.rstrip("/")


def _is_module(folder: Path) -> bool:
    return any(os.path.lexists(folder / sign) for sign in _MODULE_SIGNS)


def _files_under(root: Path, prefix: str, listing: Listing) -> Iterator[str]:
    try:
        entries = _ls_files(root / prefix, "--cached", "--others", "--stage")
    except NoRepositoryError:
        entries = []
    except GitError as error:
        entries, listing.problem = [], f"git ls-files: {error}"
    if not entries:  # no git, no repository, or a folder that its repository ignores as a whole
        yield from _walk(root, prefix, [], listing)
        return
    listing.repositories.append(prefix)
    for entry in entries:
        path = entry[stage.end() :] if (stage := _STAGE.match(entry)) else entry
        if not entry.startswith("160000 ") and not path.endswith("/"):
            yield prefix + path
        elif os.path.exists(root / prefix / path / ".git") and not _is_behind_link(root, prefix + path):
            yield from _files_of_nested(root, f"{prefix}{path.rstrip('/')}/", listing)


def _files_of_nested(root: Path, prefix: str, listing: Listing) -> Iterator[str]:
    """A linked worktree of a repository that is listed anyway would show each file twice."""
    with suppress(GitError):
        own, common = ((root / prefix / each).resolve() for each in git_lines(root / prefix, *_GIT_FOLDERS))
        if own != common and (
            (common.name == ".git" and common.is_relative_to(root.resolve())) or common == _common_git_folder(root)
        ):
            listing.skipped[prefix[:-1]] = "another worktree of the same repository"
            return
    yield from _files_under(root, prefix, listing)


def _common_git_folder(root: Path) -> Path:
    return (root / git_lines(root, *_GIT_FOLDERS)[1]).resolve()


def _ls_files(folder: Path, *options: str) -> list[str]:
    return os.fsdecode(git(folder, "ls-files", "-z", "--exclude-standard", *options)).split("\0")[:-1]


def _walk(root: Path, prefix: str, rules: list[tuple[str, "GitIgnoreSpec"]], listing: Listing) -> Iterator[str]:
    from pathspec import GitIgnoreSpec

    try:
        entries = list(os.scandir(root / prefix))
    except OSError as error:
        listing.skipped[_UNDECODABLE.sub("?", prefix or ".")] = f"unreadable: {error.strerror}"
        return
    if (ignore_file := root / prefix / ".gitignore").is_file() and not ignore_file.is_symlink():
        with suppress(OSError, ValueError):
            rules = [(prefix, GitIgnoreSpec.from_lines(decode(ignore_file.read_bytes()).split("\n"))), *rules]
    for entry in entries:
        is_folder = entry.is_dir(follow_symlinks=False)
        path = prefix + entry.name + "/" * is_folder
        verdicts = (spec.check_file(path.removeprefix(base)).include for base, spec in rules)
        if next((verdict for verdict in verdicts if verdict is not None), False):
            continue
        if not is_folder:
            yield path
        elif os.path.lexists(root / path / ".git"):
            yield from _files_of_nested(root, path, listing)
        elif not is_left_out(root, path[:-1]):
            yield from _walk(root, path, rules, listing)

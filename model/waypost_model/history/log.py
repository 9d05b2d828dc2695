"""Reading commits from git."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from waypost_model.git import GitError, git, git_lines, is_partial_clone
from waypost_model.history.messages import describes_merged_work, is_fix, without_merge_line
from waypost_model.languages.file_kinds import RANKED_SUFFIXES, is_ranked

MOST_COMMITS = 100_000
"""Older commits say next to nothing about today's bugs; the limit bounds time and memory."""
LARGEST_MERGE = 50
"""A merge of more files than this joins two lines of development, and is no single piece of work."""
LONGEST_MESSAGE = 2000
LONGEST_SUBJECT = 200

_ISSUE_LINK = re.compile(r"https?://\S+[/=]((?:[A-Z]+-)?\d+)\b")
_TRAILER = re.compile(r"^(?:[\w-]+-(?:by|id)|cc):.*$", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(rb"([0-9a-f]{40,64}) (-?\d*) ([0-9a-f ]*)\n(.*)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    time: int
    parents: tuple[str, ...]
    message: str
    changed: list[str]
    """The source files that it added or changed."""
    modified: list[str]
    """Those of them that it changed in place."""
    renames: list[tuple[str, str]]

    @property
    def subject(self) -> str:
        """The first paragraph that says something, with a link to a tracker cut down to the issue's id."""
        return " ".join(_ISSUE_LINK.sub(r"\1", without_merge_line(self.message).partition("\n\n")[0]).split())[
            :LONGEST_SUBJECT
        ]

    @property
    def is_fix(self) -> bool:
        return is_fix(self.message)


def ancestry(root: Path, tips: Sequence[str], without_roots: bool = False) -> list[str]:
    """The newest commits that lead to any of `tips`, oldest first.

    The roots of a shallow clone seem to add every file, so they are better left out.
    """
    limits = [f"--max-count={MOST_COMMITS}", f"--min-parents={int(without_roots)}"]
    return git_lines(root, "rev-list", *limits, "--stdin", lines=tips)[::-1]


def read_commits(root: Path, ids: Sequence[str]) -> list[Commit]:
    """Read the named commits, with paths relative to `root`.

    A merge whose message says what it is for gets the files that it brought into its first parent.
    """
    commits = _diff_tree(root, ids)
    merges = {c.id: c for c in commits if len(c.parents) == 2 and describes_merged_work(c.message)}
    for merged in _diff_tree(root, [f"{merge.id} {merge.parents[0]}" for merge in merges.values()]) if merges else ():
        if len(merged.changed) <= LARGEST_MERGE:
            merges[merged.id].changed.extend(merged.changed)
            merges[merged.id].modified.extend(merged.modified)
    return commits


def _diff_tree(root: Path, ids: Sequence[str]) -> list[Commit]:
    """Git would take four times as long to match each path with the ranked suffixes, so it lists them all."""
    command = ["diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--raw", "--relative"]
    command += ["--no-ext-diff", "--no-textconv", "--encoding=UTF-8", "--format=%H %ct %P%n%B"]
    try:
        return list(parse_log(git(root, *command, "-M", "-l40", "--", ".", lines=ids)))
    except GitError as error:
        if "unable to read" not in str(error) and not is_partial_clone(root):
            raise
    # Telling an edited file's rename needs its content, which a partial clone lacks; moves do not.
    return list(parse_log(git(root, *command, "-M100%", "--", ".", lines=ids)))


def parse_log(output: bytes) -> Iterator[Commit]:
    """Read `diff-tree -z --raw`: a header, then a status and one or two paths for each file."""
    fields = iter(output.split(b"\0"))
    commit = None
    for field in fields:
        if commit and field.startswith((b":", b"\n:")):
            _record_change(commit, field.rpartition(b" ")[2], fields)
        elif header := _HEADER.fullmatch(field.lstrip(b"\n")):
            if commit:
                yield commit
            message = _TRAILER.sub("", header[4][:LONGEST_MESSAGE].decode(errors="replace")).strip()
            parents = tuple(header[3].decode().split())
            time = int(header[2]) if header[2].isdigit() and len(header[2]) < 12 else 0
            commit = Commit(header[1].decode(), time, parents, message, [], [], [])
    if commit:
        yield commit


def _record_change(commit: Commit, status: bytes, fields: Iterator[bytes]) -> None:
    path = os.fsdecode(next(fields, b""))
    if status.startswith(b"R"):
        old_path, path = path, os.fsdecode(next(fields, b""))
        if old_path.endswith(RANKED_SUFFIXES) and path.endswith(RANKED_SUFFIXES):
            commit.renames.append((old_path, path))
        else:
            status = b"A"
    if is_ranked(path) and status not in (b"D", b"R100"):
        commit.changed.append(path)
        if status == b"M":
            commit.modified.append(path)

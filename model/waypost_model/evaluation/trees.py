"""The files of past commits, read from git's objects and never from the working tree."""

import os
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from waypost_model.errors import InputError
from waypost_model.git import git, git_lines, read_blobs
from waypost_model.report.templates import TEMPLATE_PLACES, is_template, lines_of
from waypost_model.text.decoding import decode

_ABSENT = frozenset({"000000", "120000", "160000"})  # deleted, a symbolic link, a submodule

Changes = dict[str, str | None]
"""By path, the new blob, or None where the file is gone."""


def resolve_commits(root: Path, names: Sequence[str]) -> list[str]:
    answers = git_lines(root, "cat-file", "--batch-check", lines=(f"{name}^{{commit}}" for name in names))
    for name, answer in zip(names, answers, strict=True):
        if answer.split()[1] != "commit":
            raise InputError(f"the commit {name} is not in the repository at {root}")
    return [answer.split()[0] for answer in answers]


def tree_changes(root: Path, commits: Sequence[str]) -> list[Changes]:
    """All the files of the first commit, then what differs from each commit to the next."""
    first: Changes = {}
    for entry in os.fsdecode(git(root, "ls-tree", "-r", "-z", commits[0])).split("\0")[:-1]:
        mode, _, blob = entry.partition("\t")[0].split()
        first[entry.partition("\t")[2]] = None if mode in _ABSENT else blob
    command = ["diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-renames", "--relative"]
    output = git(root, *command, "--format=%H", lines=(f"{new} {old}" for old, new in pairwise(commits)))
    return [first, *_parse_differences(os.fsdecode(output))]


def template_lines_at(root: Path, commit: str) -> frozenset[str]:
    """Read the issue templates that a reporter saw at some commit."""
    listed = os.fsdecode(git(root, "ls-tree", "-r", "-z", commit, "--", *TEMPLATE_PLACES)).split("\0")[:-1]
    entries = (entry.partition("\t") for entry in listed)
    blobs = [about.split()[2] for about, _, path in entries if is_template(path)]
    return lines_of(decode(data) for data in read_blobs(root, blobs) if data) if blobs else frozenset()


def _parse_differences(output: str) -> Iterator[Changes]:
    fields = iter(output.split("\0")[:-1])
    changes: Changes | None = None
    for field in fields:
        if changes is not None and field.lstrip().startswith(":"):
            _, mode, _, blob, _ = field.split()
            changes[next(fields)] = None if mode in _ABSENT else blob
            continue
        if changes is not None:
            yield changes
        changes = {}
    if changes is not None:
        yield changes

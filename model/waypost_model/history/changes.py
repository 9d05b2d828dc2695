"""What differs between a commit and the working tree."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from waypost_model.errors import InputError
from waypost_model.git import GitError, NoRepositoryError, git, git_lines

_COMMIT = re.compile(r"[0-9a-f]{40,64} commit \d+")
_FILTER = re.compile(r"filter\.(.*)\.\w+")


def resolve_revision(root: Path, revision: str) -> str:
    """Return the commit that a user names. The name goes through standard input, where it cannot be an option."""
    try:
        asked = [f"{revision.strip()}^{{commit}}"] * revision.strip().isprintable()
        answer = git_lines(root, "cat-file", "--batch-check", lines=asked)
    except NoRepositoryError as error:
        raise InputError(f"'{revision}' needs a git repository at {root} ({error})") from error
    except GitError:  # such as an upstream that is not set
        answer = []
    if len(answer) != 1 or not _COMMIT.fullmatch(answer[0]):
        raise InputError(f"'{revision[:100]}' is not a commit, branch or tag of the repository at {root}")
    return answer[0].split()[0]


def changed_since(root: Path, commit: str | None, pathspecs: Sequence[str]) -> set[str]:
    """List the files that may differ from a commit, with those that are deleted or untracked. None is no commit."""
    listed = git(
        root, "ls-files", "-z", "--others", "--exclude-standard", *["--cached"] * (not commit), "--", *pathspecs
    )
    if commit:
        command = "diff-index", "-z", "--name-only", "--relative", "--ignore-submodules", "--no-renames", commit
        listed += git(root, *_without_filters(root), *command, "--", *pathspecs)
    return set(os.fsdecode(listed).split("\0")[:-1])


def _without_filters(root: Path) -> list[str]:
    """To compare a file, git would run any filter that the repository's configuration names for it."""
    keys = os.fsdecode(git(root, "config", "-z", "--name-only", "--list")).split("\0")
    names = {found[1] for key in keys if (found := _FILTER.fullmatch(key))}
    if any("=" in name for name in names):
        raise InputError("the repository's configuration has a filter with `=` in its name, which cannot be turned off")
    settings = (f"filter.{name}.{key}" for name in names for key in ("clean=", "process=", "required=false"))
    return [word for setting in settings for word in ("-c", setting)]

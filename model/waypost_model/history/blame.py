"""Who last changed some lines, looking through formatting, moves and the commits that a project says to ignore."""

import os
import re
import tempfile
import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import takewhile
from pathlib import Path

from waypost_model.git import git_lines, git_until, read_blobs
from waypost_model.languages.jvm import without_comments
from waypost_model.text.decoding import decode

IGNORE_REVS_FILE = ".git-blame-ignore-revs"
MOST_ROUNDS = 3

_SECONDS_FOR_LAST_CHECK = 0.3
_ENTRY = re.compile(rb"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)\n((?:.*\n)*?)filename (.*)\n", re.MULTILINE)
_PREVIOUS = re.compile(rb"^previous (\w+) (.*)", re.MULTILINE)
_LAYOUT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')|^\s*import .*|[\s{}]+|\bfinal\b""", re.MULTILINE)


@dataclass
class Blame:
    commits: dict[int, str] = field(default_factory=dict)
    """By line, from 0. A line that is not committed, or whose origin was not found in time, has none."""
    versions: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each commit that changed the file, the names of its objects before and after."""


def ignored_revisions(root: Path, listed: str) -> set[str]:
    """Git gives up on a list with a name that it does not know, as in a shallow clone, so each is looked up first."""
    names = re.findall(r"^\s*([0-9a-fA-F]{7,64})\b", listed, re.MULTILINE)
    answers = map(str.split, git_lines(root, "cat-file", "--batch-check", lines=names) if names else ())
    return {answer[0] for answer in answers if answer[1] == "commit"}


def blame(
    root: Path, tip: str, path: str, text: str, lines: Collection[int], ignored: set[str], deadline: float
) -> dict[int, str]:
    """`lines` are those of `text`, which may differ from the file at `tip`. `deadline` is on the monotonic clock."""
    (data,) = read_blobs(root, [f"{tip}:./{path}"])
    committed = _committed_lines(decode(data or b""), text) if data else {}
    wanted, found = {committed[line] for line in lines if line in committed}, dict[int, str]()
    for _ in range(MOST_ROUNDS):
        if not wanted or time.monotonic() > deadline:
            break
        result = _blame(root, tip, path, wanted, ignored, deadline)
        formatting = _only_formatting(root, result, deadline + _SECONDS_FOR_LAST_CHECK)
        found |= {line: commit for line, commit in result.commits.items() if commit not in formatting | ignored}
        wanted, ignored = (
            {line for line, commit in result.commits.items() if commit in formatting},
            ignored | formatting,
        )
    return {line: found[committed[line]] for line in lines if committed.get(line) in found}


def _committed_lines(committed: str, text: str) -> dict[int, int]:
    """Git could do this with `--contents`, but would run the repository's filters on the text."""
    old, new = committed.removesuffix("\n").split("\n"), text.removesuffix("\n").split("\n")
    blocks = [(0, 0, len(old))] if old == new else SequenceMatcher(None, old, new).get_matching_blocks()
    return {in_new + step: in_old + step for in_old, in_new, size in blocks for step in range(size)}


def _blame(root: Path, tip: str, path: str, lines: Collection[int], ignored: Iterable[str], deadline: float) -> Blame:
    with tempfile.TemporaryDirectory() as folder:
        (ignore_file := Path(folder, "ignored")).write_text("".join(f"{commit}\n" for commit in ignored))
        options = [
            "--incremental",
            "-w",
            "-M",
            "-C",
            "--no-textconv",
            "--no-ignore-revs-file",
            f"--ignore-revs-file={ignore_file}",
        ]
        ranges = [f"-L{first + 1},{last + 1}" for first, last in _runs(sorted(lines))]
        output = git_until(deadline, root, "-c", "core.quotePath=false", "blame", *options, *ranges, tip, "--", path)
    result = Blame()
    for commit, first, count, about, name in _ENTRY.findall(output):
        result.commits |= dict.fromkeys(range(int(first) - 1, int(first) + int(count) - 1), commit.decode())
        if previous := _PREVIOUS.search(about):
            result.versions[commit.decode()] = (
                os.fsdecode(b":".join(previous.groups())),
                os.fsdecode(commit + b":" + name),
            )
    return result


def _only_formatting(root: Path, result: Blame, deadline: float) -> set[str]:
    """`-w` does not see that lines were only wrapped anew, or given braces."""
    blobs = read_blobs(root, [name for pair in result.versions.values() for name in pair]) if result.versions else []
    changes = zip(result.versions, blobs[::2], blobs[1::2], strict=True)
    in_time = takewhile(lambda _: time.monotonic() < deadline, changes)
    return {commit for commit, old, new in in_time if old and new and _without_layout(old) == _without_layout(new)}


def _without_layout(data: bytes) -> str:
    return "".join(filter(None, _LAYOUT.split(without_comments(decode(data)))))


def _runs(lines: Sequence[int]) -> list[tuple[int, int]]:
    present = set(lines)
    return list(
        zip((n for n in lines if n - 1 not in present), (n for n in lines if n + 1 not in present), strict=True)
    )

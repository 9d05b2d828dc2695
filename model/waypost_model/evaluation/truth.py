"""What a fix really changed."""

import os
import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from waypost_model.arrays import Ints
from waypost_model.evaluation.cases import Case
from waypost_model.git import GitError, git
from waypost_model.index.segment import identities
from waypost_model.languages import CODE_PATHSPECS
from waypost_model.localize.corpus import Corpus

Hunk = tuple[float, float]
"""The first and last old line, from 0; an insertion lies halfway between two lines."""

_MARK = re.compile(rb"^--- a/(.*?)\t?\n\+\+\+ |^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)


def fixed_rows(case: Case, corpus: Corpus) -> Ints:
    return np.flatnonzero(np.isin(corpus.files.owners, identities(case.files)) & corpus.files.live)


def changed_lines(root: Path, case: Case) -> dict[str, list[Hunk]]:
    """Empty where the case names no fix, or the clone lacks it."""
    changes: dict[str, list[Hunk]] = {}
    options = ["-p", "-U0", "-w", "--relative", "--no-ext-diff", "--no-textconv", "--diff-filter=M"]
    with suppress(GitError):
        command = ["-c", "core.quotePath=false", "diff-tree", *options, case.before, case.fix or case.before]
        hunks: list[Hunk] = []
        for path, start, count in _MARK.findall(git(root, *command, "--", *CODE_PATHSPECS)):
            if path:
                hunks = changes.setdefault(os.fsdecode(path), [])
            elif count == b"0":
                hunks.append((int(start) - 0.5, int(start) - 0.5))
            else:
                hunks.append((int(start) - 1, int(start) + int(count or 1) - 2))
    return changes


def is_changed(hunks: list[Hunk], first: float, last: float) -> bool:
    return any(start <= last and first <= end for start, end in hunks)

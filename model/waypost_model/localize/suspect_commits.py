"""The commits most likely to have brought a bug in: by the lines that they last changed, their age and message."""

import time
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from waypost_model.git import GitError
from waypost_model.history.blame import blame
from waypost_model.history.commits import Commits
from waypost_model.languages.paths import file_name
from waypost_model.localize.locate.line_chances import line_chances
from waypost_model.localize.pipeline import Suspect
from waypost_model.localize.retrieve.context import QueryContext

MOST_COMMITS = 5
FILES_BLAMED, FILES_CONSIDERED, METHODS_PER_FILE, COMMITS_PER_FILE = 3, 10, 5, 20
LEAST_SHARE_TO_BLAME = 0.15
"""A file is blamed only if it has this share of the best one's chance."""
BLAME_SECONDS = 1.3
SIMILAR_MESSAGE, RECENT_DAYS = 0.25, 30

WEIGHTS_FILE = Path(__file__).parents[1] / "weights" / "commits.json"

_LEAST_MASS = 0.01


@dataclass
class Evidence:
    row: int
    """In the index of commits."""
    lines: dict[str, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))
    """By path, the chance of each suspicious line that it was the last to change."""
    files: dict[str, float] = field(default_factory=dict)
    """The chance of each suspect that it changed."""


@dataclass(frozen=True, slots=True)
class SuspectCommit:
    commit: str
    subject: str
    reasons: list[str]


@dataclass(frozen=True)
class Repository:
    """Where the suspects' history is."""

    root: Path
    tip: str
    read: Callable[[str], str]
    ignored: set[str]
    prefixes: Sequence[str] = ()
    """The paths of the repositories inside it."""


@cache
def weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])


def suspect_commits(
    context: QueryContext, suspects: Sequence[Suspect], repository: Repository, only: Collection[str] | None = None
) -> list[SuspectCommit]:
    """With `only`, no other commit is named. A first commit comes last, since it imports all that was older."""
    commits, found = context.corpus.commits, gather_evidence(context, suspects, repository)
    found = [each for each in found if only is None or commits.owner(each.row) in only]
    scored = [(sum(weights()[name] * value for name, value in signals(context, each).items()), each) for each in found]
    is_import = ~context.corpus.history.commit_paths.has_parent
    scored.sort(key=lambda pair: (is_import[pair[1].row], -round(pair[0], 6), commits.owner(pair[1].row)))
    return [
        SuspectCommit(
            commits.owner(each.row),
            commits.text(Commits.subject, each.row),
            _reasons(context, each),
        )
        for _, each in scored[:MOST_COMMITS]
    ]


def gather_evidence(context: QueryContext, suspects: Sequence[Suspect], repository: Repository) -> list[Evidence]:
    """Blame finds who wrote what is there. A file's latest commits count too, since one may have taken a line away."""
    corpus, deadline, found = context.corpus, time.monotonic() + BLAME_SECONDS, dict[int, Evidence]()
    blamed = [s for s in suspects[:FILES_BLAMED] if s.probability >= LEAST_SHARE_TO_BLAME * suspects[0].probability]
    with ThreadPoolExecutor(FILES_BLAMED) as threads:
        for suspect, lines in zip(
            blamed, threads.map(lambda each: _blamed(each, repository, deadline), blamed), strict=True
        ):
            for commit, chances in lines.items():
                for row in corpus.commits.rows_owned_by(commit).tolist():
                    found.setdefault(row, Evidence(row)).lines[suspect.path] = chances
    for suspect in suspects[:FILES_CONSIDERED]:
        own = corpus.history.commits_by_file[int(corpus.files.rows_owned_by(suspect.path)[0])].tolist()
        for row in {*own[-COMMITS_PER_FILE:], *found.keys() & own}:
            found.setdefault(row, Evidence(row)).files[suspect.path] = suspect.probability
    formatting = {
        row for row, each in found.items() if not each.lines and corpus.commits.owner(row) in repository.ignored
    }
    return [each for row, each in found.items() if row not in formatting]


def signals(context: QueryContext, evidence: Evidence) -> dict[str, float]:
    history, row = context.corpus.history, evidence.row
    return {
        "lines": float(np.log(_LEAST_MASS + sum(sum(chances.values()) for chances in evidence.lines.values()))),
        "files": float(np.log(_LEAST_MASS + sum(evidence.files.values()))),
        "age": float(np.log1p(history.age[row])),
        "message": float(min(context.commits.similarity[row], 1)),
    }


def _blamed(suspect: Suspect, repository: Repository, deadline: float) -> dict[str, dict[int, float]]:
    text, prefix = (
        repository.read(suspect.path),
        max(("", *(p for p in repository.prefixes if suspect.path.startswith(p))), key=len),
    )
    lines, by_commit = text.split("\n"), defaultdict[str, dict[int, float]](dict)
    chances = {
        line: chance for line, chance in line_chances(suspect, lines).items() if any(map(str.isalnum, lines[line]))
    }
    tip, path = "HEAD" if prefix else repository.tip, suspect.path.removeprefix(prefix)
    with suppress(GitError):  # as in a partial clone; the file's latest commits are still evidence
        blamed = blame(repository.root / prefix, tip, path, text, chances, repository.ignored, deadline)
        for line, commit in blamed.items():
            by_commit[commit][line] = chances[line]
    return by_commit


def _reasons(context: QueryContext, evidence: Evidence) -> list[str]:
    reasons = []
    for path, chances in evidence.lines.items():
        others = f" and {len(chances) - 1} more suspicious line{'s' * (len(chances) > 2)}" * (len(chances) > 1)
        reasons.append(f"last changed {file_name(path)}:{max(chances, key=chances.__getitem__) + 1}{others}")
    if names := [file_name(path) for path in evidence.files if path not in evidence.lines][:3]:
        reasons.append(f"changed {', '.join(names)}")
    if context.commits.similarity[evidence.row] >= SIMILAR_MESSAGE:
        reasons.append("its message resembles the report")
    if context.corpus.history.age[evidence.row] < RECENT_DAYS:
        reasons.append(f"is from the history's last {RECENT_DAYS} days")
    return reasons

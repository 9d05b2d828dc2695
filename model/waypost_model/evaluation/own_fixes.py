"""A repository's own fixes as cases: where the report is unknown, the commit message stands in for it."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from waypost_model.evaluation.cases import Case
from waypost_model.history.log import Commit, ancestry, read_commits
from waypost_model.history.messages import issue_ids
from waypost_model.languages.file_kinds import is_test
from waypost_model.parallel import chunks
from waypost_model.text.terms import terms

MOST_FILES = 8
FEWEST_TERMS = 4


def own_fixes(root: Path, count: int, past_reports: Mapping[str, str]) -> list[Case]:
    """The newest `count` focused fixes with a telling message, oldest first."""
    cases: list[Case] = []
    for ids in chunks(ancestry(root, ["HEAD"])[::-1], 1000):
        cases += [_case(commit, past_reports) for commit in read_commits(root, ids) if _is_usable(commit)]
        if len(cases) >= count:
            break
    return sorted(cases[:count], key=lambda case: case.time, reverse=True)[::-1]


def _is_usable(commit: Commit) -> bool:
    focused = len(commit.changed) <= MOST_FILES and not all(map(is_test, commit.modified))
    return commit.is_fix and len(commit.parents) == 1 and focused and len(terms(commit.message)) >= FEWEST_TERMS


def _case(commit: Commit, past_reports: Mapping[str, str]) -> Case:
    reports = (past_reports[id_] for id_ in issue_ids(commit.message) if terms(past_reports.get(id_, "")).size)
    summary, _, description = next(reports, commit.message).partition("\n")
    return Case(
        id=commit.id[:10],
        reported=datetime.fromtimestamp(commit.time, UTC),
        summary=summary,
        description=description,
        before=commit.parents[0],
        fix=commit.id,
        files=tuple(commit.modified),
    )

"""Past fixes whose message resembles the report."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import best
from waypost_model.history.commits import Commits
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.retrieve.context import QueryContext

MOST_FIXES = 3
MOST_FILES = 20
SIMILAR_ENOUGH = 0.45


@dataclass(frozen=True, slots=True)
class PastFix:
    commit: str
    time: int
    subject: str
    files: list[str]
    """Those that still exist, by their present paths."""


def similar_fixes(context: QueryContext) -> list[PastFix]:
    commits, closeness = context.corpus.commits, context.commits.weighted_similarity
    rows = np.flatnonzero(closeness >= SIMILAR_ENOUGH)
    rows = rows[best(closeness[rows] * commits.column(Commits.is_fix)[rows], 3 * MOST_FIXES, commits.owners[rows])]
    fixes = (past_fix(context.corpus, row) for row in rows.tolist())
    distinct = {fix.subject: fix for fix in fixes if fix.files}  # a fix may be merged twice
    return list(distinct.values())[:MOST_FIXES]


def past_fix(corpus: Corpus, row: int) -> PastFix:
    commits, (_, files) = corpus.commits, corpus.history.files_of(np.array([row]))
    paths = sorted({corpus.files.owner(file) for file in files[:MOST_FILES].tolist()})
    return PastFix(
        commits.owner(row), int(commits.column(Commits.time)[row]), commits.text(Commits.subject, row), paths
    )

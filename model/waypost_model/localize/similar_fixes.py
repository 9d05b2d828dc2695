"""Past fixes whose message resembles the report."""

from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import best
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.inquiry import Inquiry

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


def similar_fixes(inquiry: Inquiry) -> list[PastFix]:
    commits, closeness = inquiry.corpus.commits, inquiry.commit_closeness
    rows = np.flatnonzero(closeness >= SIMILAR_ENOUGH)
    rows = rows[best(closeness[rows] * commits.column("is_fix")[rows], 3 * MOST_FIXES, commits.owners[rows])]
    fixes = (past_fix(inquiry.corpus, row) for row in rows.tolist())
    distinct = {fix.subject: fix for fix in fixes if fix.files}  # a fix may be merged twice
    return list(distinct.values())[:MOST_FIXES]


def past_fix(corpus: Corpus, row: int) -> PastFix:
    commits, (_, files) = corpus.commits, corpus.past.files_of(np.array([row]))
    paths = sorted({corpus.files.owner(file) for file in files[:MOST_FILES].tolist()})
    return PastFix(commits.owner(row), int(commits.column("time")[row]), commits.text("subject", row), paths)

"""Earlier commits that resemble the report, and how lately and how often a file changes."""

from functools import lru_cache

import numpy as np

from waypost_model.arrays import Floats, best, max_by, sum_by, sums_of_equal
from waypost_model.index.scoring import rarity
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals

SIMILAR_COMMITS = 150


def signals(inquiry: Inquiry) -> Signals:
    corpus, likeness = inquiry.corpus, inquiry.commit_likeness
    past, size = corpus.past, corpus.files.size
    commits = best(inquiry.commit_closeness, SIMILAR_COMMITS, corpus.commits.owners)
    which, files = past.files_of(commits)
    alike, focus, age = likeness[commits][which], past.focus[commits][which], past.age[commits][which]
    return {
        "similar_commit": max_by(files, alike * focus**0.5, size),
        "similar_commits": sum_by(files, alike**2 * focus / (1 + which / 20), size),
        "similar_commits_this_year": sum_by(files, alike**2 * focus / (1 + age / 180), size),
        "similar_commits_this_month": sum_by(files, alike**2 * focus / (1 + age / 10), size),
        "similar_commits_in_folder": corpus.by("folder").spread_best(sum_by(files, alike**2 * focus, size)),
        "commit_words": _words_of_past_commits(inquiry),
        **activity(corpus),
    }


@lru_cache(maxsize=1)
def activity(corpus: Corpus) -> Signals:
    past, is_fix = corpus.past, corpus.commits.column("is_fix")
    focus, age = past.focus, past.age
    commits, files = past.touches
    return {
        "changed_this_month": past.credit(focus * np.exp(-age / 30)),
        "changes": past.credit(focus),
        "fix_recency": past.best_credit(is_fix / (1 + age / 30)),
        "fixes_this_year": past.credit(is_fix * focus**2 * np.exp(-age / 365)),
        "fixes": past.credit(is_fix * focus**2),
        "file_age": max_by(files, age[commits] / 365, corpus.files.size),
    }


def _words_of_past_commits(inquiry: Inquiry) -> Floats:
    """All of a file's commit messages as one text: the words that people use for it."""
    touches, files = inquiry.touches_by_term, inquiry.corpus.files
    cells, times = sums_of_equal(touches.term * files.size + touches.file, touches.focus / (1 + touches.age / 730))
    terms, rows = np.divmod(cells, files.size)
    weights = rarity(np.bincount(terms, minlength=len(inquiry.term_weights)), files.count) * inquiry.term_weights
    changes: Floats = activity(inquiry.corpus)["changes"].take(rows)
    return sum_by(rows, weights.take(terms) * times / (times + 0.5 + 0.05 * changes), files.size)

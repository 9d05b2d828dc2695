"""Earlier commits that resemble the report, and how lately and how often a file changes."""

from functools import lru_cache

import numpy as np

from waypost_model.arrays import Floats, best, max_by, sum_by
from waypost_model.index.scoring import rarity
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals

SIMILAR_COMMITS = 150


def signals(inquiry: Inquiry) -> Signals:
    corpus, likeness = inquiry.corpus, inquiry.commit_likeness
    past, size = corpus.past, corpus.files.size
    commits = best(likeness * past.focus**0.3, SIMILAR_COMMITS, corpus.commits.owners)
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
    past, terms, size = inquiry.corpus.past, inquiry.query.terms, inquiry.corpus.files.size
    keys, commits, files = inquiry.touches_by_term
    cells, which = np.unique(keys * size + files, return_inverse=True)
    times = sum_by(which, past.focus[commits] / (1 + past.age[commits] / 730), len(cells))
    keys, files = np.divmod(cells, size)
    idf = rarity(np.bincount(keys, minlength=len(terms.keys)), inquiry.corpus.files.count)
    changes: Floats = activity(inquiry.corpus)["changes"][files]
    weight = idf[keys] * times / (times + 0.5 + 0.05 * changes)
    return sum_by(files, weight * inquiry.term_weights[keys], size)

"""Earlier commits that resemble the report, and how lately and how often a file changes."""

from functools import lru_cache

import numpy as np

from waypost_model.arrays import Floats, best, max_by, sum_by, sums_of_equal
from waypost_model.history.commits import Commits
from waypost_model.index.bm25 import idf
from waypost_model.index.files import Files
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals import Signals

SIMILAR_COMMITS = 150


def signals(context: QueryContext) -> Signals:
    corpus, similarity = context.corpus, context.commits.similarity
    history, size = corpus.history, corpus.files.size
    commits = best(context.commits.weighted_similarity, SIMILAR_COMMITS, corpus.commits.owners)
    which, files = history.files_of(commits)
    alike, size_weight, age = (
        similarity[commits][which],
        history.commit_size_weight[commits][which],
        history.age[commits][which],
    )
    return {
        "similar_commit": max_by(files, alike * size_weight**0.5, size),
        "similar_commits": sum_by(files, alike**2 * size_weight / (1 + which / 20), size),
        "similar_commits_this_year": sum_by(files, alike**2 * size_weight / (1 + age / 180), size),
        "similar_commits_this_month": sum_by(files, alike**2 * size_weight / (1 + age / 10), size),
        "similar_commits_in_folder": corpus.by(Files.folder).max_in_group(sum_by(files, alike**2 * size_weight, size)),
        "commit_words": _words_of_past_commits(context),
        **activity(corpus),
    }


@lru_cache(maxsize=1)
def activity(corpus: Corpus) -> Signals:
    history, is_fix = corpus.history, corpus.commits.column(Commits.is_fix)
    size_weight, age = history.commit_size_weight, history.age
    commits, files = history.changes
    return {
        "changed_this_month": history.sum_by_file(size_weight * np.exp(-age / 30)),
        "changes": history.sum_by_file(size_weight),
        "fix_recency": history.max_by_file(is_fix / (1 + age / 30)),
        "fixes_this_year": history.sum_by_file(is_fix * size_weight**2 * np.exp(-age / 365)),
        "fixes": history.sum_by_file(is_fix * size_weight**2),
        "file_age": max_by(files, age[commits] / 365, corpus.files.size),
    }


def _words_of_past_commits(context: QueryContext) -> Floats:
    """All of a file's commit messages as one text: the words that people use for it."""
    changes, files = context.commits.changes, context.corpus.files
    cells, times = sums_of_equal(
        changes.term * files.size + changes.file, changes.commit_size_weight / (1 + changes.age / 730)
    )
    terms, rows = np.divmod(cells, files.size)
    weights = idf(np.bincount(terms, minlength=len(context.terms.weights)), files.count) * context.terms.weights
    all_changes: Floats = activity(context.corpus)["changes"].take(rows)
    return sum_by(rows, weights.take(terms) * times / (times + 0.5 + 0.05 * all_changes), files.size)

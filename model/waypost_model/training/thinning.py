"""A past bug as it would look with less to go on.

The benchmark's projects are all large and old, and their reports are written out. A ranker that has seen nothing
else is erratic in a small workspace, in a shallow clone, and on a few words or a bare stack trace.
"""

from dataclasses import replace

import numpy as np

from waypost_model.arrays import best
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import fixed_rows
from waypost_model.index.snapshot import Index
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.inquiry import Inquiry
from waypost_model.text.report import Report

FEWEST_FILES = 5


def thinned(case: Case, corpus: Corpus) -> Inquiry:
    generator = np.random.default_rng(case.seed)
    smaller = replace(
        corpus, files=_fewer_files(case, corpus, generator), commits=_fewer_commits(corpus.commits, generator)
    )
    return Inquiry(smaller, _shorter(case.report, generator))


def _fewer_files(case: Case, corpus: Corpus, generator: np.random.Generator) -> Index:
    """The fixed files, with others that are mostly their neighbours."""
    files, fixed = corpus.files, fixed_rows(case, corpus)
    neighbours = np.isin(files.column("folder"), files.column("folder")[fixed])
    preference = generator.random(files.size) ** np.where(neighbours, 1 / 30, 1) * files.live
    kept = np.zeros(files.size, bool)
    kept[fixed] = kept[best(preference, _any_size(FEWEST_FILES, files.count, generator), files.owners)] = True
    return files.only(kept)


def _fewer_commits(commits: Index, generator: np.random.Generator) -> Index:
    kept = np.zeros(commits.size, bool)
    if generator.random() < 0.6:
        kept[best(commits.column("time") * commits.live, _any_size(1, commits.count, generator), commits.owners)] = True
    return commits.only(kept)


def _shorter(report: Report, generator: np.random.Generator) -> Report:
    chance = generator.random()
    if report.traces and chance < 0.8:
        thrown = (word for word in report.description.split() if word.rstrip(":").endswith(("Exception", "Error")))
        return Report(next(thrown, ""), "", report.traces, ())
    if chance < 0.3:
        words = generator.permutation(report.summary.split())[: generator.integers(1, 5)]
        return Report(" ".join(words), "", (), ())
    return report


def _any_size(least: int, most: int, generator: np.random.Generator) -> int:
    """As likely of one order of magnitude as of another."""
    return int(least * (max(most, least) / least) ** generator.random())

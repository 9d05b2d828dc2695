"""A past bug as it would look with less to go on.

The benchmark's projects are all large and old, and their reports are written out. A ranker that has seen nothing
else is erratic in a small workspace, in a shallow clone, and on a few words or a bare stack trace.
"""

from dataclasses import replace

import numpy as np

from waypost_model.arrays import Ints, best
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import fixed_rows
from waypost_model.history.commits import Commits
from waypost_model.index.files import Files
from waypost_model.index.index import Index
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.retrieve.context import QueryContext, retrieve
from waypost_model.report.report import Report

FEWEST_FILES = 3


def reduced(case: Case, corpus: Corpus) -> QueryContext:
    """The files that the report points at stay beside the fixed ones, or any that it points at would be right."""
    generator, whole = np.random.default_rng(case.seed), retrieve(corpus, build_query(case.report))
    rivals = [call.file for call in whole.frames if call.file_depth < 4] + whole.names.types.hits.row[:4].tolist()
    kept = np.union1d(fixed_rows(case, corpus), np.array(rivals, np.int64))
    return retrieve(smaller(corpus, kept, generator), build_query(_shorter(case.report, generator)))


def smaller(corpus: Corpus, kept: Ints, generator: np.random.Generator) -> Corpus:
    files, commits = _fewer_files(corpus.files, kept, generator), _fewer_commits(corpus.commits, generator)
    return replace(corpus, files=files, commits=commits)


def _fewer_files(files: Index, needed: Ints, generator: np.random.Generator) -> Index:
    """The needed files, with others that are mostly their neighbours."""
    neighbours = np.isin(files.column(Files.folder), files.column(Files.folder)[needed])
    preference = generator.random(files.size) ** np.where(neighbours, 1 / 30, 1) * files.live
    kept = np.zeros(files.size, bool)
    kept[needed] = kept[best(preference, _any_size(FEWEST_FILES, files.count, generator), files.owners)] = True
    return files.only(kept)


def _fewer_commits(commits: Index, generator: np.random.Generator) -> Index:
    kept = np.zeros(commits.size, bool)
    if generator.random() < 0.6:
        kept[
            best(commits.column(Commits.time) * commits.live, _any_size(1, commits.count, generator), commits.owners)
        ] = True
    return commits.only(kept)


def _shorter(report: Report, generator: np.random.Generator) -> Report:
    chance = generator.random()
    if report.traces and chance < 0.8:
        return report.only_failures()
    if chance < 0.3:
        words = generator.permutation(report.summary.split())[: generator.integers(1, 5)]
        return Report(" ".join(words))
    return report


def _any_size(least: int, most: int, generator: np.random.Generator) -> int:
    """As likely of one order of magnitude as of another."""
    return int(least * (max(most, least) / least) ** generator.random())

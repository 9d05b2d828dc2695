"""Showing each past bug the code and the history of its own time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from waypost_model.arrays import Mask, find
from waypost_model.evaluation.archive import extend_archive, moments
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.trees import Changes, resolve_commits, tree_changes
from waypost_model.git import git_lines
from waypost_model.history.commits import Commits, commit_store, updated_commits
from waypost_model.history.file_history import CommitPaths
from waypost_model.history.log import ancestry
from waypost_model.index.files import FILES
from waypost_model.index.index import Index
from waypost_model.index.messages import MESSAGES
from waypost_model.index.store import IndexState, Store
from waypost_model.localize.corpus import Corpus
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress, silent

CASES_PER_JOB = 100

Result = TypeVar("Result")


@dataclass(frozen=True)
class _Job:
    cases: Sequence[Case]
    commits: Sequence[str]
    steps: list[Changes]


@dataclass(frozen=True)
class Replay:
    root: Path
    cache: Path
    past_reports: Mapping[str, str] = field(default_factory=dict)
    progress: Progress = silent

    def run(self, cases: Sequence[Case], examine: Callable[[Case, Corpus], Result]) -> list[Result]:
        """Call `examine` for each case, in worker processes; the results are in the cases' order."""
        befores = resolve_commits(self.root, [case.before for case in cases])
        history = self._store_history(befores)
        # In commit order, neighbouring cases share nearly all their files.
        times = self._commit_times(befores)
        order = sorted(range(len(cases)), key=lambda place: times[befores[place]])
        jobs = []
        for places in chunks(order, CASES_PER_JOB):
            commits = [befores[place] for place in places]
            jobs.append(_Job([cases[place] for place in places], commits, tree_changes(self.root, commits)))
            self.progress("Listing past files", len(jobs) * CASES_PER_JOB, len(cases))
        versions = {(path, blob) for job in jobs for step in job.steps for path, blob in step.items() if blob}
        for spec in (FILES, MESSAGES):
            extend_archive(Store(self.cache / spec.name, spec.schema), spec, self.root, versions, self.progress)

        results: list[Result] = []
        for batch in in_workers(partial(_examine_all, self.cache, history, examine), jobs):
            results += batch
            self.progress("Replaying bugs", len(results), len(cases))
        return [results[place] for place in np.argsort(order)]

    def _store_history(self, tips: list[str]) -> Store:
        store = commit_store(self.cache / "commits", self.past_reports)
        known = store.load().index
        ids = {"": ancestry(self.root, tips)}
        store.save(IndexState(updated_commits(known, self.root, ids, self.past_reports, self.progress)))
        return store

    def _commit_times(self, commits: list[str]) -> dict[str, int]:
        lines = git_lines(self.root, "rev-list", "--no-walk", "--timestamp", "--stdin", lines=commits)
        return {commit: int(time) for time, commit in map(str.split, lines)}


def _examine_all(cache: Path, history: Store, examine: Callable[[Case, Corpus], Result], job: _Job) -> list[Result]:
    commits = history.load().index
    commit_paths = CommitPaths(commits)
    files, messages = (
        moments(Store(cache / spec.name, spec.schema).load().index, spec, job.steps) for spec in (FILES, MESSAGES)
    )
    return [
        examine(case, Corpus(next(files), next(messages), commits.only(known), commit_paths))
        for case, known in zip(job.cases, _known_commits(commits, job), strict=True)
    ]


def _known_commits(commits: Index, job: _Job) -> Iterator[Mask]:
    """For each case, the ancestors of `before` that were committed before the report."""
    parents = commits.segments[0].list_column(Commits.parents)
    by_id = np.argsort(commits.owners)
    places = find(commits.owners[by_id], parents.values)
    edges = (parents.owners[places >= 0], by_id[places[places >= 0]])
    graph = csr_array((np.ones(len(edges[0])), edges), shape=(commits.size, commits.size))
    for case, before in zip(job.cases, job.commits, strict=True):
        known = np.zeros(commits.size, bool)
        for row in commits.rows_owned_by(before):
            known[breadth_first_order(graph, row, return_predecessors=False)] = True
        yield known & (commits.column(Commits.time) < case.time)

"""The index of commits, brought up to date by commit id: a rebase costs only its new commits."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array, Ints, Ragged, bounds_of
from waypost_model.history.log import Commit, read_commits
from waypost_model.history.messages import is_fix, issue_ids, without_merge_line
from waypost_model.history.tracker import gist
from waypost_model.index.index import Index
from waypost_model.index.postings import Postings
from waypost_model.index.schema import Field, ListColumn, NumberColumn, Schema, TextColumn
from waypost_model.index.segment import Segment, identities, identity, text_lists
from waypost_model.index.store import Store
from waypost_model.languages.paths import file_stem
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress
from waypost_model.text import terms as t
from waypost_model.text.urls import without_links

COMMITS_PER_JOB = 2000


class Commits(Schema):
    MESSAGE = Field()
    """The terms of its message, and of the past reports that the message names."""
    MESSAGE_PAIRS = Field()

    time = NumberColumn()
    is_fix = NumberColumn()
    length = NumberColumn()
    reports = NumberColumn()
    """How many past reports it names."""

    parents = ListColumn(np.int64)
    paths = ListColumn(np.int64)
    """The identities of the source files that it added or changed."""
    names = ListColumn(np.uint32)
    """The keys of those files' names."""
    renames = ListColumn(np.int64)
    """The identities of old and new paths, alternating."""
    subject = TextColumn()


def commit_store(folder: Path, past_reports: Mapping[str, str]) -> Store:
    """Commits are indexed with the reports that they name, so other reports make another version of the cache."""
    return Store(folder, Commits, str(identity(repr(sorted(past_reports.items())))))


def updated_commits(
    known: Index,
    root: Path,
    ids: Mapping[str, Sequence[str]],
    past_reports: Mapping[str, str],
    progress: Progress,
) -> Index:
    """An index of exactly these commits, in one segment; `known` itself if nothing changed.

    `ids` are listed by repository: "" for the root's own, and a path prefix for each one inside it.
    """
    kept, jobs = np.zeros(known.size, bool), []
    for prefix, commits in ids.items():
        wanted = identities(commits)
        new = [commits[place] for place in np.flatnonzero(~np.isin(wanted, known.owners)).tolist()]
        kept |= np.isin(known.owners, wanted)
        jobs += [(prefix, batch) for batch in chunks(new, COMMITS_PER_JOB)]
    if not jobs and kept.all():
        return known
    segments, total = [], sum(len(batch) for _, batch in jobs)
    for segment in in_workers(partial(_segment, root, past_reports), jobs):
        segments.append(segment)
        progress("Reading history", sum(map(len, segments)), total)
    added = Index.of(segments)
    return Index(known.segments + added.segments, np.concatenate([kept, added.live])).compacted()


def _segment(root: Path, past_reports: Mapping[str, str], job: tuple[str, Sequence[str]]) -> Segment:
    prefix, ids = job
    commits = read_commits(root / prefix, ids)
    reports = [_reports_named(commit, past_reports) for commit in commits]
    tokens = t.Tokens("\n".join(map(_one_line, commits, reports)))
    terms, compounds = tokens.by_line(t.Token.TERM), tokens.by_line(t.Token.COMPOUND)
    pairs, pair_rows = t.pairs_within(terms)
    keys = t.joined([Commits.MESSAGE(terms.values), Commits.MESSAGE(compounds.values), Commits.MESSAGE_PAIRS(pairs)])
    postings = Postings.of(keys, np.concatenate([terms.owners, compounds.owners, pair_rows]))
    numbers: dict[NumberColumn, Sequence[int] | Ints] = {
        Commits.time: [commit.time for commit in commits],
        Commits.is_fix: [
            is_fix(commit.message, names_report=bool(named)) for commit, named in zip(commits, reports, strict=True)
        ],
        Commits.length: terms.sizes,
        Commits.reports: [len(named) for named in reports],
    }
    lists = {
        Commits.parents: _listed(identities, [commit.parents for commit in commits]),
        Commits.paths: _listed(identities, [[prefix + path for path in commit.changed] for commit in commits]),
        Commits.names: _listed(t.keys, [list(map(file_stem, commit.changed)) for commit in commits]),
        Commits.renames: _listed(identities, [[prefix + path for pair in c.renames for path in pair] for c in commits]),
        Commits.subject: text_lists([commit.subject for commit in commits]),
    }
    return Segment.of_columns(Commits, [commit.id for commit in commits], postings, numbers, lists)


def _reports_named(commit: Commit, past_reports: Mapping[str, str]) -> list[str]:
    named = issue_ids(commit.message) if past_reports else []
    return [gist(past_reports[id_]) for id_ in named if id_ in past_reports]


def _one_line(commit: Commit, reports: list[str]) -> str:
    """All commits are split into terms at once, as the lines of one text."""
    return (
        " ".join([without_links(without_merge_line(commit.message)), *reports]).replace("\n", " ")
        if commit.changed
        else ""
    )


def _listed(numbered: Callable[[list[str]], Array], lists: Sequence[Sequence[str]]) -> Ragged:
    return Ragged(numbered([name for names in lists for name in names]), bounds_of([len(names) for names in lists]))

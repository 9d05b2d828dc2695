"""The index of commits, brought up to date by commit id: a rebase costs only its new commits."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from waypost_model.arrays import as_array
from waypost_model.history.log import Commit, read_commits
from waypost_model.history.tracker import gist
from waypost_model.index.scoring import Field
from waypost_model.index.segment import Row, Segment, identities, identity
from waypost_model.index.snapshot import Index
from waypost_model.java.paths import file_stem
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress
from waypost_model.text import terms as t
from waypost_model.text.markup import without_links

MESSAGE = Field("message")
MESSAGE_PAIRS = Field("message pairs")
COMMITS_PER_JOB = 2000

_ISSUE_ID = re.compile(r"\b[A-Z][A-Z0-9]+-\d+\b|(?<=#)\d+\b|(?<![\w.-])\d{3,}\b")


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


def edition_for(past_reports: Mapping[str, str]) -> str:
    """Commits are indexed with the reports that they name, so other reports need another cache."""
    return str(identity(repr(sorted(past_reports.items()))))


def issue_ids(message: str) -> list[str]:
    """What may be a tracker's id in a commit message: `AMQ-7121`, `#12`, `55996`."""
    return list(dict.fromkeys(_ISSUE_ID.findall(message)))


def _segment(root: Path, past_reports: Mapping[str, str], job: tuple[str, Sequence[str]]) -> Segment:
    prefix, ids = job
    return Segment.of([_row(commit, prefix, past_reports) for commit in read_commits(root / prefix, ids)])


def _row(commit: Commit, prefix: str, past_reports: Mapping[str, str]) -> Row:
    named = issue_ids(commit.message) if past_reports else []
    reports = [gist(past_reports[id_]) for id_ in named if id_ in past_reports]
    text = "\n".join([without_links(commit.message), *reports]) if commit.changed else ""
    terms = t.terms(text)
    keys = [MESSAGE(terms), MESSAGE(t.compounds(t.words(text))), MESSAGE_PAIRS(t.pairs(terms))]
    numbers = {"time": commit.time, "is_fix": commit.is_fix or bool(reports), "length": len(terms)}
    lists = {
        "parents": identities(commit.parents),
        "paths": identities([prefix + path for path in commit.changed]),
        "names": t.keys(map(file_stem, commit.changed)),
        "renames": identities([prefix + path for rename in commit.renames for path in rename]),
        "subject": as_array(commit.subject.encode()),
    }
    return Row(commit.id, t.joined(keys), numbers, lists)

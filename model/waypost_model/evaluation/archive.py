"""An index of every version of every file that some replays need. A moment is a mask over its rows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from waypost_model.arrays import Ints, Mask
from waypost_model.errors import InputError
from waypost_model.evaluation.trees import Changes
from waypost_model.git import read_blobs
from waypost_model.index.index import Index
from waypost_model.index.schema import NumberColumn
from waypost_model.index.segment import Row, Segment, identities, identity, segment_of
from waypost_model.index.source_rows import SourceIndexSpec, source_text
from waypost_model.index.store import IndexState, Stamp, Store
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress

VERSIONS_PER_JOB = 1000

Version = tuple[str, str]
"""A path and a blob."""


class _Archived:
    """The column that an archive adds to its rows."""

    version = NumberColumn()


def extend_archive(store: Store, spec: SourceIndexSpec, root: Path, versions: set[Version], progress: Progress) -> None:
    stored = store.load()
    missing = sorted(v for v in versions if spec.takes(v[0]) and _label(v) not in stored.stamps)
    jobs, done = chunks(missing, VERSIONS_PER_JOB), 0
    for job, segment in zip(jobs, in_workers(partial(_parse, spec, root), jobs), strict=True):
        index = Index.of([*stored.index.segments, *([segment] if segment else [])])
        stored = store.save(IndexState(index, {**stored.stamps, **{_label(v): Stamp(0, 0, 0) for v in job}}))
        done += len(job)
        progress(f"Parsing past {spec.name}", done, len(missing))


def moments(archive: Index, spec: SourceIndexSpec, steps: Sequence[Changes]) -> Iterator[Index]:
    """The index as it stands after each step."""
    steps = [{path: blob for path, blob in step.items() if spec.takes(path)} for step in steps]
    added = [identities([_label((path, blob)) for path, blob in step.items() if blob]) for step in steps]
    needed = archive.only(np.isin(archive.column(_Archived.version), np.concatenate(added))).compacted()
    live = np.zeros(needed.size, bool)
    for step, versions in zip(steps, added, strict=True):
        live = live & ~_among(needed.owners, identities(list(step))) | _among(
            needed.column(_Archived.version), versions
        )
        yield needed.only(live)


def _among(values: Ints, wanted: Ints) -> Mask:
    return np.isin(values, wanted) if len(wanted) else np.zeros(len(values), bool)


def _label(version: Version) -> str:
    return f"{version[1]}:{identity(version[0])}"


def _parse(spec: SourceIndexSpec, root: Path, versions: Sequence[Version]) -> Segment | None:
    rows: list[Row] = []
    labels: list[str] = []
    for version, data in zip(versions, read_blobs(root, [blob for _, blob in versions]), strict=True):
        with suppress(InputError):
            rows += spec.read(version[0], source_text(data)) if data is not None else []
        labels += [_label(version)] * (len(rows) - len(labels))
    segment = segment_of(spec.schema, rows)
    return segment and replace(segment, numbers={**segment.numbers, _Archived.version.name: identities(labels)})

"""The frames of a report's stack traces that lie in the workspace."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from waypost_model.index.files import SPAN_KIND, SPAN_NAME, SPAN_NAME_LINE, Files, SourceFile
from waypost_model.index.segment import identities
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import FileKind
from waypost_model.languages.paths import folder_of
from waypost_model.localize.corpus import Corpus
from waypost_model.report.report import Failure, Frame, Report, TraceRole
from waypost_model.text.terms import key, keys

MOST_FRAMES_OF_FILE = 8

_WEIGHT_OF_SUPPRESSED = 0.4
_PLATFORM = frozenset({"java", "javax", "jdk", "sun", "kotlin", "scala", "android"})
_UNNAMED_CLASS = re.compile(r"\$(?:\d|\$anon|_)")


@dataclass(frozen=True, slots=True)
class WorkspaceFrame:
    file: int
    frame: Frame
    depth: int
    """Its position among the workspace's frames of its trace, where 0 is the top."""
    file_depth: int
    """The same, counting distinct files."""
    trace: int
    """The position of its trace among those that pass through the workspace."""
    role: TraceRole
    in_root_cause: bool
    weight: float
    """That of its failure, as a share of the weightiest one's."""

    @property
    def closeness(self) -> float:
        """How near the failure it stands, from 0 to 1."""
        return self.weight * (1 if self.in_root_cause else 0.6) / (1 + self.depth)


class FramePlace(NamedTuple):
    span: int
    line: int | None
    """Counted from 0. It is None where the code has moved since the trace was printed."""


def match_frames(corpus: Corpus, report: Report) -> list[WorkspaceFrame]:
    files_of = _files_of_frames(corpus, list({frame for trace in report.traces for frame in trace.frames}))
    found: list[WorkspaceFrame] = []
    greatest = 0.0
    for failure in report.failures:
        ours = [[frame for frame in trace.frames if frame in files_of] for trace in failure.traces]
        root = _root_cause(failure, ours)
        for place, (trace, frames) in enumerate(zip(failure.traces, ours, strict=True)):
            if not frames:
                continue
            greatest, number, stems = greatest or failure.weight, found[-1].trace + 1 if found else 0, set[str]()
            weight = failure.weight / greatest * (_WEIGHT_OF_SUPPRESSED if trace.role is TraceRole.SUPPRESSED else 1)
            for depth, frame in enumerate(frames):
                stems.add(frame.file_stem)
                found += [
                    WorkspaceFrame(row, frame, depth, len(stems) - 1, number, trace.role, place == root, weight)
                    for row in files_of[frame]
                ]
    return found


def places_in(file: SourceFile, frames: list[WorkspaceFrame]) -> list[tuple[WorkspaceFrame, FramePlace]]:
    """Place a file's frames, the nearest to the failure first."""
    own = sorted((found for found in frames if found.file == file.row), key=lambda found: -found.closeness)
    return [(found, place) for found in own[:MOST_FRAMES_OF_FILE] if (place := place_of(found.frame, file))]


def place_of(frame: Frame, file: SourceFile) -> FramePlace | None:
    """Find a frame by its line if that fits the code, and otherwise by its class and method."""
    name, line, spans = key(frame.method), (frame.line or 0) - 1, file.spans.tolist()
    around = [number for number, (*_, first, last) in enumerate(spans) if first <= line <= last]
    named = [number for number, span in enumerate(spans) if span[SPAN_NAME] == name and span[SPAN_KIND] != Kind.TYPE]
    if fitting := [number for number in around if number in named]:
        return FramePlace(fitting[-1], line)
    own_class = frame.class_name.rpartition("$")[2]
    is_initializer = (
        frame.method in (own_class, "<clinit>") and bool(around) and spans[around[-1]][SPAN_KIND] == Kind.TYPE
    )
    if (
        around
        and (is_initializer or _UNNAMED_CLASS.search(frame.class_name))
        and file.index.values(Files.is_statement, file.row)[line]
    ):
        return FramePlace(around[-1], line)
    in_class = [number for number in named if own_class in file.symbols[number].split(".")[-2:-1]] or named
    return (
        FramePlace(min(in_class, key=lambda number: abs(spans[number][SPAN_NAME_LINE] - line)), None)
        if in_class
        else None
    )


def _files_of_frames(corpus: Corpus, frames: list[Frame]) -> dict[Frame, list[int]]:
    files = corpus.files
    which, rows = corpus.by(Files.name).members(keys(frame.file_stem for frame in frames))
    packages = identities([frame.package or "" for frame in frames])
    is_unqualified = np.array([frame.package is None for frame in frames], bool)
    ours = (files.column(Files.package)[rows] == packages[which]) | is_unqualified[which]
    ours &= files.column(Files.kind)[rows] != FileKind.RESOURCE
    files_of: dict[Frame, list[int]] = {}
    for place, row in zip(which[ours].tolist(), rows[ours].tolist(), strict=True):
        files_of.setdefault(frames[place], []).append(row)
    for place, row in zip(which[~ours].tolist(), rows[~ours].tolist(), strict=True):
        if frames[place] not in files_of and _is_relocated(frames[place], SourceFile(files, row)):
            files_of[frames[place]] = [row]
    return files_of


def _is_relocated(frame: Frame, file: SourceFile) -> bool:
    """A shaded jar, or a release from before the packages were renamed, has only the end of the package in common."""
    parts = (frame.package or "").split(".")
    is_alike = len(parts) > 2 and parts[0] not in _PLATFORM and folder_of(file.path).endswith("/".join(parts[-2:]))
    return is_alike and key(frame.method) in file.spans[:, SPAN_NAME]


def _root_cause(failure: Failure, ours: list[list[Frame]]) -> int | None:
    """Return the position of the last cause that passes through the workspace."""
    chain = (place for place, trace in enumerate(failure.traces) if trace.role is not TraceRole.SUPPRESSED)
    return max((place for place in chain if ours[place]), default=None)

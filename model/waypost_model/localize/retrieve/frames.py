"""The frames of a report's stack traces that lie in the workspace."""

from dataclasses import dataclass

from waypost_model.index.files import Files
from waypost_model.index.segment import identities
from waypost_model.localize.corpus import Corpus
from waypost_model.report.parsing import Report
from waypost_model.report.traces import Frame
from waypost_model.text.terms import keys


@dataclass(frozen=True, slots=True)
class WorkspaceFrame:
    file: int
    frame: Frame
    depth: int
    """Its position among the workspace's frames of its trace, where 0 is the top."""
    file_depth: int
    """The same, counting distinct files."""
    trace: int
    in_root_cause: bool


def match_frames(corpus: Corpus, report: Report) -> list[WorkspaceFrame]:
    frames = [(number, frame) for number, trace in enumerate(report.traces) for frame in trace.frames]
    which, rows = corpus.by(Files.name).members(keys(frame.file_stem for _, frame in frames))
    packages = identities([frame.package for _, frame in frames])
    ours = corpus.files.column(Files.package)[rows] == packages[which]
    places: dict[int, set[int]] = {}
    stems: dict[int, set[str]] = {}
    located = []
    for place, row in zip(which[ours].tolist(), rows[ours].tolist(), strict=True):
        number, frame = frames[place]
        places.setdefault(number, set()).add(place)
        stems.setdefault(number, set()).add(frame.file_stem)
        located.append((row, frame, len(places[number]) - 1, len(stems[number]) - 1, number))
    traces = list(places)
    root = _root_cause(report, traces)
    return [
        WorkspaceFrame(row, frame, depth, file_depth, traces.index(number), number == root)
        for row, frame, depth, file_depth, number in located
    ]


def _root_cause(report: Report, traces: list[int]) -> int | None:
    """The last of the causes that follow the first trace through the workspace."""
    root = traces[0] if traces else None
    for number in traces[1:]:
        if not report.traces[number].is_cause:
            break
        root = number
    return root

"""Java stack traces in a report, whether or not their line breaks survived."""

import re
from dataclasses import dataclass

from waypost_model.languages import CODE_SUFFIX_PATTERN, LANGUAGES, language_of
from waypost_model.languages.paths import file_stem

MOST_FRAMES = 2000

# A frame is found by its rare part, the position, and then read backwards: that keeps the search linear.
_POSITION = re.compile(
    rf"\(\s{{0,3}}(?:([\w$]{{1,200}}{CODE_SUFFIX_PATTERN})(?::\s?(\d{{1,7}})|\((?:Inlined )?Compiled Code\))?"
    r"|Unknown Source(?::\d+)?|Native Method|SourceFile(?::\d+)?)\s{0,3}\)"
)
_CALL_BACKWARDS = re.compile(r"\s?([\w$<>]+)\.([\w$.]+)(?:/[\w.@/-]*)?(?:\s+ta\b)?")
_CAUSE = re.compile(r"Caused by|[Rr]oot cause|nested exception is")
_LONGEST_CALL = 400
_LONGEST_GAP = 60  # between two frames of one trace: a jar's name, a log prefix


@dataclass(frozen=True, slots=True)
class Frame:
    package: str
    file_stem: str
    method: str
    line: int | None
    """Counted from 1, as the trace prints it."""


@dataclass(frozen=True, slots=True)
class Trace:
    frames: tuple[Frame, ...]
    is_cause: bool


def split_traces(text: str) -> tuple[str, tuple[Trace, ...]]:
    """The text without its frames, and the traces that those frames make up."""
    prose: list[str] = []
    traces: dict[Trace, None] = {}
    frames: list[Frame] = []
    is_cause, end, room = False, 0, MOST_FRAMES

    def close_trace() -> int:
        trace = Trace(tuple(frames), is_cause)
        if not frames or trace in traces or room <= 0:
            return 0
        traces[trace] = None
        return len(frames)

    for position in _POSITION.finditer(text):
        before = text[max(end, position.start() - _LONGEST_CALL) : position.start()]
        call = _CALL_BACKWARDS.match(before[::-1])
        if call is None:
            continue
        gap = text[end : position.start() - call.end()]
        if not frames or _starts_trace(gap):
            room -= close_trace()
            frames, is_cause = [], bool(_CAUSE.search(gap[-1000:]))
            prose.append(gap)
        frames.append(_frame(call[2][::-1], call[1][::-1], position))
        end = position.end()
    close_trace()
    return "\n".join([*prose, text[end:]]), tuple(traces)


def _starts_trace(gap: str) -> bool:
    return len(gap.strip()) > _LONGEST_GAP or "Exception" in gap or "Error" in gap or "Caused by" in gap


def _frame(qualified_class: str, method: str, position: re.Match[str]) -> Frame:
    package, _, class_name = qualified_class.rpartition(".")
    language = language_of(position[1] or "") or LANGUAGES[0]
    stem = file_stem(position[1]) if position[1] else class_name.partition("$")[0]
    return Frame(package, stem, language.method_in_frame(class_name, method), int(position[2]) if position[2] else None)

"""Putting frames together into traces, and traces into failures."""

import re
from dataclasses import dataclass, field

from waypost_model.report.report import Failure, Frame, Trace, TraceRole

MOST_FRAMES = 2000
MOST_FRAMES_OF_TRACE = 1024

_WEIGHT_OF_THREAD = {"DEADLOCKED": 1.0, "BLOCKED": 0.6, "RUNNABLE": 0.5, "IDLE": 0.1}
_RELATION = re.compile(r"(Caused by|[Rr]oot cause|nested exception is|Suppressed|Wrapped by)\b:? ?")
_EXCEPTION = re.compile(
    r"(?:Exception|Error|Throwable|Failure|Fault)\b(?::[ \t]*(.*))?|^\s*(?:[a-z]\w*\.)+[A-Z][\w$]*(?::[ \t]*(.*)|$)"
)
_WHOLE_HEADER = re.compile(r"\s*(?:Caused by: |Suppressed: )?(?:[a-z]\w*\.)+[\w$]*(?:Exception|Error)\b")
_THREAD = re.compile(
    r'\s*(?:(?:#\d+ )?"[^"]*"(?::$| (?:#\d|daemon|prio=|tid=|Id=|os_prio|virtual|- Thread))'
    r"|(?:Daemon )?Thread \[.*\] \()"
)
_THREAD_STATE = re.compile(r"\b(BLOCKED|Blocked|RUNNABLE|Runnable|Suspended)\b")
_PART_OF_TRACE = re.compile(
    r"""\s*(?: at\ [\w$./@<>-]++\ ?(?:\(.*|$)                                      # a frame that is not understood
      | \.\.\.(?:\ ?\d+\ .*)? | \[?\d+\ (?:more|\w+\ frames?\ \w+)\]?           # frames that were left out
      | -\ (?:locked|waiting|parking|None|eliminated|sleeping|blocked|<0x).* | \|\ \w+=.* | owns:\ .*
      | java\.lang\.Thread\.State:.* | Locked\ ownable\ synchronizers: | (?:Full\ thread\ dump|JNI\ global\ ref).*
      | \(Coroutine\ boundary\) | ~?\[[^\]]*\]
    )\s*$""",
    re.VERBOSE,
)


@dataclass
class _OpenTrace:
    role: TraceRole
    message: str = ""
    frames: list[Frame] = field(default_factory=list)


@dataclass
class _OpenFailure:
    traces: list[_OpenTrace]
    weight: float
    line: int


class TraceBuilder:
    """It is fed the pieces of a report in order. Only a new exception, a new thread or prose ends a trace."""

    def __init__(self) -> None:
        self._failures: list[_OpenFailure] = []
        self._trace: _OpenTrace | None = None
        self._suppressed_indent: int | None = None
        self._in_deadlock = False
        self._header_line = -1

    @property
    def is_in_trace(self) -> bool:
        return bool(self._trace and self._trace.frames)

    def is_header(self, line: int) -> bool:
        """Say whether the text that was last added, on this line, is an exception's first line and nothing more."""
        return self._header_line == line

    def add_frame(self, frame: Frame | None, line: int, weight: float) -> None:
        trace = self._trace or self._start(TraceRole.THROWN, "", line, weight)
        if frame and len(trace.frames) < MOST_FRAMES_OF_TRACE:
            trace.frames.append(frame)

    def add_text(self, text: str, line: int, weight: float, is_record: bool) -> bool:
        """Return whether the text only belongs to a trace's layout, and so is no part of the reporter's words."""
        if "Java-level deadlock" in text or "Java stack information" in text:
            self._in_deadlock = True
        is_thread = _THREAD.match(text)
        if is_thread:
            self._start(TraceRole.THREAD, "", line, _WEIGHT_OF_THREAD["DEADLOCKED" if self._in_deadlock else "IDLE"])
        if is_thread or (self._trace and _PART_OF_TRACE.match(text)):
            self._note_thread_state(text)
            return True
        if _WHOLE_HEADER.match(text):
            self._header_line = line
        if relations := list(_RELATION.finditer(text)):
            self._relate(relations[-1], text, line, weight)
        elif exception := _EXCEPTION.search(text):
            if self.is_in_trace or not self._trace or self._trace.role is TraceRole.THROWN:
                self._start(TraceRole.THROWN, _message(exception), line, weight)
        elif self.is_in_trace and not is_record:  # another thread's record may stand between two frames
            self._trace = None
        return False

    def failures(self) -> list[tuple[Failure, int]]:
        """Return the distinct failures, weightiest first, each with the line where it starts."""
        distinct: dict[tuple[tuple[Frame, ...], ...], tuple[Failure, int]] = {}
        room = MOST_FRAMES
        for each in sorted(self._failures, key=lambda failure: -failure.weight):
            traces = tuple(Trace(tuple(t.frames), t.role, t.message) for t in each.traces if t.frames)
            if traces and room > 0 and (key := tuple(trace.frames for trace in traces)) not in distinct:
                distinct[key] = Failure(traces, each.weight), each.line
                room -= sum(map(len, key))
        return list(distinct.values())

    def _start(self, role: TraceRole, message: str, line: int, weight: float) -> _OpenTrace:
        self._trace, self._suppressed_indent = _OpenTrace(role, message), None
        self._failures.append(_OpenFailure([self._trace], weight, line))
        return self._trace

    def _relate(self, relation: re.Match[str], text: str, line: int, weight: float) -> None:
        """A cause that is indented like a suppressed exception is the cause of that one."""
        message, indent = _message(_EXCEPTION.search(text, relation.end())), len(text) - len(text.lstrip())
        if not self._failures:
            self._start(TraceRole.THROWN, message, line, weight)
            return
        traces, self._trace = self._failures[-1].traces, _OpenTrace(TraceRole.CAUSE, message)
        if relation[1] == "Wrapped by":
            traces[0].role, self._trace.role = TraceRole.CAUSE, TraceRole.THROWN
            traces.insert(0, self._trace)
            return
        if relation[1] == "Suppressed":
            self._trace.role, self._suppressed_indent = TraceRole.SUPPRESSED, self._suppressed_indent or indent or None
        elif self._suppressed_indent and indent >= self._suppressed_indent:
            self._trace.role = TraceRole.SUPPRESSED
        traces.append(self._trace)

    def _note_thread_state(self, text: str) -> None:
        if self._trace and self._trace.role is TraceRole.THREAD and (state := _THREAD_STATE.search(text)):
            weight = _WEIGHT_OF_THREAD.get(state[1].upper(), 1.0)
            self._failures[-1].weight = max(self._failures[-1].weight, weight)


def _message(exception: re.Match[str] | None) -> str:
    return (exception[1] or exception[2] or "").strip()[:300] if exception else ""

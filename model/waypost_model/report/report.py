"""The parts of a bug report."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cached_property

LEAST_WEIGHT_AS_WORDS = 0.08
MOST_RECORDS_AS_WORDS = 20

_EXCEPTION_LINE = re.compile(r"\b(?:[a-z]\w*\.)+\w*(?:Exception|Error)\b(?::.{0,200})?")


@dataclass(frozen=True, slots=True)
class Frame:
    package: str | None
    """None where the trace does not say, as in a debugger's view."""
    file_stem: str
    class_name: str
    """As the JVM spells it, such as `Cart$Line`."""
    method: str
    """The name in the source. A lambda has the name of the method that holds it."""
    line: int | None
    """Counted from 1, as the trace prints it."""


class TraceRole(Enum):
    THROWN = auto()
    CAUSE = auto()
    SUPPRESSED = auto()
    THREAD = auto()


@dataclass(frozen=True, slots=True)
class Trace:
    frames: tuple[Frame, ...]
    """The innermost call comes first."""
    role: TraceRole = TraceRole.THROWN
    message: str = ""
    """What follows the exception's class."""


@dataclass(frozen=True, slots=True)
class Failure:
    """An exception with its causes, from the outermost to the root, and its suppressed ones. Or one thread's stack."""

    traces: tuple[Trace, ...]
    weight: float = 1.0
    """It is less for an exception that was only logged as a warning, and for a thread that is idle."""


class Level(IntEnum):
    DEBUG = auto()
    INFO = auto()
    WARNING = auto()
    ERROR = auto()


@dataclass(frozen=True, slots=True)
class LogRecord:
    """One record stands for all those that differ only in their values."""

    level: Level
    logger: str
    message: str
    weight: float
    """From 0 to 1, by its level and by its nearness to the failure."""


@dataclass(frozen=True, slots=True)
class SourceLink:
    """A file that the report points at: `util/Dates.java:12`, or a link to it."""

    path: str
    line: int | None


@dataclass(frozen=True)
class Report:
    summary: str
    prose: str = ""
    """The reporter's words, and the first lines of exceptions."""
    code: str = ""
    configuration: str = ""
    records: tuple[LogRecord, ...] = ()
    """The weightiest comes first."""
    failures: tuple[Failure, ...] = ()
    """The weightiest comes first."""
    links: tuple[SourceLink, ...] = ()

    @cached_property
    def description(self) -> str:
        """All that is matched as words besides the summary, the most telling first. Routine records are left out."""
        records = [each for each in self.records[:MOST_RECORDS_AS_WORDS] if each.weight >= LEAST_WEIGHT_AS_WORDS]
        logged = (f"{record.logger.rpartition('.')[2]} {record.message}" for record in records)
        return "\n".join(filter(None, [self.prose, *logged, self.code, self.configuration]))

    @property
    def traces(self) -> list[Trace]:
        return [trace for failure in self.failures for trace in failure.traces]

    def only_failures(self) -> "Report":
        """Cut the report down to its stack traces, each with its first line."""
        lines = f"{self.summary}\n{self.prose}"
        summary, *others = [found[0] for found in _EXCEPTION_LINE.finditer(lines)] or [""]
        return Report(summary, "\n".join(others), failures=self.failures)

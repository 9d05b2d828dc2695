"""One pass over a report's lines, which takes out its stack traces and its log records."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from waypost_model.report.frames import split_frames
from waypost_model.report.logs import WEIGHT_OF_LEVEL, LogFolder, LogLine, parse_record, without_values
from waypost_model.report.report import Failure, LogRecord
from waypost_model.report.structured import expand_json_line
from waypost_model.report.traces import TraceBuilder
from waypost_model.report.transport import without_prefix

LONGEST_TEXT = 30_000
LONGEST_RECORD = 1000
"""A longer line is a whole text that has lost its line breaks, even if it starts like a record."""
MOST_REPEATS = 3

_NO_DIGITS = str.maketrans("", "", "0123456789")
_BEFORE_FRAME = re.compile(r"(.{1,200}?\S)\s+at [\w$./@<>-]+\(")
_TITLE_START = re.compile(r"\[?[A-Za-z]+[\] :](?!.*\d:\d\d)")
_ALARM = re.compile(r"Exception|Error|ERROR|SEVERE|FATAL|[Ff]ail")
_LONGEST_ALARM = 500
_LONGEST_QUOTE = 200
"""More lines than this with one level are a log, and no report that was passed through a logger."""


@dataclass(frozen=True)
class Scanned:
    text: str
    """What is left, which is Markdown or plain text of a bounded length."""
    records: tuple[LogRecord, ...]
    failures: tuple[Failure, ...]


def scan(text: str) -> Scanned:
    lines = _without_shared_prefix(list(_lines(text)))
    traces, log, rest = TraceBuilder(), LogFolder(), list[str]()
    seen: dict[str, str] = {}
    weight = 1.0
    for number, written in enumerate(lines):
        if key := seen.get(shape := written.translate(_NO_DIGITS)):  # most of a long log is repeats
            log.repeat(key, number)
            weight = WEIGHT_OF_LEVEL[log.level_of(key)]
            continue
        is_title = number == 0 and _starts_with_title(lines)
        line = written if is_title else without_prefix(written)
        record = parse_record(line) if len(line) <= LONGEST_RECORD and not is_title else None
        weight = WEIGHT_OF_LEVEL[record.level] if record else weight
        pieces = list(split_frames(without_prefix(record.message) if record else line))
        for piece in pieces or [""]:
            if not isinstance(piece, str):
                traces.add_frame(piece, number, weight)
            elif not piece.strip():
                rest.append("")
            elif traces.add_text(piece, number, weight, record is not None):
                continue
            elif record is None or traces.is_header(number):
                rest.append(piece.strip())
            else:
                key = log.add(LogLine(record.level, record.logger, piece), number)
                seen |= {shape: key} if len(pieces) == 1 else {}
    failures = traces.failures()
    records = log.records(failures[0][1] if failures else None)
    return Scanned(_abridged(rest), records, tuple(failure for failure, _ in failures))


def _lines(text: str) -> Iterator[str]:
    """A run of blank lines becomes one, and a line of JSON that is a log record or holds a trace is spelled out."""
    was_blank = True
    for line in io.StringIO(text):
        line = line.rstrip()
        if line.endswith("}") and (expanded := expand_json_line(without_prefix(line).lstrip())):
            yield from expanded.split("\n")
        elif line or not was_blank:
            yield line
        was_blank = not line


def _without_shared_prefix(lines: list[str]) -> list[str]:
    """Remove a prefix of no known form that stands before the frames, and a level that stands before every line."""
    filled = [without_prefix(line) for line in lines[:_LONGEST_QUOTE] if line]
    kinds = {record and record[:2] for record in map(parse_record, filled)}
    if len(filled) > 1 and len(kinds) == 1 and None not in kinds and len(lines) <= _LONGEST_QUOTE:
        lines = [record.message if (record := parse_record(without_prefix(line))) else line for line in lines]
    before_frames = (without_prefix(line[:400]) for line in lines if "at " in line and line.endswith((")", "]")))
    starts = (found[1] for line in before_frames if (found := _BEFORE_FRAME.match(line)) and not parse_record(line))
    for shape, count in Counter(re.sub(r"\d+", "0", start) for start in starts).most_common(1):
        if count > 1:
            prefix = re.compile(re.escape(shape).replace("0", r"\d+") + " ?")
            return [
                line[found.end() :] if (found := prefix.match(line)) else line for line in map(without_prefix, lines)
            ]
    return lines


def _starts_with_title(lines: list[str]) -> bool:
    """A first line such as "DEBUG mode crashes" or "[junit] No source" only looks like output, unless more follows."""
    first, second, *_ = *lines[:2], ""
    if without_prefix(second) != second or parse_record(second) or not _TITLE_START.match(first):
        return False
    record = parse_record(first)
    return not (record and (record.logger or first.startswith("[")) and not second[:1].isupper())


def _abridged(lines: list[str]) -> str:
    """Lines that repeat count once. If the text is still too long, its start and its last complaints are kept."""
    shapes = [
        without_values(line[:LONGEST_RECORD]) if line[:1].isalnum() or line.startswith(("[", "{")) else ""
        for line in lines
    ]
    counts, lasts = Counter(shapes), {shape: number for number, shape in enumerate(shapes)}
    lines = [
        line
        for number, (line, shape) in enumerate(zip(lines, shapes, strict=True))
        if counts[shape] <= MOST_REPEATS or lasts[shape] == number or not shape or not number
    ]
    text = "\n".join(line[:LONGEST_RECORD] if line.startswith(("[", "{")) else line for line in lines)
    if len(text) <= LONGEST_TEXT:
        return text
    start, end = text[: LONGEST_TEXT // 3], text[-LONGEST_TEXT // 10 :]
    complaints = dict.fromkeys(line[:_LONGEST_ALARM] for line in reversed(lines) if _ALARM.search(line))
    title, _, start = start.partition("\n")
    return "\n\n".join([title, "\n".join(complaints)[: LONGEST_TEXT // 2], start, end])

"""Log records: recognizing them, folding those that differ only in their values, and weighing them."""

import math
import re
from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple

from waypost_model.report.report import Level, LogRecord

MOST_RECORDS = 50
LONGEST_MESSAGE = 500
WEIGHT_OF_LEVEL = {Level.ERROR: 1.0, Level.WARNING: 0.5, Level.INFO: 0.2, Level.DEBUG: 0.1}

_ROUTINE_BESIDE_FAILURE = 0.2
"""Where something has gone wrong, records below a warning weigh this much less."""
_DISTANCE_OF_HALF_WEIGHT = 4
_AFTER_FAILURE = 0.6

_LEVELS = {
    **dict.fromkeys(["TRACE", "DEBUG", "FINE", "FINER", "FINEST", "V", "D"], Level.DEBUG),
    **dict.fromkeys(["INFO", "CONFIG", "NOTICE", "I"], Level.INFO),
    **dict.fromkeys(["WARN", "WARNING", "W"], Level.WARNING),
    **dict.fromkeys(["ERROR", "SEVERE", "FATAL", "E", "F"], Level.ERROR),
}
_LEVEL_WORD = "|".join(name for name in _LEVELS if len(name) > 1)
_LOGGER = r"(?:[\w$]++\.)*+[A-Z][\w$]*+"
_RECORD = re.compile(
    rf"""\s*+(?>(?:\[[^\]]{{0,80}}+\]|[\d:.,/+T|-]++Z?|[A-Za-z_.-]*+\d[\w.-]*+)\ ++){{0,5}}?
        \[?(?P<level>{_LEVEL_WORD}|(?<=\[)(?:error|warn|info)(?=\]))(?:\ *+\]|:|(?=\ ))\ ?
        (?:\ *+(?:\d+\ ---|\[(?!{_LOGGER}\])[^\]]{{0,80}}+\]|\([^)]{{0,80}}+\)|[|-](?=\ )))*+
        (?:\ *+\[?(?P<logger>(?:[\w$]++\.)++[A-Z][\w$]*+|{_LOGGER}(?=\]|\ +[-:]\ ))(?<!Exception)(?<!Error)
           (?:\.\w+|:\d+)?\]?(?:\ *+\([^)]{{0,80}}\))?(?:\ *+[-:|]\ |\ ))?""",
    re.VERBOSE,
)
_LOGCAT = re.compile(
    r"""\s*+(?:\d+[ -]+\d+\ (?P<level>[VDIWEF])\ (?P<logger>[^:\n]{1,60}?)\ *:
      | \d+-\d+\ +(?P<logger2>\S+)\ +\S+\ +(?P<level2>[VDIWEF])\             # Android Studio
      | (?:\d+-\d+/\S+\ )?(?P<level3>[VDIWEF])/(?P<logger3>[^:(\n]{1,60}?)\ *(?:\([\d\ ]+\))?:)\ ?""",
    re.VERBOSE,
)
_LOGFMT = re.compile(
    r'(?=.*\blevel="?(\w+))(?=.*\b(?:msg|message)="((?:[^"\\]|\\.)*))(?:(?=.*\blogger="?([\w.$]+)))?\w+='
)
_VALUE = re.compile(r"""\b[\w.:@/-]*?\d[\w.:@/-]*+|"[^"]{0,200}"|(?<!\w)'[^']{0,200}'|(?<==)\S+""")


class LogLine(NamedTuple):
    level: Level
    logger: str
    message: str


@dataclass
class _Folded:
    record: LogLine
    line: int
    """That of its last occurrence."""
    count: int = 1


class LogFolder:
    def __init__(self) -> None:
        self._folded: dict[str, _Folded] = {}

    def add(self, record: LogLine, line: int) -> str:
        """Return the key under which `repeat` takes a further occurrence."""
        key = f"{record.level} {record.logger} {without_values(record.message[:LONGEST_MESSAGE])}"
        if key in self._folded:
            self.repeat(key, line)
        else:
            self._folded[key] = _Folded(record, line)
        return key

    def repeat(self, key: str, line: int) -> None:
        folded = self._folded[key]
        folded.line, folded.count = line, folded.count + 1

    def level_of(self, key: str) -> Level:
        return self._folded[key].record.level

    def records(self, failure_line: int | None) -> tuple[LogRecord, ...]:
        """Without a stack trace, the failure is taken to be the last record of the highest level."""
        in_order = sorted(self._folded.values(), key=lambda each: each.line)
        if not in_order:
            return ()
        worst = max(in_order, key=lambda each: (each.record.level, each.count == 1, each.line))
        has_failure = failure_line is not None or worst.record.level >= Level.WARNING
        last_before = bisect([each.line for each in in_order], worst.line if failure_line is None else failure_line) - 1
        records = []
        for place, each in enumerate(in_order):
            level, logger, message = each.record
            weight = WEIGHT_OF_LEVEL[level] / (1 + abs(place - last_before) / _DISTANCE_OF_HALF_WEIGHT)
            weight *= (_AFTER_FAILURE if place > last_before else 1) / (1 + math.log(each.count))
            weight *= _ROUTINE_BESIDE_FAILURE if has_failure and level < Level.WARNING else 1
            records.append(LogRecord(level, logger, message.strip()[:LONGEST_MESSAGE], weight))
        return tuple(sorted(records, key=lambda record: -record.weight)[:MOST_RECORDS])


def parse_record(line: str) -> LogLine | None:
    """Read the usual layouts of Logback, Log4j, java.util.logging, Spring Boot, Maven, sbt, logcat and logfmt."""
    if found := _RECORD.match(line):
        return LogLine(_LEVELS[found["level"].upper()], found["logger"] or "", line[found.end() :])
    if found := _LOGCAT.match(line):
        level, logger = (found[name] or found[f"{name}2"] or found[f"{name}3"] for name in ("level", "logger"))
        return LogLine(_LEVELS[level], logger, line[found.end() :])
    if "level=" in line and (found := _LOGFMT.match(line)) and found[1].upper() in _LEVELS:
        return LogLine(_LEVELS[found[1].upper()], found[3] or "", found[2])
    return None


def without_values(text: str) -> str:
    return _VALUE.sub("", text)

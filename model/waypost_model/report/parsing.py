"""A bug report, taken apart."""

import re
from dataclasses import dataclass

from waypost_model.errors import InputError
from waypost_model.languages import CODE_SUFFIX_PATTERN
from waypost_model.report.envelopes import unwrap
from waypost_model.report.markup import plain_text, without_links
from waypost_model.report.traces import Trace, split_traces

LONGEST_REPORT = 10_000_000
LONGEST_PROSE = 30_000
LONGEST_SUMMARY = 400

_CODE_NAME = re.compile(r"[A-Za-z_$\u00c0-\u024f][\w$]*(?:(?:[.#-]|::)[A-Za-z_$][\w$]*)*\(?")
_SOURCE_LINK = re.compile(rf"({CODE_SUFFIX_PATTERN})(?:(?::|#L|:\[|, line | line )(\d{{1,7}}))?\b")
_PATH_BACKWARDS = re.compile(r"[\w$]+(?:[/\\][\w$.-]+)*")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+")
_ALARM = re.compile(r"Exception|Error|ERROR|SEVERE|FATAL|[Ff]ail")


@dataclass(frozen=True, slots=True)
class SourceLink:
    """A file that the report points at: `util/Dates.java:12`, or a link to it."""

    path: str
    line: int | None


@dataclass(frozen=True, slots=True)
class Report:
    summary: str
    description: str
    """The rest of the text, without markup and stack frames."""
    traces: tuple[Trace, ...]
    links: tuple[SourceLink, ...]


def parse_report(text: str) -> Report:
    """Read a report whose first line is its summary."""
    if len(text) > LONGEST_REPORT:
        raise InputError(f"the report is longer than the limit of {LONGEST_REPORT:,} characters")
    if "\0" in text:
        raise InputError("the report is binary data, not text")
    prose, traces = split_traces(plain_text(unwrap(text)))
    lines = [line for line in map(str.strip, prose.split("\n")) if any(map(str.isalnum, line))]
    if not lines and not traces:
        raise InputError("the report is empty")
    prose = _abridged(lines)
    first, _, rest = _UNSPACED_SCRIPT.sub(r" \g<0> ", without_links(prose)).partition("\n")
    cut = len(first) if len(first) <= LONGEST_SUMMARY else first.rfind(" ", 0, LONGEST_SUMMARY) + 1
    return Report(first[:cut].lstrip("# "), f"{first[cut:]}\n{rest}".strip(), traces, _links(prose))


def code_names(text: str) -> list[str]:
    """What may be a name from the code, in order: `Parser`, `Parser.next`, `close(`, `max-age`."""
    return [name for name in _CODE_NAME.findall(text) if not (name.isalpha() and name.islower())]


def _abridged(lines: list[str]) -> str:
    """A long log is mostly routine: keep its start and its distinct complaints."""
    prose = "\n".join(lines)
    if len(prose) <= LONGEST_PROSE:
        return prose
    complaints = dict.fromkeys(filter(_ALARM.search, lines))
    return "\n".join([prose[: LONGEST_PROSE // 3], *complaints])[:LONGEST_PROSE]


def _links(prose: str) -> tuple[SourceLink, ...]:
    links = []
    for ending in _SOURCE_LINK.finditer(prose):
        before = prose[max(0, ending.start() - 300) : ending.start()]
        if path := _PATH_BACKWARDS.match(before[::-1]):
            line = int(ending[2]) if ending[2] else None
            links.append(SourceLink(path[0][::-1].replace("\\", "/") + ending[1], line))
    return tuple(dict.fromkeys(links))

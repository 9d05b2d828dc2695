"""Taking a report apart: its envelope, then its traces and log records, then the Markdown of what is left."""

import re
from collections.abc import Collection

from waypost_model.errors import InputError
from waypost_model.languages.file_kinds import RANKED_SUFFIXES
from waypost_model.report.envelopes import unwrap
from waypost_model.report.markup import BlockKind, blocks_of
from waypost_model.report.report import Level, Report, SourceLink
from waypost_model.report.scanning import scan
from waypost_model.report.transport import normalized
from waypost_model.text.urls import without_links

LONGEST_REPORT = 10_000_000
LONGEST_SUMMARY = 400
LONGEST_CONFIGURATION = 5000

_CODE_NAME = re.compile(r"[A-Za-z_$\u00c0-\u024f][\w$]*(?:(?:[.#-]|::)[A-Za-z_$][\w$]*)*\(?")
_SUFFIXES = "|".join(map(re.escape, RANKED_SUFFIXES))
_SOURCE_LINK = re.compile(rf"({_SUFFIXES})(?:(?::|#L|:\[|, line | line |: \()(\d{{1,7}}))?\b(?![.(]\w)")
_PATH_BACKWARDS = re.compile(r"[\w$-]+(?:\.[\w-]+(?=[/\\]))?(?:[/\\][\w$.-]+)*")
_LONGEST_PATH = 300
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0eff\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]+")


def parse_report(text: str, template_lines: Collection[str] = ()) -> Report:
    """The first line of the reporter's own is the summary. `template_lines` come from `templates.lines_of`."""
    require_report(text)
    scanned = scan(normalized(unwrap(text)))
    parts: dict[BlockKind, list[str]] = {kind: [] for kind in BlockKind}
    for kind, line in blocks_of(scanned.text, template_lines):
        parts[kind].append(line)
    prose, code, configuration = ("\n".join(parts[kind]) for kind in BlockKind)
    if not (prose or code or configuration or scanned.records or scanned.failures):
        if template_lines:  # a report that only repeats its template still says that much
            return parse_report(text)
        raise InputError("the report is empty")
    if not prose:
        prose = scanned.records[0].message if scanned.records else (code or configuration).partition("\n")[0]
    first, _, rest = _as_words(prose).partition("\n")
    cut = len(first) if len(first) <= LONGEST_SUMMARY else first.rfind(" ", 0, LONGEST_SUMMARY) + 1
    complaints = (record.message for record in scanned.records if record.level >= Level.WARNING)
    return Report(
        summary=first[:cut],
        prose=f"{first[cut:]}\n{rest}".strip(),
        code=_as_words(code),
        configuration=_as_words(configuration[:LONGEST_CONFIGURATION]),
        records=scanned.records,
        failures=scanned.failures,
        links=_links("\n".join([prose, code, *complaints])),
    )


def require_report(text: str) -> None:
    """Refuse at once what cannot be a report."""
    if len(text) > LONGEST_REPORT:
        raise InputError(f"the report is longer than the limit of {LONGEST_REPORT:,} characters")
    if "\0" in text:
        raise InputError("the report is binary data, not text")
    if not any(map(str.isalnum, text)):
        raise InputError("the report is empty")


def code_names(text: str) -> list[str]:
    """List what may be a name from the code, in order: `Parser`, `Parser.next`, `close(`, `max-age`."""
    return [name for name in _CODE_NAME.findall(text) if not (name.isalpha() and name.islower())]


def _as_words(text: str) -> str:
    return _UNSPACED_SCRIPT.sub(r" \g<0> ", without_links(text))


def _links(text: str) -> tuple[SourceLink, ...]:
    links = []
    for ending in _SOURCE_LINK.finditer(text):
        before = text[max(0, ending.start() - _LONGEST_PATH) : ending.start()]
        if path := _PATH_BACKWARDS.match(before[::-1]):
            line = int(ending[2]) if ending[2] else None
            links.append(SourceLink(path[0][::-1].replace("\\", "/") + ending[1], line))
    return tuple(dict.fromkeys(links))

"""Exports of a bug tracker: `gh issue list --json`, Jira's CSV or JSON, Bugzilla's XML."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from waypost_model.errors import InputError
from waypost_model.text.decoding import decode
from waypost_model.text.envelopes import issue_text, issues_in
from waypost_model.text.tables import read_table

LARGEST_EXPORT = 500_000_000
LONGEST_TEXT = 1500
"""Of each report: its start says what it is about, and the rest is logs."""

_ID_COLUMNS = ("issue key", "key", "number", "bug id", "id")
_SUMMARY_COLUMNS = ("summary", "title")


def read_exports(paths: Iterable[Path]) -> dict[str, str]:
    """The text of each past report, by the id that commit messages use for it."""
    reports: dict[str, str] = {}
    for path in paths:
        try:
            if not path.is_file() or path.stat().st_size > LARGEST_EXPORT:
                raise InputError(f"not a file of at most {LARGEST_EXPORT // 1_000_000} MB")
            found = {id_: text[:LONGEST_TEXT] for id_, text in _reports(decode(path.read_bytes())) if id_}
            if not found:
                raise InputError("it holds no report with an id")
        except (InputError, OSError, ValueError, ElementTree.ParseError) as error:
            raise InputError(f"{path}: {error}") from error
        reports |= found
    return reports


def _reports(text: str) -> Iterator[tuple[str, str]]:
    start = text.lstrip()[:1]
    if start == "<":
        for bug in ElementTree.fromstring(text.lstrip()).iter("bug"):
            parts = [bug.findtext("short_desc", ""), bug.findtext("long_desc/thetext", "")]
            yield bug.findtext("bug_id", "").strip(), "\n".join(parts)
    elif start in ("[", "{"):
        for issue in issues_in(json.loads(text)):
            yield str(issue.get("key") or issue.get("number") or ""), issue_text(issue)
    else:
        for row in read_table(text, _SUMMARY_COLUMNS).rows:
            parts = [row.first(*_SUMMARY_COLUMNS), row.first("description", "body")]
            yield row.first(*_ID_COLUMNS).upper().lstrip("#"), "\n".join(parts)

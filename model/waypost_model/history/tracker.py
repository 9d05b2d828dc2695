"""Exports of a bug tracker: `gh issue list --json`, Jira's CSV or JSON, Bugzilla's XML."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from waypost_model.errors import InputError
from waypost_model.report.envelopes import issue_text, issues_in
from waypost_model.report.markup import plain_text, without_links
from waypost_model.text.decoding import decode
from waypost_model.text.tables import read_table

LARGEST_EXPORT = 500_000_000
LONGEST_TEXT = 4000
LONGEST_GIST = 1500

_ID_COLUMNS = ("issue key", "key", "number", "bug id", "id")
_SUMMARY_COLUMNS = ("summary", "title")
_ID = re.compile(r"([A-Z][A-Z0-9]+-\d+)|#?(\d+(?:[ .,']\d{3})*)(?:[.,]00?)?")


def read_exports(paths: Iterable[Path]) -> dict[str, str]:
    """The text of each past report, by the id that commit messages use for it."""
    reports: dict[str, str] = {}
    for path in paths:
        try:
            if not path.exists():
                raise InputError("no such file")
            if not path.is_file() or path.stat().st_size > LARGEST_EXPORT:
                raise InputError(f"not a file of at most {LARGEST_EXPORT // 1_000_000} MB")
            listed = _reports(decode(path.read_bytes()).lstrip())
            found = {id_: text[:LONGEST_TEXT] for written, text in listed if (id_ := _issue_id(written))}
            if not found:
                raise InputError("it holds no report with an id")
        except (ValueError, RecursionError, ElementTree.ParseError) as error:
            raise InputError(f"{path}: malformed JSON or XML ({error})") from error
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {error}") from error
        reports |= found
    return reports


def gist(report: str) -> str:
    """A past report's start, without markup: that says what it is about, and the rest is logs."""
    return without_links(plain_text(report))[:LONGEST_GIST]


def _issue_id(written: str) -> str:
    """A spreadsheet may have made `1,417` or `1417.0` of a number. Empty for what is no id."""
    found = _ID.fullmatch(unicodedata.normalize("NFKC", written).strip().upper())
    return (found[1] or re.sub(r"\D", "", found[2])) if found else ""


def _reports(text: str) -> Iterator[tuple[str, str]]:
    if text.startswith("<"):
        for bug in ElementTree.fromstring(text).iter("bug"):
            parts = [bug.findtext("short_desc", ""), bug.findtext("long_desc/thetext", "")]
            yield bug.findtext("bug_id", ""), "\n".join(parts)
    elif text.startswith(("[", "{")):
        for issue in issues_in(json.loads(text)):
            yield str(issue.get("key") or issue.get("number") or ""), issue_text(issue)
    elif text:
        for row in read_table(text, _SUMMARY_COLUMNS).rows:
            parts = [row.first(*_SUMMARY_COLUMNS), row.first("description", "body")]
            yield row.first(*_ID_COLUMNS), "\n".join(parts)

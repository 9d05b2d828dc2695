"""Exports of GitHub, GitLab, Jira and Bugzilla, as JSON, CSV or XML."""

import html
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from waypost_model.errors import InputError
from waypost_model.report.envelopes import issue_text, issues_in
from waypost_model.report.parsing import parse_report
from waypost_model.text.decoding import decode
from waypost_model.text.tables import read_table

LARGEST_EXPORT = 500_000_000
LONGEST_TEXT = 4000
LONGEST_GIST = 1500

_ID_COLUMNS = ("issue key", "key", "number", "bug id", "iid", "issue iid", "issue id", "issue number", "id", "#")
_SUMMARY_COLUMNS = ("summary", "title", "short desc")
_ID = re.compile(r"([A-Z][A-Z0-9_]+-\d+|!\d+)|#?(\d+(?:[ .,']\d{3})*)(?:[.,]00?)?")
_CLOSING = re.compile(r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? (?:#|gh-|https?://\S+/issues/)(\d+)")
_HTML_TAG = re.compile(r"</?(?:p|br|a|div|span|tt|pre|ul|li|b|em)\b[^>]*>")
_SPACE = re.compile(r"\s*")


def read_exports(paths: Iterable[Path]) -> dict[str, str]:
    """Return the text of each past report, by the id that commit messages use for it.

    A squashed commit often names only its pull request, so a pull request also stands for the issues that it closes.
    """
    reports: dict[str, str] = {}
    for path in paths:
        try:
            if not path.exists():
                raise InputError("no such file")
            if not path.is_file() or path.stat().st_size > LARGEST_EXPORT:
                raise InputError(f"not a file of at most {LARGEST_EXPORT // 1_000_000} MB")
            listed = _reports(decode(path.read_bytes()).strip())
            found = {id_: text for written, text in listed if (id_ := _issue_id(written))}
            if not found:
                raise InputError("it holds no report with an id")
        except (ValueError, RecursionError, ElementTree.ParseError) as error:
            raise InputError(f"{path}: malformed JSON or XML ({error})") from error
        except (InputError, OSError) as error:
            raise InputError(f"{path}: {error}") from error
        reports |= found
    return {id_: _with_closed_issues(text, reports)[:LONGEST_TEXT] for id_, text in reports.items()}


def gist(text: str) -> str:
    """A past report's start says what it is about. The rest is mostly logs."""
    try:
        report = parse_report(text)
    except InputError:
        return ""
    return f"{report.summary}\n{report.description}"[:LONGEST_GIST]


def _with_closed_issues(text: str, reports: dict[str, str]) -> str:
    closed = [reports[id_] for id_ in dict.fromkeys(_CLOSING.findall(text)) if id_ in reports]
    return "\n".join([*(each[: LONGEST_GIST // len(closed)] for each in closed), text])


def _issue_id(written: str) -> str:
    """A spreadsheet may have made `1,417` or `1417.0` of a number. The result is empty for what is no id."""
    found = _ID.fullmatch(unicodedata.normalize("NFKC", written).strip().upper())
    return (found[1] or re.sub(r"\D", "", found[2])) if found else ""


def _reports(text: str) -> Iterator[tuple[str, str]]:
    if text.startswith("<"):
        yield from _from_xml(ElementTree.fromstring(text))
    elif text.startswith(("[", "{")):
        yield from (_from_json(issue) for page in _json_pages(text) for issue in issues_in(page))
    elif text:
        for row in read_table(text, _SUMMARY_COLUMNS).rows:
            is_request = bool(row.first("mr iid", "source branch"))
            parts = [row.first(*_SUMMARY_COLUMNS), row.first("description", "body")]
            yield "!" * is_request + row.first("mr iid", *_ID_COLUMNS), "\n".join(parts)


def _json_pages(text: str) -> Iterator[Any]:
    """Paginating commands write one document after another, and JSON lines do the same."""
    position, decoder = 0, json.JSONDecoder()
    while position < len(text):
        page, end = decoder.raw_decode(text, position)
        position = space.end() if (space := _SPACE.match(text, end)) else end
        yield page


def _from_json(issue: dict[str, Any]) -> tuple[str, str]:
    """GitLab numbers its merge requests apart from its issues, and writes them `!12`."""
    id_ = next((str(issue[key]) for key in ("key", "number", "iid", "id") if issue.get(key)), "")
    references = issue.get("closingIssuesReferences")
    closing = (f"Closes #{each.get('number')}" for each in issues_in(references)) if references else ()
    return "!" * ("source_branch" in issue) + id_, "\n".join([issue_text(issue), *closing])


def _from_xml(root: ElementTree.Element) -> Iterator[tuple[str, str]]:
    for bug in root.iter("bug"):
        yield bug.findtext("bug_id", ""), f"{bug.findtext('short_desc', '')}\n{bug.findtext('long_desc/thetext', '')}"
    for item in root.iter("item"):  # Jira's XML is RSS, with HTML in its descriptions
        description = html.unescape(_HTML_TAG.sub("", item.findtext("description", "")))
        yield item.findtext("key", ""), f"{item.findtext('summary', '')}\n{description}"

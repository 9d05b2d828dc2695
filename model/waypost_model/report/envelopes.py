"""Reports that arrive inside a tracker's JSON or a test runner's XML."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from waypost_model.errors import InputError
from waypost_model.report.markup import without_escapes

_JUNIT = re.compile(r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<test(?:suites?|case)\b", re.DOTALL)


def unwrap(text: str) -> str:
    """The report inside one issue's JSON or a JUnit result; any other text as it is."""
    bare = without_escapes(text).lstrip()
    if _JUNIT.match(bare):
        return _junit_failures(bare)
    if not bare.startswith(("{", "[")):
        return text
    try:
        document = json.loads(bare)
    except (ValueError, RecursionError):
        return text  # such as "[Editor] crash on save"
    issues = [issue for issue in issues_in(document) if issue_text(issue) or issue.keys() >= {"title", "body"}]
    if len(issues) > 1:
        raise InputError(f"the report holds {len(issues)} issues; give one at a time")
    return issue_text(issues[0]) if issues else text


def issues_in(document: Any) -> list[dict[str, Any]]:
    """The issues of a `gh issue` or Jira document: one, a list, or a page of search results."""
    if isinstance(document, dict):
        document = document.get("issues", [document])
    return [issue for issue in document if isinstance(issue, dict)] if isinstance(document, list) else []


def issue_text(issue: dict[str, Any]) -> str:
    fields = issue["fields"] if isinstance(issue.get("fields"), dict) else issue
    parts = ("".join(_rich_text(fields.get(name))) for name in ("title", "summary", "body", "description"))
    return "\n".join(filter(None, parts))


def _rich_text(node: Any) -> Iterator[str]:
    """The words of a string, or of a tree in Jira Cloud's document format."""
    if isinstance(node, str):
        yield node
    elif isinstance(node, dict):
        children = node.get("content")
        for child in children if isinstance(children, list) else [node.get("text")]:
            yield from _rich_text(child)
        if node.get("type") != "text":
            yield "\n"


def _junit_failures(text: str) -> str:
    try:
        root = ElementTree.fromstring(text.encode(errors="replace"), ElementTree.XMLParser(encoding="utf-8"))
    except ElementTree.ParseError as error:
        raise InputError(f"the JUnit XML is malformed: {error}") from error
    failures = [
        f"{case.get('name', '')}: {failure.get('message', '')}\n{failure.text or ''}"
        for case in root.iter("testcase")
        for failure in case
        if failure.tag in ("failure", "error")
    ]
    if not failures:
        raise InputError("the JUnit XML holds no failed test")
    return "\n".join(failures)

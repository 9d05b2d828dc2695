"""Reports that arrive as one document: a tracker's JSON, a test runner's XML, or an error tracker's event."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from waypost_model.errors import InputError
from waypost_model.report.structured import spelled_out, traces_in
from waypost_model.report.transport import without_escapes

_JUNIT = re.compile(r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<test(?:suites?|case)\b", re.DOTALL)
_JUNIT_FAILURES = ("failure", "error", "flakyFailure", "flakyError", "rerunFailure", "rerunError")
_ISSUE_FIELDS = ("title", "summary", "body", "description")
_LISTS_OF_ISSUES = ("issues", "bugs", "items", "nodes")


def unwrap(text: str) -> str:
    """Return the report inside a document, and any other text as it is."""
    bare = without_escapes(text).lstrip()
    if _JUNIT.match(bare):
        return _junit_failures(bare)
    try:
        if bare.startswith(("{", "[")):
            return _from_json(json.loads(bare), text)
        if bare.startswith("<"):
            return spelled_out(_as_json(_parse_xml(bare))) or text
    except (ValueError, RecursionError, ElementTree.ParseError):
        pass  # such as "[Editor] crash on save"
    return text


def issues_in(document: Any) -> list[dict[str, Any]]:
    """List the issues of a tracker's JSON, which may be one issue, a list, or a page of search results."""
    if isinstance(document, dict):
        document = next((document[key] for key in _LISTS_OF_ISSUES if isinstance(document.get(key), list)), [document])
    if not isinstance(document, list):
        return []
    return [
        issue
        for each in document
        for issue in (issues_in(each) if isinstance(each, list) else [each])
        if isinstance(issue, dict)
    ]


def issue_text(issue: dict[str, Any]) -> str:
    fields = issue["fields"] if isinstance(issue.get("fields"), dict) else issue
    return "\n".join(filter(None, ("".join(_rich_text(fields.get(name))) for name in _ISSUE_FIELDS)))


def _from_json(document: Any, text: str) -> str:
    """Of an issue's other fields, such as its comments, only the traces count."""
    issues = [issue for issue in issues_in(document) if issue_text(issue) or issue.keys() >= {"title", "body"}]
    if len(issues) > 1:
        raise InputError(f"the report holds {len(issues)} issues; give one at a time")
    if not issues:
        return spelled_out(document) or text
    own = issue_text(issues[0])
    return "\n".join([own, *(trace for trace in traces_in(issues[0]) if trace not in own)])


def _rich_text(node: Any) -> Iterator[str]:
    """Yield the words of a string, or of a tree in Jira Cloud's document format."""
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
        root = _parse_xml(text)
    except ElementTree.ParseError as error:
        raise InputError(f"the JUnit XML is malformed: {error}") from error
    parts = []
    for case in root.iter("testcase"):
        for failure in (each for each in case if each.tag in _JUNIT_FAILURES):
            title = f"{case.get('name', '')}: {failure.get('message')}" if failure.get("message") else ""
            parts += [title, failure.text or "", failure.findtext("stackTrace", "")]
    printed = [each.text or "" for tag in ("system-err", "system-out") for each in root.iter(tag)]
    parts += traces_in(printed)
    if not parts:
        raise InputError("the JUnit XML holds no failed test")
    return "\n".join(parts)


def _parse_xml(text: str) -> ElementTree.Element:
    return ElementTree.fromstring(text.encode(errors="replace"), ElementTree.XMLParser(encoding="utf-8"))


def _as_json(element: ElementTree.Element) -> Any:
    """This lets the XML of TestNG, Log4j and java.util.logging be read like a structured log."""
    if not (len(element) or element.attrib):
        return element.text or ""
    children: dict[str, list[Any]] = {}
    for child in element:
        children.setdefault(child.tag.rpartition("}")[2], []).append(_as_json(child))
    fields = {tag: each[0] if len(each) == 1 and tag != "frame" else each for tag, each in children.items()}
    return {**element.attrib, **fields, "text": element.text or ""}

"""Javadoc comments as plain text."""

import html
import re
from collections.abc import Sequence

from waypost_model.languages.declarations import Declaration, Documentation, text_of

LONGEST_SUMMARY = 300
LONGEST_COMMENT = 6000

_INLINE_TAG = re.compile(r"\{@(\w+)\s*((?:[^{}]|\{[^{}]*\})*)\}")
_HTML = re.compile(r"</?(?:[a-z][a-z0-9]*|[A-Z]{2,}|[PBIA](?=[ >]))(?:\s[^<>]*)?/?>")
_PARAGRAPH = re.compile(r"(?<=\S)\s*<(?:p|pre|ul|ol|h\d|table|blockquote)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)\.(?=\s|$)")
_MARGIN = re.compile(r"^[ \t]*///", re.MULTILINE)


def documentation_of(found: Declaration, lines: Sequence[str]) -> Documentation:
    """Read a declaration's Javadoc, in the classic form or as Java 23's `///` lines."""
    if found.doc_comment:
        return read_javadoc(text_of(found.doc_comment))
    first = last = found.first_line
    while first and lines[first - 1].lstrip().startswith("///"):
        first -= 1
    return read_javadoc("\n".join(lines[first:last]).lstrip())


def read_javadoc(comment: str) -> Documentation:
    """Read a `/** ... */` comment, or a run of `///` lines."""
    if not comment:
        return Documentation()
    from javalang import javadoc  # slow to import, and only component search needs it

    body = _MARGIN.sub("*", comment) if comment.startswith("///") else comment[3:-2]
    try:
        block = javadoc.parse(f"/**\n{body[:LONGEST_COMMENT]} */")
    except (ValueError, IndexError):
        return Documentation()
    description, returns = block.description or "", _plain(block.return_doc or "")
    opening = _plain(_PARAGRAPH.split(description[:900], 1)[0]) or (returns and f"Returns {returns}")
    end = _SENTENCE_END.search(opening)
    summary = opening[: min(end.end() if end else len(opening), LONGEST_SUMMARY)]
    deprecated = bool(block.deprecated) or "@deprecated" in comment
    return Documentation(summary, _plain(description[:600]), returns[:200], len(block.params), deprecated)


def _plain(text: str) -> str:
    if "{@" in text:
        text = _INLINE_TAG.sub(_inline, text)
    return " ".join(html.unescape(_HTML.sub("", text)).split())


def _inline(tag: re.Match[str]) -> str:
    name, content = tag[1], tag[2]
    if name == "return":
        return f"Returns {_INLINE_TAG.sub(_inline, content)}."
    if name.startswith("link"):
        reference, label = re.split(r"(?<=\))\s*|\s+(?![^(]*\))|$", content, maxsplit=1)
        return label or reference.lstrip("#").replace("#", ".")
    return html.escape(content, quote=False)

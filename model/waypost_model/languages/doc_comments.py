"""Javadoc, KDoc and Scaladoc as plain text."""

import html
import re
from collections.abc import Sequence

from waypost_model.languages.declarations import Declaration, Documentation, text_of

LONGEST_SUMMARY = 300
LONGEST_DESCRIPTION = 600

_INLINE_TAG = re.compile(r"\{@(\w+)\s*((?:[^{}]++|\{[^{}]*\})*+)\}")
_HTML = re.compile(r"</?(?:[a-z][a-z0-9]*|[A-Z]{2,}|[PBIA](?=[ >]))(?:\s[^<>]*)?/?>")
_PARAGRAPH = re.compile(r"<(?:[pP]|pre|PRE|[uo]l|h\d|table|blockquote)\b")
_SENTENCE_END = re.compile(r"\.(?<!\be\.g\.)(?<!\bi\.e\.)(?= |$)")
_MARGIN = re.compile(r"\n[ \t]*+(?:\*++|///)?[ \t]*+")
_LINK_LABEL = re.compile(r"(?<=\))\s*|\s+(?![^(]*\))|$")
_NONE = Documentation()


def documentation_of(found: Declaration, lines: Sequence[str]) -> Documentation:
    """Read a declaration's comment, in the classic form or as Java 23's `///` lines."""
    if found.doc_comment:
        return read_doc_comment(text_of(found.doc_comment))
    first = last = found.first_line
    while first and "///" in lines[first - 1] and lines[first - 1].lstrip().startswith("///"):
        first -= 1
    return read_doc_comment("\n".join(lines[first:last]).lstrip()) if first < last else _NONE


def read_doc_comment(comment: str) -> Documentation:
    """Read a `/** ... */` comment, or a run of `///` lines."""
    description, *tags = _MARGIN.sub("\n", "\n" + comment[3:].removesuffix("*/")).split("\n@")
    returns = next((_plain(tag[6:LONGEST_SUMMARY]) for tag in tags if tag.startswith("return")), "")
    description = description.lstrip()[: LONGEST_DESCRIPTION + LONGEST_SUMMARY]
    paragraph = _PARAGRAPH.search(description, 1)
    cut = paragraph.start() if paragraph else len(description)
    opening, rest = _plain(description[:cut]), _plain(description[cut:LONGEST_DESCRIPTION])
    summary = opening or (returns and f"Returns {returns}")
    end = _SENTENCE_END.search(summary)
    return Documentation(
        summary[: min(end.end() if end else len(summary), LONGEST_SUMMARY)],
        f"{opening} {rest}".strip()[:LONGEST_DESCRIPTION],
        returns,
        comment.count("@param"),
        "@deprecated" in comment,
    )


def _plain(text: str) -> str:
    if "{@" in text:
        text = _INLINE_TAG.sub(_inline, text)
    if "<" in text:
        text = _HTML.sub("", text)
    return " ".join(html.unescape(text).split())


def _inline(tag: re.Match[str]) -> str:
    name, content = tag.groups()
    if name == "return":
        return f"Returns {_INLINE_TAG.sub(_inline, content)}."
    if name.startswith("link"):
        reference, label = _LINK_LABEL.split(content, maxsplit=1)
        return label or reference.lstrip("#").replace("#", ".")
    return content.replace("&", "&amp;").replace("<", "&lt;")

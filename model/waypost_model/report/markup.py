"""Sorting the lines of Markdown, Jira markup or plain text into prose, code and configuration."""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING

from waypost_model.report.templates import is_boilerplate

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_JIRA_BLOCK = re.compile(r"\{(?:code|noformat)(?::(\w*)[^}\n]{0,200})?\}")
_DECORATION = re.compile(
    r"""<!--(?s:.{0,2000}?)-->                                        # a template's instructions
      | ^h[1-6]\.\ | \{(?:quote|panel|color)(?::[^}\n]{0,200})?\}     # Jira
      | </?(?:details|summary|pre|code|br|p)\ ?/?> | <img\ [^>\n]{0,500}>
      | !\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)""",
    re.MULTILINE | re.VERBOSE,
)
_HAS_BLOCKS = re.compile(r"^(?:```|~~~|#)", re.MULTILINE)
_CONFIGURATION_LANGUAGES = frozenset({"xml", "yaml", "yml", "json", "properties", "toml", "ini", "hocon", "conf"})
_CONFIGURATION_LINE = re.compile(r'<[?!/]?[\w:.-]+[^<>]*>(?:.*>)?$|[\[{]\s*["{]|"[^"]+"\s*:|[\w-]+(?:\.[\w-]+)+\s*=')
_CODE_LINE = re.compile(r"(?:[;{}]|\)\s*//.*)$|^@[A-Z]\w+")
_EXCEPTION_LINE = re.compile(r"(?:Caused by: |Suppressed: |Exception in .*?\" )?[\w.$]*(?:Exception|Error)(?::|$)")
_LONGEST_CODE_LINE = 200


class BlockKind(Enum):
    PROSE = auto()
    CODE = auto()
    CONFIGURATION = auto()


def blocks_of(text: str, template_lines: Collection[str]) -> Iterator[tuple[BlockKind, str]]:
    """Yield each line that has words and is not boilerplate, with its kind."""
    text = _DECORATION.sub("", _JIRA_BLOCK.sub(lambda found: f"\n```{found[1] or ''}\n", text))
    is_first = True
    for fence, block in _markdown_blocks(text):
        for line in (line for line in map(str.strip, block.split("\n")) if any(map(str.isalnum, line))):
            if not is_boilerplate(line, template_lines, is_heading=fence == "#"):
                yield _kind_of(line, fence, is_first), line
                is_first = False


def _markdown_blocks(text: str) -> Iterator[tuple[str | None, str]]:
    """Yield each block's text with the language of its fence. That is `#` for a heading, and None for other prose."""
    if not _HAS_BLOCKS.search(text):  # plain text is spared the import of the parser
        yield None, text
        return
    is_heading = False
    for token in _markdown().parse(text):
        if token.type == "fence":
            language, _, rest = token.info.strip().partition(" ")
            yield language.lower(), f"{rest if language.isalpha() else token.info}\n{token.content}"
        elif token.content:
            yield "#" if is_heading else None, token.content
        is_heading = token.type == "heading_open"


def _kind_of(line: str, fence: str | None, is_first: bool) -> BlockKind:
    """A fence often holds a message, so only the lines that look like code or settings are taken for those."""
    if fence in _CONFIGURATION_LANGUAGES or _CONFIGURATION_LINE.match(line):
        return BlockKind.PROSE if is_first and fence is None and line[0] not in "[{" else BlockKind.CONFIGURATION
    if fence not in (None, "#", "", "text", "log", "console", "shell") and not _EXCEPTION_LINE.match(line):
        return BlockKind.CODE
    is_code = len(line) <= _LONGEST_CODE_LINE and not is_first and _CODE_LINE.search(line)
    return BlockKind.CODE if is_code else BlockKind.PROSE


@cache
def _markdown() -> "MarkdownIt":
    """Only blocks are parsed. Inline rules and link definitions would eat parts of code, such as `<T>` and `a*b`."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join", "reference", "lheading", "list"])

"""Positions as the protocol counts them: lines from 0, columns in the units that the client chose."""

from typing import Annotated

import msgspec

_UNIT_BYTES = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
DEFAULT_ENCODING = "utf-16"


class Position(msgspec.Struct, frozen=True):
    line: Annotated[int, msgspec.Meta(ge=0)]
    character: Annotated[int, msgspec.Meta(ge=0)] = 0


class Range(msgspec.Struct, frozen=True):
    start: Position
    end: Position


def width(text: str, encoding: str) -> int:
    codec, size = _UNIT_BYTES[encoding]
    return len(text.encode(codec, errors="replace")) // size


def index_of(column: int, line: str, encoding: str) -> int:
    """The index into `line` of a client's column."""
    codec, size = _UNIT_BYTES[encoding]
    return len(line.encode(codec, errors="replace")[: column * size].decode(codec, errors="ignore"))


def line_of(lines: list[str], number: int) -> str:
    """Empty past the end: a file may have changed since it was indexed."""
    return lines[number] if number < len(lines) else ""


def whole_lines(lines: list[str], first: int, last: int, encoding: str) -> Range:
    indent = len(line_of(lines, first)) - len(line_of(lines, first).lstrip(" \t"))
    return Range(Position(first, indent), Position(last, width(line_of(lines, last), encoding)))


def text_within(text: str, span: Range, encoding: str) -> str:
    lines = text.split("\n")[span.start.line : span.end.line + 1]
    if len(lines) > span.end.line - span.start.line >= 0:
        lines[-1] = lines[-1][: index_of(span.end.character, lines[-1], encoding)]
    if lines:
        lines[0] = lines[0][index_of(span.start.character, lines[0], encoding) :]
    return "\n".join(lines)

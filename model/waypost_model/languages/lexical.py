"""What can be told of a source file's text without parsing it."""

import re

import numpy as np

from waypost_model.arrays import Mask

_LONGEST_LITERAL = 400
_HEADER_LENGTH = 4000
_LITERAL = re.compile(r'"(?<!\'"(?=\'))(?<!\'\\"(?=\'))(?:""((?:[^"]|"(?!"")){0,2000}+)"""|((?:[^"\\\n]++|\\.)*+)")')
_LINE_START = re.compile(
    r"\n[ \t]*+(?:(?=//|/\*|\*|#|<!--|@[\w.]++(?:\(.*\))?[ \t]*$|import |package )|[^\w\n]*+(\w)?)", re.M
)
_GENERATED = re.compile(
    r"(?i)(?<!todo )\bauto(?:matically)?[- ]?generated\b(?! (?:method|constructor|catch|keys?|ids?)\b)"
    r"|\b(?:code|file|class|source) (?:is |was |has been )?generated (?:by|from|with)\b|^\W*generated (?:by|from)\b"
    r"|\bdo not (?:edit|modify)\b(?: this file|\W*$)|@(?:[\w.]+\.)?generated\b",
    re.MULTILINE,
)


def string_literals(code: str) -> list[str]:
    """Every literal is stepped over, however short, so that a closing quote is never taken for an opening one."""
    found = (block or literal for block, literal in _LITERAL.findall(code))
    return [literal for literal in found if 2 < len(literal) <= _LONGEST_LITERAL]


def statement_lines(text: str) -> Mask:
    """For each line, say whether it holds more than a comment, an annotation, an import or punctuation."""
    return np.array(list(map(bool, _LINE_START.findall(f"\n{text}"))))


def says_it_is_generated(header: str) -> bool:
    header = header[:_HEADER_LENGTH].lower()
    return ("generated" in header or "do not" in header) and bool(_GENERATED.search(header))

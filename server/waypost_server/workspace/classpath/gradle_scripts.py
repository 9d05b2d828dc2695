"""The statements of a Gradle script in Groovy or Kotlin. It is read as text, and never run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_STRING = r""""(?:\$\{[^{}\n]*\}|[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(rf"""(//.*|/\*(?s:.*?)\*/)|(?s:\"\"\".*?\"\"\"|'''.*?''')|{_STRING}|[^"'/{{}}()\[\];\n]+|(?s:.)""")
_ASSIGNMENT = re.compile(
    rf"""([\w.-]+)["']?\]?(?:\s*:\s*String)?\s*(?:[=:]|by extra\()\s*({_STRING})"""
    rf"""|set\(["']([\w.-]+)["'],\s*({_STRING})"""
)


class Statement(NamedTuple):
    blocks: tuple[str, ...]
    """The statements that open the blocks around it, outermost first."""
    text: str


def statements_in(script: str) -> Iterator[Statement]:
    blocks: list[tuple[str, int]] = []
    text, brackets = "", 0
    for found in _TOKEN.finditer(script + "\n"):
        token = "" if found[1] else found[0]
        ends_line = token in (";", "\n") and not brackets and not text.rstrip().endswith(",")
        if not (ends_line or token in ("{", "}")):
            text, brackets = text + token, max(brackets + (token in ("(", "[")) - (token in (")", "]")), 0)
            continue
        if text := " ".join(text.split()):
            yield Statement(tuple(opening for opening, _ in blocks), text)
        if token == "{":
            blocks, brackets = [*blocks, (text, brackets)], 0
        elif token == "}" and blocks:
            brackets = blocks.pop()[1]
        text = ""


def assignments_in(script: str) -> Iterator[tuple[str, str]]:
    """Yield each string that is given a name: as a variable, an extra property, or an entry of a map."""
    for statement in statements_in(script):
        for name, value, set_name, set_value in _ASSIGNMENT.findall(statement.text):
            yield name or set_name, (value or set_value)[1:-1]


def strings_in(text: str) -> list[str]:
    return [literal[1:-1] for literal in re.findall(_STRING, text)]

"""The rows that bug localization searches: one for each Java file, and one for each bundled message."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Ints, Keys, Ragged, as_array
from waypost_model.index.scoring import Field
from waypost_model.index.segment import Row, identity
from waypost_model.index.snapshot import Index
from waypost_model.java import bundles
from waypost_model.java.declarations import Declaration, Kind, parse_java, supertypes
from waypost_model.java.paths import file_stem, folder_of, is_test, tested_class
from waypost_model.text import terms as t

BODY = Field("body")
EXACT = Field("exact")  # identifiers and key-like literals, as spelled
MEMBER_WORDS = Field("member words")  # terms of declared names, and their pairs
MEMBER = Field("member")
TYPE = Field("type")
SUPERTYPE = Field("supertype")
NAME_WORDS = Field("name words")
FOLDER_WORDS = Field("folder words")
PURPOSE = Field("purpose")  # the Javadoc of the types
QUOTED = Field("quoted")  # pairs of terms in string literals and messages

_STRING = re.compile(r'"((?:[^"\\\n]|\\.){3,400})"')
_KEY_LIKE = re.compile(r"[A-Za-z][\w-]*[._-][\w.-]+")
_GENERATED = re.compile(r"generated (?:by|from|code|file)|do not (?:edit|modify)|auto-?generated|@generated")


def file_rows(path: str, text: str) -> list[Row]:
    java = parse_java(text)
    types = [found for found in java.declarations if found.kind is Kind.TYPE]
    members = [found for found in java.declarations if found.kind in (Kind.METHOD, Kind.FIELD)]
    stem, folder = file_stem(path), folder_of(path)

    # The licence and the imports say nothing that the body doesn't, and would match any report.
    preamble_lines = java.declarations[0].first_line if java.declarations else 0
    body = text.split("\n", preamble_lines)[-1]
    tokens = t.Tokens("\n" * preamble_lines + body)
    lines, identifiers = tokens.by_line(t.Token.TERM), tokens.of(t.Token.IDENTIFIER)
    literals = _STRING.findall(body)

    name = t.Tokens(stem)
    name_terms, member_terms = name.of(t.Token.TERM), t.terms_by_line("\n".join(member.name for member in members))
    phrases = t.terms_by_line("\n".join(literal for literal in literals if " " in literal))
    purpose = t.joined(_lines_between(lines, found.first_line, found.name_line) for found in types)
    parents = t.keys(parent for found in types for parent in supertypes(found))
    keys = [
        BODY(lines.values),
        BODY(tokens.of(t.Token.COMPOUND)),
        EXACT(identifiers),
        EXACT(t.keys(literal for literal in literals if _KEY_LIKE.fullmatch(literal))),
        MEMBER_WORDS(t.joined([member_terms.values, t.pairs_within(member_terms)[0]])),
        MEMBER(t.keys(member.name for member in members)),
        TYPE(t.keys({stem, *(found.name for found in types)})),
        SUPERTYPE(parents),
        NAME_WORDS(t.joined([name_terms, t.pairs(name_terms), name.of(t.Token.COMPOUND)])),
        FOLDER_WORDS(np.unique(t.terms(folder))),
        PURPOSE(purpose),
        QUOTED(t.pairs_within(phrases)[0]),
    ]
    outline = [found for found in java.declarations if found.kind is not Kind.FIELD]
    numbers = {
        "length": len(lines.values),
        "member_length": len(member_terms.values),
        "name_length": len(name_terms),
        "name": t.key(stem),
        "subject": t.key(tested_class(stem)),
        "folder": identity(folder),
        "package": identity(java.package),
        "methods": len(outline) - len(types),
        "is_test": is_test(path),
        "is_interface": bool(types) and types[0].node.type == "interface_declaration",
        "is_generated": bool(_GENERATED.search(text[:2500].lower())),
        "is_misplaced": not java.package or not folder.endswith(java.package.replace(".", "/")),
    }
    lists = {
        "terms": lines.values,
        "line_bounds": lines.bounds.astype(np.int32),
        "name_terms": name_terms,
        "mentions": np.unique(identifiers),
        "supertypes": parents,
        "spans": np.array([_span(found) for found in outline], np.uint32).reshape(-1),
        "symbols": as_array("\n".join(found.symbol for found in outline).encode()),
    }
    return [Row(path, t.joined(keys), numbers, lists)]


def message_rows(path: str, text: str) -> list[Row]:
    rows = []
    for key, message in bundles.messages(text):
        terms = t.terms(message)
        if 1 < len(terms) < 100:
            pairs = np.unique(t.pairs(terms))
            numbers = {"key": t.key(key), "length": len(pairs)}
            rows.append(Row(path, QUOTED(pairs), numbers, {"message": as_array(message.encode())}))
    return rows


@dataclass(frozen=True)
class SourceFile:
    """One row of the file index, read back."""

    index: Index
    row: int

    @property
    def path(self) -> str:
        return self.index.owner(self.row)

    @cached_property
    def lines(self) -> Ragged:
        """The terms of each line."""
        return Ragged(self.index.values("terms", self.row), self.index.values("line_bounds", self.row))

    @cached_property
    def spans(self) -> Ints:
        """For each type, method and constructor: the columns named below."""
        return self.index.values("spans", self.row).reshape(-1, SPAN_COLUMNS)

    @cached_property
    def symbols(self) -> list[str]:
        return self.index.text("symbols", self.row).splitlines()


SPAN_COLUMNS = 5
SPAN_KIND, SPAN_NAME, SPAN_FIRST_LINE, SPAN_NAME_LINE, SPAN_LAST_LINE = range(SPAN_COLUMNS)


def _span(found: Declaration) -> tuple[int, ...]:
    return found.kind, t.key(found.name), found.first_line, found.name_line, found.last_line


def _lines_between(lines: Ragged, first: int, end: int) -> Keys:
    return lines.values[lines.bounds[first] : lines.bounds[end]]

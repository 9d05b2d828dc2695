"""The index that bug localization searches: one row for each source file."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Ints, Keys, Ragged, as_array
from waypost_model.index.index import Index
from waypost_model.index.schema import Field, ListColumn, NumberColumn, Schema, TextColumn
from waypost_model.index.segment import Row, identity
from waypost_model.index.source_rows import SourceIndexSpec
from waypost_model.languages import is_code, is_test, outline_of, tested_class
from waypost_model.languages.declarations import Declaration, Kind
from waypost_model.languages.paths import file_stem, folder_of
from waypost_model.text import terms as t

SPAN_COLUMNS = 5
SPAN_KIND, SPAN_NAME, SPAN_FIRST_LINE, SPAN_NAME_LINE, SPAN_LAST_LINE = range(SPAN_COLUMNS)

_STRING = re.compile(r'"((?:[^"\\\n]|\\.){3,400})"')
_KEY_LIKE = re.compile(r"[A-Za-z][\w-]*[._-][\w.-]+")
_GENERATED = re.compile(r"generated (?:by|from|code|file)|do not (?:edit|modify)|auto-?generated|@generated")
_HEADER_LENGTH = 2500


class Files(Schema):
    BODY = Field()
    """Every term and compound from the first declaration on."""
    EXACT = Field()
    """Identifiers and string literals that look like keys, exactly as they are spelled."""
    MEMBER_WORDS = Field()
    """The terms of the names of methods and fields, and their pairs."""
    MEMBER = Field()
    """The exact names of methods and fields."""
    TYPE = Field()
    SUPERTYPE = Field()
    NAME_WORDS = Field()
    """The terms of the file's name."""
    FOLDER_WORDS = Field()
    PURPOSE = Field()
    """The terms of its types' documentation."""
    QUOTED = Field()
    """Pairs of neighbouring terms in string literals."""

    length = NumberColumn()
    """The number of terms in BODY. The next two count those of MEMBER_WORDS and NAME_WORDS."""
    member_length = NumberColumn()
    name_length = NumberColumn()
    name = NumberColumn()
    """The key of the file's name without its suffix."""
    subject = NumberColumn()
    """The key of the class that it tests, or else of its own name."""
    folder = NumberColumn()
    package = NumberColumn()
    methods = NumberColumn()
    is_test = NumberColumn()
    is_interface = NumberColumn()
    is_generated = NumberColumn()
    is_misplaced = NumberColumn()
    """Whether its folder does not match its package, as is usual for test data."""

    terms = ListColumn(np.uint32)
    """The terms of the body in order. `line_bounds` says where each line's terms start."""
    line_bounds = ListColumn(np.int32)
    name_terms = ListColumn(np.uint32)
    mentions = ListColumn(np.uint32)
    """The distinct identifiers that it uses."""
    supertypes = ListColumn(np.uint32)
    spans = ListColumn(np.uint32)
    """`SPAN_COLUMNS` numbers for each type, method and constructor."""
    symbols = TextColumn()
    """A line for each span, such as `Cart.add`."""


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
        return Ragged(self.index.values(Files.terms, self.row), self.index.values(Files.line_bounds, self.row))

    @cached_property
    def spans(self) -> Ints:
        return self.index.values(Files.spans, self.row).reshape(-1, SPAN_COLUMNS)

    @cached_property
    def symbols(self) -> list[str]:
        return self.index.text(Files.symbols, self.row).splitlines()


def file_rows(path: str, text: str) -> list[Row]:
    outline = outline_of(path, text)
    types = [found for found in outline.declarations if found.kind is Kind.TYPE]
    members = [found for found in outline.declarations if found.kind in (Kind.METHOD, Kind.FIELD)]
    stem, folder = file_stem(path), folder_of(path)

    # The licence and the imports say nothing that the body doesn't, and would match any report.
    preamble_lines = outline.declarations[0].first_line if outline.declarations else 0
    body = text.split("\n", preamble_lines)[-1]
    tokens = t.Tokens("\n" * preamble_lines + body)
    lines, identifiers = tokens.by_line(t.Token.TERM), tokens.of(t.Token.IDENTIFIER)
    literals = _STRING.findall(body)

    name = t.Tokens(stem)
    name_terms, member_terms = name.of(t.Token.TERM), t.terms_by_line("\n".join(member.name for member in members))
    phrases = t.terms_by_line("\n".join(literal for literal in literals if " " in literal))
    purpose = t.joined(_lines_between(lines, found.first_line, found.name_line) for found in types)
    parents = t.keys(parent for found in types for parent in found.supertypes)
    keys = [
        Files.BODY(lines.values),
        Files.BODY(tokens.of(t.Token.COMPOUND)),
        Files.EXACT(identifiers),
        Files.EXACT(t.keys(literal for literal in literals if _KEY_LIKE.fullmatch(literal))),
        Files.MEMBER_WORDS(t.joined([member_terms.values, t.pairs_within(member_terms)[0]])),
        Files.MEMBER(t.keys(member.name for member in members)),
        Files.TYPE(t.keys({stem, *(found.name for found in types)})),
        Files.SUPERTYPE(parents),
        Files.NAME_WORDS(t.joined([name_terms, t.pairs(name_terms), name.of(t.Token.COMPOUND)])),
        Files.FOLDER_WORDS(np.unique(t.terms(folder))),
        Files.PURPOSE(purpose),
        Files.QUOTED(t.pairs_within(phrases)[0]),
    ]
    spanned = [found for found in outline.declarations if found.kind is not Kind.FIELD]
    numbers = {
        Files.length: len(lines.values),
        Files.member_length: len(member_terms.values),
        Files.name_length: len(name_terms),
        Files.name: t.key(stem),
        Files.subject: t.key(tested_class(stem)),
        Files.folder: identity(folder),
        Files.package: identity(outline.package),
        Files.methods: len(spanned) - len(types),
        Files.is_test: is_test(path),
        Files.is_interface: bool(types) and types[0].is_interface,
        Files.is_generated: bool(_GENERATED.search(text[:_HEADER_LENGTH].lower())),
        Files.is_misplaced: not outline.package or not folder.endswith(outline.package.replace(".", "/")),
    }
    lists = {
        Files.terms: lines.values,
        Files.line_bounds: lines.bounds,
        Files.name_terms: name_terms,
        Files.mentions: np.unique(identifiers),
        Files.supertypes: parents,
        Files.spans: np.array([_span(found) for found in spanned], np.uint32).reshape(-1),
        Files.symbols: as_array("\n".join(found.symbol for found in spanned).encode()),
    }
    return [Row(path, t.joined(keys), numbers, lists)]


FILES = SourceIndexSpec("files", Files, is_code, file_rows)


def _span(found: Declaration) -> tuple[int, ...]:
    return found.kind, t.key(found.name), found.first_line, found.name_line, found.last_line


def _lines_between(lines: Ragged, first: int, end: int) -> Keys:
    return lines.values[lines.bounds[first] : lines.bounds[end]]

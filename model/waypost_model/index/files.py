"""The index that bug localization searches: one row for each source file, build file and resource."""

import re
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from waypost_model.arrays import Ints, Keys, Ragged, as_array
from waypost_model.errors import InputError
from waypost_model.index.index import Index
from waypost_model.index.schema import Field, ListColumn, NumberColumn, Schema, TextColumn
from waypost_model.index.segment import Row, Segment, identity
from waypost_model.index.source_rows import SourceIndexSpec
from waypost_model.languages import outline_of
from waypost_model.languages.declarations import Declaration, Kind
from waypost_model.languages.file_kinds import FileKind, Role, is_ranked, is_test, kind_of, role_of, tested_class
from waypost_model.languages.lexical import says_it_is_generated, statement_lines, string_literals
from waypost_model.languages.paths import file_name, file_stem, folder_of
from waypost_model.text import terms as t

SPAN_COLUMNS = 5
SPAN_KIND, SPAN_NAME, SPAN_FIRST_LINE, SPAN_NAME_LINE, SPAN_LAST_LINE = range(SPAN_COLUMNS)

BULK_DATA = "bulk data"
LARGEST_RESOURCE = 200_000
"""In characters. A larger file that is not code is taken for bulk data."""

_KEY_LIKE = re.compile(r"\b[A-Za-z][A-Za-z\d]{0,100}+[._-][\w.-]{1,200}+")
_FILE_NAME = re.compile(r"[\w-][\w.-]*$")
_HEADER_LINES = 12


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
    """Pairs of neighbouring terms in string literals, or in any line of a file that is not code."""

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
    file_name = NumberColumn()
    """The key of the file's name with its suffix."""
    kind = NumberColumn()
    role = NumberColumn()
    is_test = NumberColumn()
    is_interface = NumberColumn()
    is_misplaced = NumberColumn()
    """Whether its folder does not match its package, as is usual for test data."""

    terms = ListColumn(np.uint32)
    """The terms of the body in order. `line_bounds` says where each line's terms start."""
    line_bounds = ListColumn(np.int32)
    name_terms = ListColumn(np.uint32)
    is_statement = ListColumn(np.uint8)
    """A flag for each line."""
    identifiers = ListColumn(np.uint32)
    """The identifiers of the body in order. `identifier_bounds` says where each span's identifiers start and end."""
    identifier_bounds = ListColumn(np.int32)
    mentions = ListColumn(np.uint32)
    """The distinct identifiers that it uses, and the file names that its string literals end in."""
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
    kind = kind_of(path)
    if kind is not FileKind.CODE and len(text) > LARGEST_RESOURCE:
        raise InputError(BULK_DATA)
    outline = outline_of(path, text)
    types = [found for found in outline.declarations if found.kind is Kind.TYPE]
    members = [found for found in outline.declarations if found.kind in (Kind.METHOD, Kind.FIELD)]
    stem, folder = file_stem(path), folder_of(path)

    # The licence and the imports say nothing that the body doesn't, and would match any report.
    preamble_lines = outline.declarations[0].first_line if outline.declarations else 0
    body = text.split("\n", preamble_lines)[-1]
    tokens = t.Tokens("\n" * preamble_lines + body)
    lines, identifiers = tokens.by_line(t.Token.TERM), tokens.by_line(t.Token.IDENTIFIER)
    literals = string_literals(body) if kind is FileKind.CODE else [*body.split("\n"), *_KEY_LIKE.findall(body)]
    file_names = t.keys(found[0] for each in literals if " " not in each and (found := _FILE_NAME.search(each)))

    name = t.Tokens(stem)
    name_terms, member_terms = name.of(t.Token.TERM), t.terms_by_line("\n".join(member.name for member in members))
    phrases = t.terms_by_line("\n".join(literal for literal in literals if " " in literal))
    purpose = t.joined(_lines_between(lines, found.first_line, found.name_line) for found in types)
    parents = t.keys(parent for found in types for parent in found.supertypes)
    keys = [
        Files.BODY(lines.values),
        Files.BODY(tokens.of(t.Token.COMPOUND)),
        Files.EXACT(identifiers.values),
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
        Files.file_name: t.key(file_name(path)),
        Files.kind: kind,
        Files.role: _role(path, text, types),
        Files.is_test: is_test(path),
        Files.is_interface: bool(types) and types[0].is_interface,
        Files.is_misplaced: kind is FileKind.CODE
        and not (outline.package and folder.endswith(outline.package.replace(".", "/"))),
    }
    lists = {
        Files.terms: lines.values,
        Files.line_bounds: lines.bounds,
        Files.name_terms: name_terms,
        Files.is_statement: statement_lines(text),
        Files.identifiers: identifiers.values,
        Files.identifier_bounds: identifiers.bounds[[n for d in spanned for n in (d.name_line, d.last_line + 1)]],
        Files.mentions: np.unique(t.joined([identifiers.values, file_names])),
        Files.supertypes: parents,
        Files.spans: np.array([_span(found) for found in spanned], np.uint32).reshape(-1),
        Files.symbols: as_array("\n".join(found.symbol for found in spanned).encode()),
    }
    return [Row(path, t.joined(keys), numbers, lists)]


FILES = SourceIndexSpec("files", Files, is_ranked, file_rows, partial(Segment.of, Files))


def _role(path: str, text: str, types: list[Declaration]) -> Role:
    """Only what stands above the first type can say that the file is generated."""
    header_lines = types[0].name_line + 1 if types else _HEADER_LINES
    role, header = role_of(path), "\n".join(text.split("\n", header_lines)[:header_lines])
    return Role.GENERATED if role < Role.TEST and says_it_is_generated(header) else role


def _span(found: Declaration) -> tuple[int, ...]:
    return found.kind, t.key(found.name), found.first_line, found.name_line, found.last_line


def _lines_between(lines: Ragged, first: int, end: int) -> Keys:
    return lines.values[lines.bounds[first] : lines.bounds[end]]

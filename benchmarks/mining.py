"""What public code says of the library methods that it calls, and the methods that it declares."""

import random
import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from tree_sitter import Node, Parser, Query, QueryCursor

from api_calls import CallResolver
from dataset import Dataset
from public_code import EXAMPLES, FITTED, Blobs, kept, tasks_of, texts_of
from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.sources import extract_components
from waypost_model.languages.declarations import Kind, text_of
from waypost_model.languages.java.syntax import GRAMMAR
from waypost_model.parallel import in_workers
from waypost_model.text.terms import split_identifier

LONGEST_CALLER = 20
"""In lines. A longer method does too many things for its description to say much of each."""
SAMPLED_SHARE = 0.25

_COMMENTS = Query(GRAMMAR, "(block (line_comment) @comment)")
_CODE_OR_MARK = re.compile(r"[;{}=]|\w\(|NOSONAR|NON-NLS|CHECKSTYLE|TODO|FIXME|XXX")
_TEST_WORDS = frozenset(
    {"given", "when", "then", "should", "test", "unit", "using", "example", "demo", "main", "correct"}
)


class Description(NamedTuple):
    text: str
    methods: tuple[str, ...]
    is_comment: bool


@dataclass
class Mined:
    project: str
    """A repository, or one folder of a collection of examples."""
    descriptions: list[Description] = field(default_factory=list)
    files_using: Counter[str] = field(default_factory=Counter)
    """By the qualified name of a method or a class."""
    components: list[ParsedComponent] = field(default_factory=list)
    """A sample."""


@cache
def mined(dataset: Dataset) -> list[Mined]:
    return kept("mined", lambda: list(in_workers(partial(_mine, dataset.runtime), tasks_of(dataset, FITTED))))


def _mine(runtime: Path, task: tuple[Path, Blobs]) -> Mined:
    root, files = task
    is_example = any(each.endswith(f"/{root.name}") for each in EXAMPLES)
    found, generator = Mined(f"{root.name}/{files[0][0]}" if is_example else root.name), random.Random(0)
    for path, text in texts_of(root, files):
        source = text.encode(errors="replace")
        tree = Parser(GRAMMAR).parse(source).root_node
        calls = CallResolver(runtime, text).calls(tree)
        found.files_using.update({part for _, name in calls for part in (name, name.rpartition(".")[0])})
        found.descriptions += _of_comments(tree, calls)
        line_starts = [0, *(each.end() for each in re.finditer(b"\n", source)), len(source)]
        for parsed in extract_components(path, text):
            component = parsed.component
            if component.kind is Kind.METHOD and component.last_line - component.line < LONGEST_CALLER:
                methods = _between(calls, line_starts[component.line], line_starts[component.last_line + 1])
                if methods and not component.overrides:
                    found.descriptions.append(Description(_said_by(parsed, is_example), methods, False))
            if generator.random() < SAMPLED_SHARE * (1 + bool(component.summary) + component.is_static):
                found.components.append(parsed)
    return found


def _said_by(parsed: ParsedComponent, is_example: bool) -> str:
    """An example's class is named after its subject, and its methods often are not."""
    component = parsed.component
    names = f"{component.class_name * is_example} {component.simple_name}"
    words = " ".join(word for word in split_identifier(names) if word not in _TEST_WORDS)
    types = " ".join(split_identifier(" ".join(component.parameter_types)))
    return f"{words}. {component.summary[:160] or types}"


def _of_comments(tree: Node, calls: list[tuple[int, str]]) -> list[Description]:
    descriptions = []
    for comment in QueryCursor(_COMMENTS).captures(tree).get("comment", []):
        text, statement, before = text_of(comment).strip("/ \t"), comment.next_named_sibling, comment.prev_sibling
        stands_alone = before is None or (not before.is_extra and before.end_point[0] < comment.start_point[0])
        if not (stands_alone and statement and 2 <= len(text.split()) <= 20) or _CODE_OR_MARK.search(text):
            continue
        if statement.end_point[0] - statement.start_point[0] < 5 and (
            methods := _between(calls, *statement.byte_range)
        ):
            descriptions.append(Description(text, methods, True))
    return descriptions


def _between(calls: list[tuple[int, str]], start: int, end: int) -> tuple[str, ...]:
    first, last = (bisect_left(calls, offset, key=lambda call: call[0]) for offset in (start, end))
    return tuple(dict.fromkeys(name for _, name in calls[first:last]))

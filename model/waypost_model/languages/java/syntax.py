"""Java source to a syntax tree that leaves out what is inside method bodies, three quarters of a parse's time."""

import re
from collections.abc import Iterator
from functools import cache
from heapq import nlargest
from itertools import pairwise

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Range

from waypost_model.languages.jvm import COMMENT_OR_LITERAL

GRAMMAR = Language(tree_sitter_java.language())

_DEEPEST_BLOCK = 10
_MOST_LEFT_OUT = 500  # tree-sitter looks through all the ranges for each token
_HOLDS_ENUMS = frozenset(
    {"enum_constant", "enum_body_declarations"}
    | {
        f"{kind}_{part}"
        for kind in ("class", "interface", "enum", "annotation_type")
        for part in ("declaration", "body")
    }
)
# The grammar rejects `Object @Nullable ... values`, so such annotations are blanked.
_ANNOTATED_VARARGS = re.compile(rb"(?:@\w++(?:\.\w++)*+(?:\([^()]{0,200}\))?\s*+){1,5}(?=\.\.\.)")
_RECORD = re.compile(rb"record[\s/]")


def parse_without_bodies(source: bytes) -> Node:
    """A body's node has its whole text and extent, but may lack its children.

    Broken code is parsed whole. So is a file with a record, or with an enum constant that has a body,
    since their headers look like a method's.
    """
    if not _RECORD.search(source):
        root = Parser(GRAMMAR, included_ranges=list(_around_bodies(source))).parse(source).root_node
        if not (root.has_error or (b"enum" in source and _has_constant_with_body(root))):
            return root
    source = _ANNOTATED_VARARGS.sub(lambda found: re.sub(rb"[^\n]", b" ", found[0]), source)
    return Parser(GRAMMAR).parse(source).root_node


def _has_constant_with_body(root: Node) -> bool:
    nodes = [root]
    for node in nodes:
        if node.type == "enum_constant" and node.child_by_field_name("body"):
            return True
        nodes += [child for child in node.named_children if child.type in _HOLDS_ENUMS]
    return False


def _around_bodies(source: bytes) -> Iterator[Range]:
    bodies = [found.span(found.lastindex) for found in _bodies().finditer(source) if found.lastindex]
    longest = sorted(nlargest(_MOST_LEFT_OUT, bodies, key=lambda span: span[1] - span[0]))
    edges = [0, *(edge for start, end in longest for edge in (start + 1, end - 1)), len(source)]
    points = [(0, 0)]
    for start, end in pairwise(edges):
        (row, column), breaks = points[-1], source.count(b"\n", start, end)
        points.append((row + breaks, end - source.rfind(b"\n", start, end) - 1 if breaks else column + end - start))
    return map(Range, points[::2], points[1::2], edges[::2], edges[1::2])


@cache
def _bodies() -> re.Pattern[bytes]:
    """This steps over comments and literals, and captures each method's body and each array's initializer."""
    block = rb"(?!)"
    for _ in range(_DEEPEST_BLOCK):
        block = rb"\{(?>(?>[^{}\"'/]++|%b|%b|/)*)\}" % (block, COMMENT_OR_LITERAL)
    return re.compile(rb"%b|\)\s*+(?:throws\s[\w\s.,]*+)?(%b)|[=\]]\s*+(%b)" % (COMMENT_OR_LITERAL, block, block))

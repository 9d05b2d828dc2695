"""Random methods of a clone, and the text in which a suggestion for one is put before whoever labels it."""

import json
import random
import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.extract.sources import extract_named_on
from waypost_model.components.index.rows import Components, component_in
from waypost_model.git import read_blobs
from waypost_model.index.index import Index
from waypost_model.languages.declarations import Kind
from waypost_model.parallel import chunks
from waypost_model.text.decoding import decode

LONGEST_EXCERPT = 650


def random_methods(root: Path, index: Index, seed: int) -> Iterator[ParsedComponent]:
    """Yield all methods in a random order, as the hover reads them."""
    rows = np.flatnonzero(index.column(Components.kind) == Kind.METHOD)
    order = rows[np.argsort(index.column(Components.group)[rows], kind="stable")].tolist()
    random.Random(seed).shuffle(order)
    for part in chunks(order, 500):
        methods = [component_in(index, row) for row in part]
        for method, data in zip(methods, read_blobs(root, [f"HEAD:{each.path}" for each in methods]), strict=True):
            named = extract_named_on(method.path, decode(data or b""), method.line)
            yield next(each for each in named if each.component.lead == method.lead)


def review_entry(root: Path, key: Sequence[str], given: ParsedComponent, shown: Sequence[tuple[str, Component]]) -> str:
    """`shown` has the origin of each suggestion."""
    lines = [f"### {json.dumps(list(key))}", f"IN {given.component.path}", _excerpt(given)]
    for origin, other in shown:
        lines.append(f"SUGGESTED ({origin}) {other.name}" + f" IN {other.path}" * (origin == "workspace"))
        text = _text(root, other.path) if origin == "workspace" else ""
        lines.append(_excerpt([ParsedComponent(other), *extract_named_on(other.path, text, other.line)][-1]))
    return "\n".join([*lines, "", ""])


def _excerpt(parsed: ParsedComponent) -> str:
    component = parsed.component
    text = (
        f"/** {component.summary} */ " * bool(component.summary)
        + f"{component.visibility.name.lower()} {component.signature} {parsed.code}"
    )
    return textwrap.shorten(text, LONGEST_EXCERPT)


@lru_cache(maxsize=100)
def _text(root: Path, path: str) -> str:
    return decode(read_blobs(root, [f"HEAD:{path}"])[0] or b"")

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


def method_key(given: Component) -> str:
    return f"{given.name}({', '.join(given.parameter_types)})"


def pair_key(project: str, given: Component, other: Component) -> tuple[str, str, str]:
    return project, method_key(given), other.name


def review_entry(root: Path, key: Sequence[str], given: ParsedComponent, origin: str, other: Component) -> str:
    is_own = origin == "workspace"
    with_code = extract_named_on(other.path, _text(root, other.path), other.line) if is_own else []
    return (
        f"### {json.dumps(list(key))}\nIN {given.component.path}\n{excerpt(given)}\n"
        f"SUGGESTED ({origin}) {other.path if is_own else other.name}\n"
        f"{excerpt([ParsedComponent(other), *with_code][-1])}\n\n"
    )


def excerpt(parsed: ParsedComponent) -> str:
    component = parsed.component
    text = (
        f"/** {component.summary} */ " * bool(component.summary)
        + f"{component.visibility.name.lower()} {component.signature} {parsed.code}"
    )
    return textwrap.shorten(text, LONGEST_EXCERPT)


@lru_cache(maxsize=100)
def _text(root: Path, path: str) -> str:
    return decode(read_blobs(root, [f"HEAD:{path}"])[0] or b"")

"""Making anchors: from a declaration as it is now, or from the name and signature of a row that has none."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

from xxhash import xxh3_64_hexdigest

from waypost_model.components.catalog.entry import Anchor, Entry
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.languages.declarations import Kind
from waypost_model.languages.jvm import without_generics

_FINGERPRINT_DIGITS = 10
_FEWEST_DISTINCTIVE_WORDS = 3
_TOKEN = re.compile(r"""(//.*|/\*(?s:.*?)\*/)|("(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|[\w$]+|\S)""")
"""A comment, or else a token."""
_WORD = re.compile(r"\w+")
_TYPE_SIGNATURE = re.compile(r"@?(?:class|interface|enum|record) ([\w$.]+).*")
_METHOD_SIGNATURE = re.compile(r"(?:.* )?([\w$.]+) ?\((.*)\)")


def anchor_for(parsed: ParsedComponent, in_file: Sequence[ParsedComponent]) -> Anchor:
    component = parsed.component
    fingerprint = xxh3_64_hexdigest(" ".join(_body_tokens(parsed, in_file)).encode(errors="replace"))
    return Anchor(component.name, parameter_types_of(component), fingerprint[:_FINGERPRINT_DIGITS])


def parameter_types_of(component: Component) -> tuple[str, ...] | None:
    return None if component.kind is Kind.TYPE else tuple(map(_plain_type, component.parameter_types))


def has_distinctive_body(parsed: ParsedComponent, in_file: Sequence[ParsedComponent]) -> bool:
    """Bodies such as `return null;` are written again and again for different purposes."""
    words = [token for token in _body_tokens(parsed, in_file) for _ in _WORD.findall(token)]
    return len(words) >= _FEWEST_DISTINCTIVE_WORDS and words[0] != "throw"


def implied_anchor(entry: Entry) -> Anchor | None:
    """A row that was written by hand, or by version 0.3.0, has only its name and perhaps its signature."""
    types: tuple[str, ...] | None = None
    if found := _TYPE_SIGNATURE.fullmatch(entry.signature):
        name = found[1]
    elif found := _METHOD_SIGNATURE.fullmatch(without_generics(entry.signature).strip()):
        parameters = (parameter.split() for parameter in found[2].replace("...", "... ").split(","))
        name, types = found[1], tuple(_plain_type("".join(words[:-1] or words)) for words in parameters if words)
    else:
        return Anchor(entry.name, None) if re.fullmatch(r"[\w$.]+", entry.name) else None
    return Anchor(entry.name if entry.name.endswith(f".{name}") else name, types)


def _plain_type(type_name: str) -> str:
    return without_generics(type_name).replace("...", "[]").replace(" ", "")


def _body_tokens(parsed: ParsedComponent, in_file: Sequence[ParsedComponent]) -> list[str]:
    """These stay the same when it is formatted, commented or renamed, or when its class or a parameter is renamed."""
    component = parsed.component
    if component.kind is Kind.TYPE:
        members = (each for each in in_file if each.component.name.rpartition(".")[0] == component.name)
        methods = (each for each in members if each.component.kind is Kind.METHOD)
        return list(chain(*sorted([each.component.simple_name, *_body_tokens(each, in_file)] for each in methods)))
    neutral = {name: f"${number}" for number, name in enumerate(component.parameter_names)}
    neutral |= {component.simple_name: "$self", component.class_name: "$class"}
    tokens = [token for _, token in _TOKEN.findall(parsed.code) if token]
    # After a dot, as in `Math.max`, the name is another class's.
    return [token if before == "." else neutral.get(token, token) for before, token in pairwise(["", *tokens])]

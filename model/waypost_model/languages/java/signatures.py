"""Signatures typed as queries: `List<String> split(String, char)`, with or without names."""

import re
from dataclasses import dataclass
from typing import Any

from waypost_model.languages.jvm import PRIMITIVES, erased, without_generics

LONGEST_SIGNATURE = 500
_ANY_NAME = "_"
_ANY_TYPE = "Any__"

_OUTLINE = re.compile(r"([\w\s<>\[\],.?&@]*)\(([\w\s<>\[\],.?&@]*)\)\s*(?:throws [\w\s,.]+|->([\w\s<>\[\],.?]+))?;?")
_BARE_ARROW = re.compile(r"^([^()-]+)->")
_MODIFIERS = re.compile(r"\b(?:public|protected|private|static|final|abstract|default|synchronized)\s+")


@dataclass(frozen=True, slots=True)
class Signature:
    """Types are erased; what the query leaves open is empty."""

    name: str
    returns: str
    parameter_types: tuple[str, ...]
    parameter_names: tuple[str, ...]


def parse_signature(query: str) -> Signature | None:
    """None for anything that reads better as plain words."""
    query = _BARE_ARROW.sub(r"(\1) ->", query.strip().replace("=>", "->")[: LONGEST_SIGNATURE + 1])
    outline = _OUTLINE.fullmatch(query) if len(query) <= LONGEST_SIGNATURE else None
    if outline is None:
        return None
    head, parameters, arrow = (without_generics(_MODIFIERS.sub("", part or "")) for part in outline.groups())
    words = head.split()
    if len(words) == 1 and _is_type(words[0]) and (head[-1] == " " or not words[0][0].isupper()):
        words.append(_ANY_NAME)
    *returns, name = words or [_ANY_NAME]
    listed = [part.replace("...", "... ").split() for part in parameters.split(",") if part.strip()]
    named = ", ".join(" ".join(part if len(part) > 1 else [*part, _ANY_NAME]) for part in listed)
    import javalang  # slow to import, and most queries are words

    try:
        source = f"{' '.join(returns) or arrow or _ANY_TYPE} {name.rpartition('.')[2]}({named})"
        method = javalang.parse.parse_member_signature(source)
        types = tuple(_type_name(p.type) + "[]" * p.varargs for p in method.parameters)
        return_type = _type_name(method.return_type).replace(_ANY_TYPE, "")
    except Exception:  # javalang raises anything from its own errors to StopIteration
        return None
    if not all(map(_is_type, filter(None, (return_type, *types)))):
        return None
    names = tuple(parameter.name.strip(_ANY_NAME) for parameter in method.parameters)
    return Signature(name.strip(_ANY_NAME), return_type, types, names)


def _type_name(node: Any) -> str:
    if node is None:
        return "void"
    dimensions = len(node.dimensions or ())
    while getattr(node, "sub_type", None):
        node = node.sub_type
    return f"{node.name}{'[]' * dimensions}"


def _is_type(name: str) -> bool:
    bare = erased(name).rstrip("[]")
    return bare == "void" or bare in PRIMITIVES or bare[:1].isupper()

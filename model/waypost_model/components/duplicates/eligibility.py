"""What is never a duplicate, however alike it looks. The fitted decision is asked about the rest."""

import re

from waypost_model.components.component import Component, ParsedComponent
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.jvm import without_comments

_ENTRY_OR_SETTER = re.compile(r"main$|set[A-Z]\w*")
_STUB = re.compile(
    r'[{=]\s*(?:(?:return (?:null|false|0|"")|throw (?:new )?\w+\(.*\)|TODO\(.*\));?)?\s*\}?|\?\?\?', re.DOTALL
)
_ACCESSOR = re.compile(r'\{\s*(?:return\s+[\w."-]+|(?:this\.)?\w+\s*=\s*\w+)\s*;?\s*\}|=?\s*[\w."-]+')
_DELEGATION = re.compile(r"[{=]?\s*(?:return\s+)?[\w.]+\([\w.,\s]*\)\s*;?\s*\}?")


def is_stub(given: ParsedComponent) -> bool:
    """A stub is still to be written."""
    return bool(_STUB.fullmatch(without_comments(given.code)))


def could_be_duplicate(given: ParsedComponent) -> bool:
    """It could not if it has to be written whatever else exists, says nothing of its purpose, or only calls another."""
    component = given.component
    is_test_case = is_test(component.path) and (
        not component.parameter_types or component.simple_name.startswith("test")
    )
    is_setter = _ENTRY_OR_SETTER.fullmatch(component.simple_name) and len(component.parameter_types) < 2
    if component.kind is not Kind.METHOD or component.overrides or is_test_case or is_setter or not given.code:
        return False
    if is_stub(given):
        return bool(component.is_static or component.parameter_types or component.summary)
    code = without_comments(given.code)
    return not (_ACCESSOR.fullmatch(code) or _DELEGATION.fullmatch(code))


def could_replace(given: ParsedComponent, other: Component) -> bool:
    """Rule out what the method calls already. The author of a finished method also knows those beside it."""
    name = other.simple_name
    call = rf"(?:\b{re.escape(other.class_name)}\.|(?<![\w.]))" if other.is_static else r"\."
    is_called = f"{name}(" in given.code and re.search(rf"{call}{re.escape(name)}\(", given.code)
    is_recursion = other.is_static and name == given.component.simple_name and f".{name}(" not in given.code
    is_beside = other.path == given.component.path and not is_stub(given)
    return not (other.is_deprecated or is_beside or (is_called and not is_recursion))

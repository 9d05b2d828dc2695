"""When one component could take the place of another. Most code that looks alike could not."""

import re
from collections.abc import Callable
from enum import Enum, auto

import numpy as np

from waypost_model.arrays import Mask
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.search.similar import Similarities
from waypost_model.components.search.type_fit import takes_receiver
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.text.terms import split_identifier, terms

LEAST_TYPE_FIT = 0.75
LEAST_FOR_LIKELY = 0.66
LEAST_FOR_EVIDENT = 1.05
LEAST_FOR_COPY = 0.95
LEAST_FOR_TYPE = 0.75
LEAST_DOC_FOR_TYPE = 0.25
LEAST_MEANING_FOR_EVIDENT = 0.7
LEAST_AGREEMENT_FOR_LIKELY = 0.57
NAME_WEIGHT_IN_COPY = 0.2
LONGEST_UNWRITTEN_TYPE = 3
"""In lines."""
SHORTEST_COPY = 25
"""This counts the terms of a body. Shorter methods are alike without being worth sharing."""

_ENTRY_OR_SETTER = re.compile(r"main$|set[A-Z]")
_QUESTION = re.compile(r"(?:get|is|has|to)[A-Z]|\w+Value$")
_UNDOING = re.compile(r"(?i)un(?:escap|quot|pack|zip|wrap|capital|register)|de(?:cod|crypt|compress|serial|capital)")
_STUB = re.compile(r'\{\s*(?://.*\n\s*)*(?:return (?:null|false|0|"");|throw new \w+\(.*\);)?\s*\}')
_ACCESSOR = re.compile(r'\{\s*(?:return\s+[\w."-]+|(?:this\.)?\w+\s*=\s*\w+)\s*;\s*\}')


class Coupling(Enum):
    """The less a declaration is tied to its class, the less evidence a suggestion needs."""

    TYPE = auto()
    STUB = auto()
    """It is still to be written."""
    HELPER = auto()
    """It works on its arguments, with nothing of its class."""
    UTILITY = auto()
    """It is static, but uses more of its class."""
    MEMBER = auto()
    """It works on its object, so only a copy of it is worth showing."""


def coupling_of(given: ParsedComponent) -> Coupling | None:
    """None for what has to be written whatever else exists, or is too small to share."""
    component, code = given.component, given.code
    if component.kind is not Kind.METHOD:
        return Coupling.TYPE if component.kind is Kind.TYPE and not is_test(component.path) else None
    is_test_case = is_test(component.path) and not component.parameter_types
    if component.overrides or is_test_case or _ENTRY_OR_SETTER.match(component.simple_name) or not code:
        return None
    if _STUB.fullmatch(code):
        says_what_for = component.is_static or bool(component.parameter_types and component.returns != "void")
        return Coupling.STUB if says_what_for or component.summary else None
    if _ACCESSOR.fullmatch(code):
        return None
    acts_on_something = component.returns == "void" and not component.is_static
    if not (given.uses_its_class or acts_on_something or is_test(component.path)):
        return Coupling.HELPER
    return Coupling.UTILITY if component.is_static else Coupling.MEMBER if len(terms(code)) >= SHORTEST_COPY else None


def same_job(given: ParsedComponent, coupling: Coupling, found: Similarities) -> tuple[Mask, Mask]:
    """Say which of the candidates are copies of it, and which are its equivalents."""

    def each(holds: Callable[[ParsedComponent, Component], bool]) -> Mask:
        return np.array([holds(given, other) for other in found.components], bool)

    nothing, component = np.zeros(len(found.rows), bool), given.component
    if coupling is Coupling.TYPE:
        is_alike = (found.meaning + found.doc + found.name) / 2 >= LEAST_FOR_TYPE
        is_unwritten = (
            component.last_line - component.line < LONGEST_UNWRITTEN_TYPE
            and len(split_identifier(component.simple_name)) > 1
        )
        return nothing, is_alike & (is_unwritten | (found.doc >= LEAST_DOC_FOR_TYPE)) & each(_could_be_same_type)
    is_copy = (found.code + NAME_WEIGHT_IN_COPY * found.name >= LEAST_FOR_COPY) & (
        len(terms(given.code)) >= SHORTEST_COPY
    )
    is_evident = (found.scores >= LEAST_FOR_EVIDENT) & (found.meaning >= LEAST_MEANING_FOR_EVIDENT)
    is_likely = (found.scores >= LEAST_FOR_LIKELY) & (
        found.meaning + found.code + found.name / 2 >= LEAST_AGREEMENT_FOR_LIKELY
    )
    at_hand = each(_is_at_hand)
    is_equivalent = {
        Coupling.STUB: is_likely & at_hand | is_evident & bool(component.summary and component.parameter_types),
        Coupling.HELPER: is_likely & at_hand | is_evident & component.is_static,
        Coupling.UTILITY: is_evident & at_hand,
        Coupling.MEMBER: nothing,
    }[coupling]
    possible = (found.types >= LEAST_TYPE_FIT) & each(_could_replace)
    if coupling is not Coupling.STUB:  # the author of a finished method knows those beside it
        possible &= each(lambda given, other: other.path != given.component.path)
    return possible & is_copy, possible & is_equivalent


def _could_be_same_type(given: ParsedComponent, other: Component) -> bool:
    """Rule out a sibling (`JarPacker`, `WarPacker`), and a counterpart (`PingRequest`, `PingResult`)."""
    component = given.component
    words, other_words = (split_identifier(each.simple_name) for each in (component, other))
    is_sibling = words != other_words and not set(component.supertypes).isdisjoint(other.supertypes)
    is_counterpart = words[:1] == other_words[:1] and words[-1:] != other_words[-1:]
    return not (is_sibling or is_counterpart)


def _could_replace(given: ParsedComponent, other: Component) -> bool:
    """Rule out what the method already calls, its inverse, and a question in place of an action."""
    name = other.simple_name
    is_called = (f"{other.class_name}.{name}(" if other.is_static else f".{name}(") in given.code
    is_inverse = bool(_UNDOING.search(name)) != bool(_UNDOING.search(given.component.simple_name))
    only_asks = given.component.returns == "void" and _QUESTION.match(name)
    return not (other.is_deprecated or is_called or is_inverse or only_asks)


def _is_at_hand(given: ParsedComponent, other: Component) -> bool:
    """Whether it can be called with nothing but the given method's arguments."""
    return other.is_static or (other.kind is Kind.METHOD and takes_receiver(given.component.parameter_types, other))

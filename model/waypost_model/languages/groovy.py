"""Groovy. It is ranked as text: its package is read, but not its declarations."""

import re

from waypost_model.languages.declarations import Outline
from waypost_model.languages.jvm import TEST_OR_SPEC_NAME, package_of
from waypost_model.languages.language import Language

_CLOSURE = re.compile(r"\$_(\w+?)_closure\d+")


def _method_in_frame(class_name: str, method: str) -> str:
    closure = _CLOSURE.search(class_name)
    return closure[1] if closure else method


GROOVY = Language(
    "Groovy", (".groovy",), lambda text: Outline(package_of(text), []), TEST_OR_SPEC_NAME, _method_in_frame
)

"""The record that a language fills in to be supported."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from waypost_model.languages.declarations import Declaration, Details, Documentation, Outline


@dataclass(frozen=True)
class ComponentReader:
    """What component search needs of a language, beyond what bug localization does."""

    details: Callable[[Declaration], Details]
    documentation: Callable[[Declaration, Sequence[str]], Documentation]
    """Reads a declaration's comment, given the lines of its file."""
    loop_depth: Callable[[str], int]
    """Says how deeply the loops of a body are nested."""
    calls_itself: Callable[[str, str, str, int], bool]
    """Says whether a body calls the method of this class, name and number of parameters."""
    used_names: Callable[[str], set[str]]
    """Lists the classes and the `Class.method`s that a file uses."""


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    parse: Callable[[str], Outline]
    """Finds a file's package and declarations. Broken code gives what it can, and never an exception."""
    test_name: re.Pattern[str]
    """Finds a file's name, without its suffix, if this language's tests are named so."""
    method_in_frame: Callable[[str, str], str]
    """From the class and the method that a stack frame prints, to the method's name in the source."""
    components: ComponentReader | None = None

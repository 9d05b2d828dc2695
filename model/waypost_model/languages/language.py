"""The record that a language fills in to be supported."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from waypost_model.languages.declarations import Declaration, Details, Outline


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
    details: Callable[[Declaration], Details] | None = None
    """Describes a declaration for its callers. Without it, the language has no components."""
    statement_end: str = ""
    creation: str = "new "
    """What stands before a class's name in a call of its constructor."""

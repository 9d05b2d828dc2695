"""The programming languages that Waypost reads. The rest of the code asks here, and names no language itself."""

from waypost_model.languages.declarations import Outline
from waypost_model.languages.groovy import GROOVY
from waypost_model.languages.java import JAVA
from waypost_model.languages.kotlin import KOTLIN
from waypost_model.languages.language import Language
from waypost_model.languages.scala import SCALA

LANGUAGES = (JAVA, KOTLIN, SCALA, GROOVY)
CODE_SUFFIXES = tuple(suffix for language in LANGUAGES for suffix in language.suffixes)
CODE_PATHSPECS = tuple(f"*{suffix}" for suffix in CODE_SUFFIXES)
"""These limit a git command to source code."""

_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(path[path.rfind(".") :])


def is_code(path: str) -> bool:
    return path.endswith(CODE_SUFFIXES)


def has_components(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.details is not None


def outline_of(path: str, text: str) -> Outline:
    language = language_of(path)
    return language.parse(text) if language else Outline("", [])

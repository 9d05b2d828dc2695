"""The programming languages that Waypost reads. The rest of the code asks here, and names no language itself."""

import re

from waypost_model.languages.declarations import Outline
from waypost_model.languages.java import JAVA
from waypost_model.languages.language import Language

LANGUAGES = (JAVA,)
CODE_SUFFIXES = tuple(suffix for language in LANGUAGES for suffix in language.suffixes)
CODE_SUFFIX_PATTERN = "(?:{})".format("|".join(map(re.escape, sorted(CODE_SUFFIXES, key=len, reverse=True))))
CODE_PATHSPECS = tuple(f"*{suffix}" for suffix in CODE_SUFFIXES)
"""These limit a git command to source code."""

_TEST_FOLDER = re.compile(r"(?:^|[/._-])(?:tests?\d*|testFixtures|testdata|testsrc)(?:[/._ -])|[a-z ]Tests?/")
_TEST_AFFIX = re.compile(r"^Test(?=[A-Z])|(?:Tests?|TestCase|IT)$")


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.suffixes)), None)


def is_code(path: str) -> bool:
    return path.endswith(CODE_SUFFIXES)


def outline_of(path: str, text: str) -> Outline:
    language = language_of(path)
    return language.parse(text) if language else Outline("", [])


def is_test(path: str) -> bool:
    if "src/main/" in path:
        return False
    language = language_of(path)
    return bool(_TEST_FOLDER.search(path) or (language and language.test_file.search(path)))


def tested_class(stem: str) -> str:
    """Return `Parser` for `ParserTest`, for `TestParser`, and for `Parser` itself."""
    return _TEST_AFFIX.sub("", stem)

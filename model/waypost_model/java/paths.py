"""What a path says about a source file."""

import re

_TEST_FOLDER = re.compile(r"(?:^|[/._-])(?:tests?\d*|testFixtures|testdata|testsrc)(?:[/._ -])|[a-z ]Tests?/")
_TEST_NAME = re.compile(r"(?:^|/)Test[A-Z0-9_]\w*\.java$|[a-z0-9](?:Tests?|TestCase|IT)\.java$")
_TRANSLATION = re.compile(r"_(?!en[_.])[a-z]{2}(?:_[A-Z]{2})?\.properties$")
_TEST_AFFIX = re.compile(r"^Test(?=[A-Z])|(?:Tests?|TestCase|IT)$")


def is_java(path: str) -> bool:
    return path.endswith(".java")


def is_message_bundle(path: str) -> bool:
    """Translations are left out: they repeat the keys of the bundle that they translate."""
    return path.endswith(".properties") and not _TRANSLATION.search(path)


def is_test(path: str) -> bool:
    return "src/main/" not in path and bool(_TEST_FOLDER.search(path) or _TEST_NAME.search(path))


def file_stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def tested_class(stem: str) -> str:
    """`Parser` for `ParserTest` and `TestParser`, and for `Parser` itself."""
    return _TEST_AFFIX.sub("", stem)

"""What the languages of the JVM have in common."""

import re

PRIMITIVES = frozenset({"boolean", "byte", "char", "double", "float", "int", "long", "short"})
TEST_NAME = re.compile(r"^Test[A-Z0-9_]|[a-z0-9](?:Tests?|TestCase|IT)$")
TEST_OR_SPEC_NAME = re.compile(rf"{TEST_NAME.pattern}|[a-z0-9](?:Spec|Suite)$")

_GENERICS = re.compile(r"<.*>|@\w+\s*|\bfinal\s+|\s+")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_COMMENT = re.compile(r"/(?:/.*|\*[^*]*+\*++(?:[^/*][^*]*+\*++)*+/)")
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*(?:;|$)", re.MULTILINE)


def erased(type_name: str) -> str:
    """Return `List` for `java.util.List<String>`, and `T[]` for `T...`."""
    return _GENERICS.sub("", type_name).replace("...", "[]").rpartition(".")[2]


def without_generics(text: str) -> str:
    while (shorter := _TYPE_ARGUMENTS.sub(" ", text)) != text:
        text = shorter
    return re.sub(r"\s+(?=\[|\.\.\.)", "", text)


def without_comments(code: str) -> str:
    return _COMMENT.sub("", code) if "/" in code else code


def enclosing_method(class_name: str) -> str:
    """Kotlin and Scala name a lambda's class after the method that holds it, as in `Store$load$1`."""
    return next((part for part in class_name.split("$")[1:] if part[:1].islower() and part != "anonfun"), "")


def package_of(text: str) -> str:
    """Find a file's package without parsing it."""
    clause = _PACKAGE.search(text)
    return clause[1] if clause else ""

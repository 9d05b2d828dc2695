"""What the languages of the JVM have in common."""

import re

PRIMITIVES = frozenset({"boolean", "byte", "char", "double", "float", "int", "long", "short"})

_GENERICS = re.compile(r"<.*>|@\w+\s*|\bfinal\s+|\s+")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_COMMENT = re.compile(r"/(?:/.*|\*[^*]*+\*++(?:[^/*][^*]*+\*++)*+/)")
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)


def erased(type_name: str) -> str:
    """Return `List` for `java.util.List<String>`, and `T[]` for `T...`."""
    return _GENERICS.sub("", type_name).replace("...", "[]").rpartition(".")[2]


def without_generics(text: str) -> str:
    while (shorter := _TYPE_ARGUMENTS.sub(" ", text)) != text:
        text = shorter
    return re.sub(r"\s+(?=\[|\.\.\.)", "", text)


def without_comments(code: str) -> str:
    return _COMMENT.sub("", code) if "/" in code else code


def package_of(text: str) -> str:
    """Find a file's package without parsing it."""
    clause = _PACKAGE.search(text)
    return clause[1] if clause else ""

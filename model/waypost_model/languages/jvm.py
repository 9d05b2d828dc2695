"""What the languages of the JVM have in common."""

import re
from functools import lru_cache

PRIMITIVES = frozenset({"boolean", "byte", "char", "double", "float", "int", "long", "short"})
TEST_NAME = re.compile(r"^Test[A-Z0-9_]|[a-z0-9](?:Tests?|TestCase|IT)$")
TEST_OR_SPEC_NAME = re.compile(rf"{TEST_NAME.pattern}|[a-z0-9](?:Spec|Suite)$")

# Each may lack its end, so that none can fail and be tried again from the next character.
COMMENT_OR_LITERAL = rb"|".join(
    [
        rb"//.*+",
        rb"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?",
        rb'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+(?:""")?',
        rb'"(?:[^"\\\n]++|\\.)*+"?',
        rb"'(?:[^'\\\n]++|\\.)*+'?",
    ]
)

_GENERICS = re.compile(r"<.*>|@\w+\s*|\bfinal\s+|\s+")
_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>")
_COMMENT = re.compile(r"/(?:/(?<!://).*|\*[^*]*+\*++(?:[^/*][^*]*+\*++)*+/)")
_ARRAY = re.compile(r"Array<(?:out )?(.+)>|(Boolean|Byte|Char|Double|Float|Int|Long|Short)Array")
_JAVA_NAMES = {name.title(): name for name in PRIMITIVES} | {
    "Unit": "void", "Any": "Object", "AnyRef": "Object", "Seq": "List", "MutableList": "List", "MutableSet": "Set",
    "MutableMap": "Map", "Option": "Optional",
}  # fmt: skip
_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*(?:;|$)", re.MULTILINE)


@lru_cache(maxsize=20_000)
def erased(type_name: str) -> str:
    """Return `List` for `java.util.List<String>`, and `T[]` for `T...`."""
    return _GENERICS.sub("", type_name).replace("...", "[]").rpartition(".")[2]


def as_java_type(written: str) -> str:
    """Spell one of Kotlin's or Scala's types as Java does, so that signatures compare across languages."""
    written = " ".join(written.split())
    if written.endswith("..."):
        return as_java_type(written[:-3]) + "..."
    if array := _ARRAY.fullmatch(written):
        return as_java_type(array[1] or array[2]) + "[]"
    name, bracket, arguments = written.partition("<")
    return _JAVA_NAMES.get(name, name) + bracket + arguments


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

"""Java."""

import re

from waypost_model.languages.java.declarations import parse_java
from waypost_model.languages.java.details import details_of
from waypost_model.languages.jvm import TEST_NAME
from waypost_model.languages.language import Language

_LAMBDA = re.compile(r"lambda\$(\w+?)\$\d+")


def _method_in_frame(class_name: str, method: str) -> str:
    if enclosing := _LAMBDA.fullmatch(method):
        method = enclosing[1]
    return class_name.rpartition("$")[2] if method in ("<init>", "new") else method


JAVA = Language(
    name="Java",
    suffixes=(".java",),
    parse=parse_java,
    test_name=TEST_NAME,
    method_in_frame=_method_in_frame,
    details=details_of,
    statement_end=";",
)

"""What a source file calls, as far as that shows without a compiler. A variable stands for its declared type."""

import re
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Ints, as_array
from waypost_model.languages.jvm import COMMENT_OR_LITERAL

_NOT_CODE = re.compile(COMMENT_OR_LITERAL)
# These are matched on the reversed text, where they start with a rare character, which makes the search fast.
_CALL_BACKWARDS = re.compile(r"\((?:><)?(\w*+)(?:\.[?!]*+\s*+([\w)]\w*+)| wen\b)?", re.ASCII)
_JAVA_VARIABLE = re.compile(r"([A-Z](?<=[ (\t].)\w*+)(?:<[^;(){}=]{0,80}>)? (\w++) ?[=;,):]", re.ASCII)
_TYPED_OR_CREATED = re.compile(r"(?:: ?| = (?:new )?(?=\w+[(<\[]))([A-Z]\w*+)", re.ASCII)
_WORD_BACKWARDS = re.compile(r" ?(\w*)", re.ASCII)
_MEMBER_IMPORT = re.compile(r"import (?:static )?[\w.]*\.([A-Z]\w*)\.([a-z]\w*)", re.ASCII)
_NESTING = np.zeros(256, np.int8)
_NESTING[list(b"({")], _NESTING[list(b")}")] = 1, -1
_PUNCTUATION = bytes(byte in b"(){}," for byte in range(256))


@dataclass(frozen=True, slots=True)
class Calls:
    """The calls whose class is known, in the order of the source. A constructor is `Class.Class`."""

    names: list[str]
    """Each is `Class.method`."""
    offsets: list[int]
    """In bytes of UTF-8."""
    arities: list[int]
    types: set[str]
    """The classes that are called or that variables have."""

    def within(self, start: int, end: int) -> list[str]:
        return self.names[bisect_left(self.offsets, start) : bisect_left(self.offsets, end)]


def calls_in(text: str) -> Calls:
    data = _NOT_CODE.sub(lambda found: b"0" * len(found[0]), text.encode(errors="replace"))
    code = data.decode("latin-1")  # a character for each byte
    backwards = code[::-1]
    types = _variable_types(code, backwards)
    imported = {method: class_name for class_name, method in _MEMBER_IMPORT.findall(code)}
    written, known = _CALL_BACKWARDS.findall(backwards)[::-1], {}
    for call in set(written):
        name, receiver = call[0][::-1], call[1][::-1]
        class_name = types.get(receiver, receiver) if receiver else imported.get(name, name)
        if name and "A" <= class_name[0] <= "Z":
            known[call] = f"{class_name}.{name}"
    places = [place for place, call in enumerate(written) if call in known]
    offsets, arities = _parentheses(data)
    classes = {*types.values(), *(name.partition(".")[0] for name in known.values())}
    names = [known[written[place]] for place in places]
    return Calls(names, offsets[places].tolist(), arities[places].tolist(), classes)


def _variable_types(code: str, backwards: str) -> dict[str, str]:
    """Read `Type name`, and also `name: Type` and `name = Type(...)`, which are how Kotlin, Scala and `var` say it."""
    types = {}
    for found in _TYPED_OR_CREATED.finditer(code) if "var " in code or "val " in code or ";" not in code else ():
        if variable := _WORD_BACKWARDS.match(backwards, len(code) - found.start()):
            types[variable[1][::-1]] = found[1]
    types |= {variable: type_name for type_name, variable in _JAVA_VARIABLE.findall(code)}
    return {
        variable: type_name for variable, type_name in types.items() if variable[:1].islower() or variable.isupper()
    }


def _parentheses(data: bytes) -> tuple[Ints, Ints]:
    """Return the offset of each opening parenthesis, and how many arguments it holds."""
    offsets = np.flatnonzero(as_array(data.translate(_PUNCTUATION)))
    marks = as_array(data + b" ").take(offsets)
    steps = _NESTING.take(marks)
    # Sorted by depth, an opening bracket is followed by its own commas, and then by its closing bracket.
    order = np.argsort(steps.cumsum(dtype=np.int16) + (steps < 0), kind="stable")
    brackets = np.flatnonzero(steps.take(order))
    arities = np.ones(len(offsets), np.int64)
    arities[order.take(brackets[:-1])] = brackets[1:] - brackets[:-1]
    arities[as_array(data + b" ").take(offsets + 1) == ord(")")] = 0
    is_opening = marks == ord("(")
    return offsets[is_opening], arities[is_opening]

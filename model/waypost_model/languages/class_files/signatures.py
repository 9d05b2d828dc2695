"""Descriptors and generic signatures (JVMS 4.3 and 4.7.9.1), as Java would write them with everything imported."""

import re
from functools import lru_cache
from typing import NamedTuple

_PRIMITIVES = dict(zip("BCDFIJSZV", "byte char double float int long short boolean void".split(), strict=True))  # noqa: SIM905
_NAME = re.compile(r"[^;<.:]*")
_WILDCARDS = {"+": "? extends ", "-": "? super "}


class MethodType(NamedTuple):
    generics: str
    """Such as `<T extends Number>`."""
    parameters: tuple[str, ...]
    returns: str


@lru_cache(maxsize=50_000)
def method_type(signature: bytes) -> MethodType:
    reader = _Reader(signature)
    generics = reader.generics()
    reader.at += 1
    parameters = reader.types_until(")")
    return MethodType(generics, tuple(parameters), reader.type())


def class_type(signature: bytes) -> tuple[str, list[str]]:
    """Return a class's type parameters, and its superclass followed by its interfaces."""
    reader = _Reader(signature + b")")
    return reader.generics(), reader.types_until(")")


def field_type(signature: bytes) -> str:
    return _Reader(signature).type()


def simple_name(binary_name: str) -> str:
    """Return `Map.Entry` for `java/util/Map$Entry`."""
    return binary_name.rpartition("/")[2].replace("$", ".")


class _Reader:
    """Damaged input raises IndexError or KeyError."""

    def __init__(self, signature: bytes) -> None:
        self.text, self.at = signature.decode(errors="replace"), 0

    def generics(self) -> str:
        if not self._takes("<"):
            return ""
        declared = []
        while not self._takes(">"):
            name, bounds = self._name(), []
            self.at += self.text.startswith("::", self.at)  # it has interfaces, but no class, as its bounds
            while self._takes(":"):
                bounds.append(self.type())
            declared.append(
                name if bounds == ["Object"] else f"{name} extends {bounds[0]}" + " & ".join(["", *bounds[1:]])
            )
        return f"<{', '.join(declared)}>"

    def types_until(self, end: str) -> list[str]:
        types = []
        while not self._takes(end):
            types.append(self.type())
        return types

    def type(self) -> str:
        tag, self.at = self.text[self.at], self.at + 1
        if tag in "LT":
            written = simple_name(self._name())
            while not self._takes(";"):
                is_generic, self.at = self.text[self.at] == "<", self.at + 1
                written += f"<{', '.join(self.types_until('>'))}>" if is_generic else f".{self._name()}"
            return written
        if tag in _WILDCARDS:
            return _WILDCARDS[tag] + self.type()
        return f"{self.type()}[]" if tag == "[" else "?" if tag == "*" else _PRIMITIVES[tag]

    def _name(self) -> str:
        found = _NAME.match(self.text, self.at)
        assert found
        self.at = found.end()
        return found[0]

    def _takes(self, character: str) -> bool:
        is_next = self.text[self.at] == character
        self.at += is_next
        return is_next

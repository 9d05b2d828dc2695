"""What a class file (JVMS chapter 4) offers to other packages. Nothing else of it is decoded."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from waypost_model.errors import InputError

PUBLIC, STATIC, FINAL, VARARGS, INTERFACE, ABSTRACT, ANNOTATION, ENUM = 1, 8, 0x10, 0x80, 0x200, 0x400, 0x2000, 0x4000
_SYNTHETIC = 0x1000

_MAGIC = b"\xca\xfe\xba\xbe"
_UTF8, _LONG, _DOUBLE = 1, 5, 6
_CONSTANT_SIZES = {
    3: 5,
    4: 5,
    5: 9,
    6: 9,
    7: 3,
    8: 3,
    9: 5,
    10: 5,
    11: 5,
    12: 5,
    15: 4,
    16: 3,
    17: 5,
    18: 5,
    19: 3,
    20: 3,
}
_SHORT, _ATTRIBUTE = struct.Struct(">H").unpack_from, struct.Struct(">HI").unpack_from
_FOUR_SHORTS, _INT = struct.Struct(">4H").unpack_from, struct.Struct(">I").unpack_from
_LOCAL_VARIABLE = struct.Struct(">5H")


class Member(NamedTuple):
    flags: int
    name: str
    signature: bytes
    """The generic one, or else the descriptor."""
    is_deprecated: bool
    parameter_names: list[str]
    """Empty if they were not compiled in. A compiler's own parameters, such as the outer instance, come first."""
    throws: list[str]


@dataclass(frozen=True, slots=True)
class ClassFile:
    flags: int
    """For a nested class these are as declared, rather than as the JVM sees them."""
    name: str
    """Such as `java/util/Map$Entry`."""
    signature: bytes
    is_deprecated: bool
    fields: list[Member]
    methods: list[Member]


def read_public_class(data: bytes) -> ClassFile | None:
    """Return None for a class that other packages cannot name. Damage raises `struct.error` or a `LookupError`."""
    reader = _Reader(data)
    flags, this, superclass, count = _FOUR_SHORTS(data, reader.at)
    if not flags & PUBLIC or flags & _SYNTHETIC:
        return None
    supertypes = [superclass, *struct.unpack_from(f">{count}H", data, reader.at + 8)]
    reader.at += 8 + 2 * count
    fields, methods, attributes = reader.members(), reader.members(), reader.attributes()
    if at := attributes.get(b"InnerClasses"):
        entries = struct.iter_unpack(">4H", data[at + 2 : at + 2 + 8 * _SHORT(data, at)[0]])
        flags = next((declared * bool(outer) for inner, outer, _, declared in entries if inner == this), flags)
    plain = b"".join(b"L%b;" % reader.referred(index) for index in supertypes if index)
    signature = reader.text_at(at) if (at := attributes.get(b"Signature")) else plain
    name = reader.referred(this).decode(errors="replace")
    return ClassFile(flags, name, signature, b"Deprecated" in attributes, fields, methods) if flags & PUBLIC else None


def exported_packages(module_info: bytes) -> set[str]:
    """List the packages, with `/`, that a module exports to every other."""
    reader = _Reader(module_info)
    reader.at += 12  # a module has no interfaces, fields or methods
    at = reader.attributes()[b"Module"] + 6
    at += 2 + 6 * _SHORT(module_info, at)[0]
    exported, count, at = set(), _SHORT(module_info, at)[0], at + 2
    for _ in range(count):
        package, _, friends = struct.unpack_from(">3H", module_info, at)
        at += 6 + 2 * friends
        if not friends:
            exported.add(reader.referred(package).decode(errors="replace"))
    return exported


class _Reader:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(_MAGIC):
            raise InputError("not a class file")
        self._data, count, at = data, _SHORT(data, 8)[0], 10
        offsets = self._offsets = [0] * (count + 1)
        numbers = iter(range(1, count))
        for number in numbers:
            offsets[number], tag = at, data[at]
            if tag == _UTF8:
                at += 3 + data[at + 1] * 256 + data[at + 2]
            else:
                at += _CONSTANT_SIZES[tag]
                if tag == _LONG or tag == _DOUBLE:  # noqa: SIM109 - this loop is most of a jar's time
                    next(numbers, None)
        self.at = at

    def members(self) -> list[Member]:
        """Read the fields or the methods, and keep the public ones."""
        data, members = self._data, []
        count, self.at = _SHORT(data, self.at)[0], self.at + 2
        for _ in range(count):
            flags, name, descriptor, attribute_count = _FOUR_SHORTS(data, self.at)
            if flags & (PUBLIC | _SYNTHETIC) == PUBLIC:
                self.at += 6
                members.append(self._member(flags, name, descriptor, self.attributes()))
                continue
            self.at += 8
            for _ in range(attribute_count):
                self.at += 6 + _INT(data, self.at + 2)[0]
        return members

    def attributes(self) -> dict[bytes, int]:
        found, self.at = self._attributes_at(self.at)
        return found

    def text_at(self, at: int) -> bytes:
        return self._text(_SHORT(self._data, at)[0])

    def referred(self, index: int) -> bytes:
        """Return the name of a class or a package."""
        return self.text_at(self._offsets[index] + 1)

    def _member(self, flags: int, name: int, descriptor: int, attributes: dict[bytes, int]) -> Member:
        data, signature, throws = self._data, self._text(descriptor), []
        has_parameters = signature[:1] == b"(" and signature[1:2] != b")"
        names = self._parameter_names(flags, attributes) if has_parameters else []
        if at := attributes.get(b"Signature"):
            signature = self.text_at(at)
        if at := attributes.get(b"Exceptions"):
            indexes = struct.unpack_from(f">{_SHORT(data, at)[0]}H", data, at + 2)
            throws = [self.referred(index).decode(errors="replace") for index in indexes]
        is_deprecated = b"Deprecated" in attributes
        return Member(flags, self._text(name).decode(errors="replace"), signature, is_deprecated, names, throws)

    def _parameter_names(self, flags: int, attributes: dict[bytes, int]) -> list[str]:
        """`javac -parameters` records them outright. With `-g`, they are the variables that live from the start."""
        data, indexes = self._data, []
        if at := attributes.get(b"MethodParameters"):
            indexes = list(struct.unpack_from(f">{2 * data[at]}H", data, at + 1)[::2])
        if not (indexes and all(indexes)) and (at := attributes.get(b"Code")):
            at += 8 + _INT(data, at + 4)[0]
            at = self._attributes_at(at + 2 + 8 * _SHORT(data, at)[0])[0].get(b"LocalVariableTable")
            table = _LOCAL_VARIABLE.iter_unpack(data[at + 2 : at + 2 + 10 * _SHORT(data, at)[0]]) if at else ()
            by_slot = sorted([(slot, name) for start, _, name, _, slot in table if not start])
            indexes = [name for slot, name in by_slot if slot or flags & STATIC]
        return [self._text(index).decode(errors="replace") for index in indexes] if all(indexes) else []

    def _attributes_at(self, at: int) -> tuple[dict[bytes, int], int]:
        """Return where the content of each attribute starts, and where they end."""
        found, count, at = {}, _SHORT(self._data, at)[0], at + 2
        for _ in range(count):
            name, length = _ATTRIBUTE(self._data, at)
            found[self._text(name)] = at + 6
            at += 6 + length
        return found, at

    def _text(self, index: int) -> bytes:
        data, at = self._data, self._offsets[index] + 3
        return data[at : at + data[at - 2] * 256 + data[at - 1]]

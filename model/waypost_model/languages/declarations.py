"""What a source file declares, in terms that every language shares. Lines count from 0."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from tree_sitter import Node


class Kind(IntEnum):
    TYPE = 0
    METHOD = 1
    CONSTRUCTOR = 2
    FIELD = 3


class Visibility(IntEnum):
    PRIVATE = 0
    PACKAGE = 1
    PROTECTED = 2
    PUBLIC = 3


@dataclass(slots=True)
class Declaration:
    """A type or a member. Local and anonymous classes count as part of the member that holds them."""

    kind: Kind
    name: str
    owner: "Declaration | None"
    node: Node
    name_node: Node
    doc_comment: Node | None
    supertypes: tuple[str, ...] = ()
    """The simple names of what a type extends and implements."""
    is_interface: bool = False
    trailing_lines: int = 0
    """The node of an indented block reaches up to the next declaration, over this many line breaks."""

    @property
    def symbol(self) -> str:
        return f"{self.owner.symbol}.{self.name}" if self.owner else self.name

    @property
    def first_line(self) -> int:
        return (self.doc_comment or self.node).start_point[0]

    @property
    def name_line(self) -> int:
        return self.name_node.start_point[0]

    @property
    def last_line(self) -> int:
        return self.node.end_point[0] - self.trailing_lines


@dataclass(frozen=True, slots=True)
class Outline:
    package: str
    declarations: list[Declaration]
    """In the order of the source, so a type comes before its members."""
    root: Node | None = None


class Details(NamedTuple):
    """What a caller needs to know of a declaration."""

    signature: str
    visibility: Visibility
    is_static: bool
    is_deprecated: bool
    overrides: bool
    returns: str
    """For a type or a constructor, this is the type's own name."""
    parameter_types: tuple[str, ...]
    parameter_names: tuple[str, ...]
    body: Node | None
    is_instantiable: bool = False
    """Whether it is a class that can be created from anywhere: not abstract, and with no outer instance."""


class Documentation(NamedTuple):
    """A declaration's comment as plain text."""

    summary: str = ""
    """The first sentence."""
    description: str = ""
    returns: str = ""
    parameters: int = 0
    """How many parameters it describes."""
    deprecated: bool = False


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""

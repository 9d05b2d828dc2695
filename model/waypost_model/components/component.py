"""A reusable component: a method, a constructor, a type, or an entry of the catalog."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import msgspec

from waypost_model.languages.declarations import Kind, Visibility


class Component(msgspec.Struct, array_like=True, frozen=True):
    name: str
    """Qualified: `java.util.Arrays.asList`. A constructor repeats its class's name."""
    kind: Kind = Kind.METHOD
    signature: str = ""
    summary: str = ""
    package: str = ""
    path: str = ""
    line: int = 0
    """The line of its name, counted from 0."""
    lead: str = ""
    """What stands before the name on that line: its length in any encoding is the column."""
    first_line: int = 0
    last_line: int = 0
    visibility: Visibility = Visibility.PUBLIC
    is_static: bool = False
    is_deprecated: bool = False
    is_instantiable: bool = False
    """Whether the type that it is or belongs to can be created from anywhere."""
    overrides: bool = False
    returns: str = ""
    parameter_types: tuple[str, ...] = ()
    parameter_names: tuple[str, ...] = ()
    supertypes: tuple[str, ...] = ()
    """The supertypes of its class."""
    facets: dict[str, str] = {}
    declared: tuple[str, ...] = ()
    """The facets that someone has stated, rather than Waypost derived."""
    code_name: str = ""
    """The qualified name of its code, where a catalog entry has a name of its own."""

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def class_name(self) -> str:
        """The simple name of the type that it is or belongs to."""
        return self.class_qualified_name.rpartition(".")[2]

    @property
    def class_qualified_name(self) -> str:
        return self.name if self.kind is Kind.TYPE else self.name.rpartition(".")[0]

    @property
    def symbol(self) -> str:
        """Its name without the package, such as `Pipe.Reader.close`."""
        return self.name.removeprefix(f"{self.package}.")

    @property
    def purpose(self) -> str:
        """What it is for, whatever class it was put in. Without a summary, its parameters say what it works on."""
        return f"{self.simple_name}. {self.summary or self._parameters}"

    @property
    def description(self) -> str:
        """This is what its vector is made of."""
        return f"{self.class_name} {self.purpose}" if self.kind is Kind.METHOD else self.purpose

    @property
    def _parameters(self) -> str:
        named = self.parameter_names[:1] != ("arg0",)
        return " ".join(self.parameter_types + self.parameter_names * named)


@dataclass(slots=True)
class ParsedComponent:
    """A component with the texts that it is indexed by, but that the index does not keep."""

    component: Component
    doc: str = ""
    code: str = ""
    calls: Sequence[str] = ()
    """Each is `Class.method`. Only `extract_with_calls` works this out, and the next."""
    file_uses: Collection[str] = ()
    own_members: Collection[str] = ()
    """The fields and other methods of its class that its code names. Only `extract_named_on` works this out."""

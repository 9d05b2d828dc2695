"""A reusable component: a method, a constructor, a type, or an entry of the catalog."""

from dataclasses import dataclass

import msgspec

from waypost_model.languages.declarations import Kind, Visibility
from waypost_model.text.terms import split_identifier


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
    overrides: bool = False
    returns: str = ""
    parameter_types: tuple[str, ...] = ()
    parameter_names: tuple[str, ...] = ()
    supertypes: tuple[str, ...] = ()
    """The supertypes of its class."""
    facets: dict[str, str] = {}
    declared: tuple[str, ...] = ()
    """The facets that someone has stated, rather than Waypost derived."""

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def class_name(self) -> str:
        """The simple name of the type that it is or belongs to."""
        owner = self.name if self.kind is Kind.TYPE else self.name.rpartition(".")[0]
        return owner.rpartition(".")[2]

    @property
    def symbol(self) -> str:
        """Its name without the package, such as `Pipe.Reader.close`."""
        return self.name.removeprefix(f"{self.package}.")

    @property
    def purpose(self) -> str:
        """What it is for, whatever class it was put in."""
        return f"{' '.join(split_identifier(self.simple_name))}. {self.summary}"[:240]

    @property
    def explained_purpose(self) -> str:
        """Without Javadoc, its parameters have to say what it works on."""
        parameters = split_identifier(" ".join([*self.parameter_types, *self.parameter_names]))
        return self.purpose if self.summary else self.purpose + " ".join(parameters)

    @property
    def encoder_text(self) -> str:
        """What the sentence encoder reads."""
        names = [self.class_name, self.simple_name] if self.kind is Kind.METHOD else [self.class_name]
        return f"{' '.join(split_identifier(' '.join(names)))}. {self.summary}"[:240]


@dataclass(frozen=True, slots=True)
class ParsedComponent:
    """A component with the texts that it is indexed by, but that the index does not keep."""

    component: Component
    doc: str = ""
    code: str = ""
    uses_its_class: bool = False
    """Whether its code names a field or another method of its class. Only `extract_named_on` works this out."""

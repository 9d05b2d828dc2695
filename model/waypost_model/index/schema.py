"""How an index declares what its rows hold.

A schema is a class whose attributes are search fields (upper case) and stored columns (lower case). Every row also
has an owner, the path or commit that it came from, by which it is replaced or deleted.
"""

from zlib import crc32

import numpy as np

from waypost_model.arrays import Keys
from waypost_model.code_digest import code_digest


class Field:
    """A part of a row that is searched by itself. All fields share one inverted index, and salt their keys."""

    def __set_name__(self, schema: type, name: str) -> None:
        self._salt = np.array(crc32(name.lower().replace("_", " ").encode()), np.uint32)

    def __call__(self, terms: Keys) -> Keys:
        """Return the keys under which these terms are indexed in this field."""
        return terms ^ self._salt


class Column:
    def __set_name__(self, schema: type, name: str) -> None:
        self.name = name


class NumberColumn(Column):
    """One integer for each row."""


class ListColumn(Column):
    """A list of any length for each row."""

    def __init__(self, dtype: type[np.integer]) -> None:
        self.dtype = dtype


class TextColumn(ListColumn):
    """A string for each row, stored as UTF-8."""

    def __init__(self) -> None:
        super().__init__(np.uint8)


class Schema:
    """Subclasses stand in the module that builds their rows, because `format` hashes that module."""

    @classmethod
    def number_columns(cls) -> list[NumberColumn]:
        return [column for column in vars(cls).values() if isinstance(column, NumberColumn)]

    @classmethod
    def list_columns(cls) -> list[ListColumn]:
        return [column for column in vars(cls).values() if isinstance(column, ListColumn)]

    @classmethod
    def format(cls) -> str:
        """Name the format of cached rows. It changes with the schema, and with any code that fills or stores it."""
        return f"{cls.__name__} {code_digest(cls.__module__)} {code_digest('waypost_model.index.store')}"


class Owner:
    """The columns that every row has."""

    owner = NumberColumn()
    """The `identity` of its owner."""
    owner_name = TextColumn()

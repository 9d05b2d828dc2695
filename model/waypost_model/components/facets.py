"""The 18 facets of Nagaraju and Reddy, and the values that each may take."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from waypost_model.errors import InputError
from waypost_model.text.tables import column_key

_OPEN: tuple[str, ...] = ()
_GROWTH = ("one", "log n", "n", "n log n", "n squared", "n cubed", "exponential")

VALUES: dict[str, tuple[str, ...]] = {
    "operating_system": ("any", "linux", "windows", "macos", "unix", "android", "ios"),
    "language": _OPEN,
    "return_type": ("void", "primitive", "derived", "user defined"),
    "number_of_parameters": ("zero", "one", "two", "three", "four", "five", "more than five"),
    "parameter_types": ("none", "primitive", "derived", "user defined", "mixed"),
    "recursion": ("recursive", "non recursive"),
    "development_model": ("agile", "waterfall", "spiral", "rad", "incremental", "prototype", "v model"),
    "already_modified": ("yes", "no"),
    "time_complexity": _GROWTH,
    "space_complexity": _GROWTH,
    "reusability": ("fully reusable", "partially reusable", "not reusable"),
    "documentation": ("excellent", "good", "poor", "none"),
    "reliability": ("up to twenty", "up to forty", "up to sixty", "up to eighty", "up to hundred"),
    "risk": ("low", "medium", "high"),
    "file_type": ("code", "test", "document", "design", "configuration", "binary"),
    "data_source": ("none", "parameters", "file input", "database", "network", "keyboard"),
    "domain": _OPEN,
    "lines_of_code": ("up to ten", "up to fifty", "up to hundred", "up to thousand", "more than thousand"),
}
LICENCE = "licence"
SEARCHABLE = {**VALUES, LICENCE: _OPEN}
ESTIMATED = frozenset(
    ("operating_system", "time_complexity", "space_complexity", "reusability", "data_source", "risk",
     "already_modified", "documentation")
)  # fmt: skip
"""Where these are derived rather than declared, they are estimates."""
UNKNOWN = "unknown"

_CODE_MASK = 0b111
_SHIFTS = {name: 3 * place for place, name in enumerate(name for name, values in VALUES.items() if values)}
_NAME_ALIASES = {"license": LICENCE, "os": "operating_system", "parameters": "number_of_parameters"}
_VALUE_ALIASES = {
    **dict(zip("012345", VALUES["number_of_parameters"], strict=False)),
    "o(1)": "one",
    "constant": "one",
    "o(log n)": "log n",
    "o(n)": "n",
    "o(n log n)": "n log n",
    "o(n^2)": "n squared",
    "n^2": "n squared",
    "true": "yes",
    "false": "no",
}


def facet_name(spelling: str) -> str | None:
    name = column_key(spelling).replace(" ", "_")
    name = _NAME_ALIASES.get(name, name)
    return name if name in SEARCHABLE else None


def facet_value(name: str, spelling: str) -> str:
    """The listed value that a user means; in an open list, the user's own spelling."""
    allowed = SEARCHABLE[name]
    if not allowed:
        return " ".join(spelling.split())
    value = column_key(spelling)
    value = _VALUE_ALIASES.get(value, value)
    if value not in allowed:
        raise InputError(f"'{spelling}' is not a value of {name}; the values are: {', '.join(allowed)}")
    return value


def checked_facets(given: Iterable[tuple[str, str]], may_clear: bool = False) -> dict[str, str]:
    """With `may_clear`, a facet that is given as empty or `unknown` gets an empty value."""
    facets: dict[str, str] = {}
    for spelling, text in given:
        name = facet_name(spelling)
        if name is None:
            raise InputError(f"'{spelling}' is not a facet; the facets are: {', '.join(SEARCHABLE)}")
        is_cleared = may_clear and text.strip().lower() in ("", UNKNOWN)
        value = "" if is_cleared else facet_value(name, text)
        if not value and not is_cleared:
            raise InputError(f"the facet {name} needs a value")
        if facets.setdefault(name, value).casefold() != value.casefold():
            raise InputError(f"the facet {name} is given twice, as '{facets[name]}' and '{value}'")
    return facets


def packed(facets: Mapping[str, str]) -> tuple[int, dict[str, str]]:
    """Return the facets whose values are listed as one number, three bits for each, and the others as they are."""
    return _packed(tuple(facets.items()))


@lru_cache(maxsize=4096)
def unpacked(number: int) -> dict[str, str]:
    codes = {name: number >> shift & _CODE_MASK for name, shift in _SHIFTS.items()}
    return {name: VALUES[name][code - 1] for name, code in codes.items() if code}


def bits_of(name: str) -> int:
    """Return the bits of a packed number that hold a facet. There are none for a facet whose values are not listed."""
    return _CODE_MASK << _SHIFTS[name] if name in _SHIFTS else 0


def tokens(facets: Mapping[str, str]) -> list[str]:
    """Each value with its facet's name, so that `one` parameter is not `one` as a complexity."""
    return [f"{name}={facets[name].casefold()}" for name in SEARCHABLE if name in facets]


@lru_cache(maxsize=4096)
def _packed(items: tuple[tuple[str, str], ...]) -> tuple[int, dict[str, str]]:
    listed = {name: value for name, value in items if name in _SHIFTS and value in VALUES[name]}
    number = sum(VALUES[name].index(value) + 1 << _SHIFTS[name] for name, value in listed.items())
    return number, {name: value for name, value in items if name not in listed}

"""Whether a component could stand in for a method, going by types alone: there is no compiler to ask."""

from collections.abc import Sequence
from functools import lru_cache

from waypost_model.components.component import Component, erased
from waypost_model.java.declarations import Kind

_FAMILIES = {
    name: family
    for family in (
        "String CharSequence StringBuilder StringBuffer",
        "int long short byte Integer Long Short Byte Number",
        "double float Double Float",
        "boolean Boolean",
        "char Character",
        "Collection List Set Iterable ArrayList HashSet LinkedList Queue Deque",
        "Map HashMap TreeMap LinkedHashMap Properties",
        "File Path",
        "Throwable Exception",
    )
    for name in family.split()
}


@lru_cache(maxsize=50_000)
def type_likeness(wanted: str, offered: str) -> float:
    wanted, offered = erased(wanted), erased(offered)
    if wanted == offered:
        return 1.0
    if wanted.endswith("[]") and offered.endswith("[]"):
        return 0.9 * type_likeness(wanted[:-2], offered[:-2])
    if _FAMILIES.get(wanted, wanted) == _FAMILIES.get(offered, offered):
        return 0.8
    if _is_open(offered):
        return 0.9 if _is_open(wanted) else 0.4
    return 0.4 if _is_many(wanted) and _is_many(offered) else 0.0


def type_fit(parameters: Sequence[str], returns: str, offered: Component) -> float:
    """From 0 to 1. An instance method's receiver may be one of the parameters: `text.isBlank()`."""
    if offered.kind is Kind.TYPE:
        return 0.0
    required = [name for name in offered.parameter_types if not name.endswith("...")]
    ways = [offered.parameter_types, required]
    inputs = max(_paired(parameters, way) for way in ways)
    if offered.kind is Kind.METHOD and not offered.is_static:
        inputs = max(0.7 * inputs, *(_paired(parameters, (offered.class_name, *way)) for way in ways))
    output = max(type_likeness(returns, offered.returns), 0.7 * (returns == "void"))  # a result can be ignored
    return 0.7 * inputs + 0.3 * output if returns else inputs


def takes_receiver(parameters: Sequence[str], offered: Component) -> bool:
    return any(type_likeness(parameter, offered.class_name) >= 0.8 for parameter in parameters)


def _paired(wanted: Sequence[str], offered: Sequence[str]) -> float:
    """Each wanted type takes the most alike offered one that is left; order counts for a little."""
    left, total = dict(enumerate(offered)), 0.0
    for place, name in enumerate(wanted):
        likeness = {i: type_likeness(name, other) * (1 if i == place else 0.95) for i, other in left.items()}
        if likeness and max(likeness.values()):
            taken = max(likeness, key=likeness.__getitem__)
            total += likeness[taken]
            del left[taken]
    return total / max(len(wanted), len(offered)) if wanted or offered else 1.0


def _is_open(name: str) -> bool:
    return name == "Object" or (len(name) == 1 and name.isupper())


def _is_many(name: str) -> bool:
    return name.endswith("[]") or "Collection" in _FAMILIES.get(name, "")

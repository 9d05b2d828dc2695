"""Whether a component could stand in for a method, going by types alone: there is no compiler to ask."""

from collections.abc import Sequence
from functools import lru_cache

from waypost_model.components.component import Component
from waypost_model.languages.declarations import Kind
from waypost_model.languages.jvm import erased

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

_ARRAY_FACTOR = 0.9
_SAME_FAMILY = 0.8
_BOTH_GENERIC = 0.9
_LOOSE_FIT = 0.4
_UNUSED_RECEIVER_FACTOR = 0.7
_IGNORED_RESULT = 0.7
_INPUT_WEIGHT, _OUTPUT_WEIGHT = 0.7, 0.3
_OTHER_POSITION_FACTOR = 0.95


@lru_cache(maxsize=50_000)
def type_similarity(wanted: str, offered: str) -> float:
    wanted, offered = erased(wanted), erased(offered)
    if wanted == offered:
        return 1.0
    if wanted.endswith("[]") and offered.endswith("[]"):
        return _ARRAY_FACTOR * type_similarity(wanted[:-2], offered[:-2])
    if _FAMILIES.get(wanted, wanted) == _FAMILIES.get(offered, offered):
        return _SAME_FAMILY
    if _is_open(offered):
        return _BOTH_GENERIC if _is_open(wanted) else _LOOSE_FIT
    return _LOOSE_FIT if _is_many(wanted) and _is_many(offered) else 0.0


def type_fit(parameters: Sequence[str], returns: str, offered: Component) -> float:
    """Score from 0 to 1. An instance method's receiver may be one of the parameters: `text.isBlank()`."""
    if offered.kind is Kind.TYPE:
        return 0.0
    required = [name for name in offered.parameter_types if not name.endswith("...")]
    ways = [offered.parameter_types, required]
    inputs = max(_paired(parameters, way) for way in ways)
    if offered.kind is Kind.METHOD and not offered.is_static:
        inputs = max(
            _UNUSED_RECEIVER_FACTOR * inputs, *(_paired(parameters, (offered.class_name, *way)) for way in ways)
        )
    output = max(type_similarity(returns, offered.returns), _IGNORED_RESULT * (returns == "void"))
    return _INPUT_WEIGHT * inputs + _OUTPUT_WEIGHT * output if returns else inputs


def takes_receiver(parameters: Sequence[str], offered: Component) -> bool:
    return any(type_similarity(parameter, offered.class_name) >= _SAME_FAMILY for parameter in parameters)


def _paired(wanted: Sequence[str], offered: Sequence[str]) -> float:
    """Each wanted type takes the most alike offered one that is left; order counts for a little."""
    left, total = dict(enumerate(offered)), 0.0
    for place, name in enumerate(wanted):
        similarity = {
            i: type_similarity(name, other) * (1 if i == place else _OTHER_POSITION_FACTOR) for i, other in left.items()
        }
        if similarity and max(similarity.values()):
            taken = max(similarity, key=similarity.__getitem__)
            total += similarity[taken]
            del left[taken]
    return total / max(len(wanted), len(offered)) if wanted or offered else 1.0


def _is_open(name: str) -> bool:
    return name == "Object" or (len(name) == 1 and name.isupper())


def _is_many(name: str) -> bool:
    return name.endswith("[]") or "Collection" in _FAMILIES.get(name, "")

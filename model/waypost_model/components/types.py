"""Whether a component could stand in for a method, going by types alone: there is no compiler to ask."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from waypost_model.components.component import Component
from waypost_model.languages.declarations import Kind
from waypost_model.languages.jvm import erased

_FAMILIES = {
    name: family.split()[0]
    for family in (
        "CharSequence String StringBuilder StringBuffer Appendable",
        "Number int long short byte Integer Long Short Byte",
        "double float Double Float",
        "boolean Boolean",
        "char Character",
        "Iterable Collection List Set ArrayList HashSet LinkedList Queue Deque",
        "Map HashMap TreeMap LinkedHashMap Properties",
        "Path File",
        "Throwable Exception",
        "Closeable AutoCloseable",
    )
    for name in family.split()
}
_WIDEST = frozenset({"CharSequence", "Iterable", "Collection", "Map", "Throwable", "long", "double"})
_MADE_FROM_TEXT = frozenset({"Path", "Charset", "Pattern", "URI", "URL", "char"})

_ARRAY_FACTOR = 0.9
_WIDER, _SAME_FAMILY, _BOTH_GENERIC, _CONVERTIBLE, _LOOSE_FIT = 0.95, 0.8, 0.9, 0.6, 0.4
_UNUSED_RECEIVER_FACTOR = 0.7
_IGNORED_RESULT = 0.7
_INPUT_WEIGHT, _OUTPUT_WEIGHT = 0.7, 0.3
_OTHER_POSITION_FACTOR = 0.95


class TypeFit(NamedTuple):
    inputs: float
    """From 0 to 1, as is `output`."""
    output: float
    lacks_receiver: bool
    """Whether the caller would have to get an instance from somewhere."""

    @property
    def score(self) -> float:
        inputs = self.inputs * (_UNUSED_RECEIVER_FACTOR if self.lacks_receiver else 1)
        return _INPUT_WEIGHT * inputs + _OUTPUT_WEIGHT * self.output


def type_fit(parameters: tuple[str, ...], returns: str, offered: Component) -> TypeFit:
    """An instance method's receiver may be one of the parameters: `text.isBlank()`. An empty `returns` fits all."""
    if offered.kind is Kind.TYPE:
        return TypeFit(0, 0, False)
    output = max(type_similarity(offered.returns, returns), type_similarity(returns, offered.returns)) if returns else 1
    output = max(output, _IGNORED_RESULT * (returns == "void"))
    inputs = _inputs_fit(parameters, offered.parameter_types)
    if offered.kind is not Kind.METHOD or offered.is_static:
        return TypeFit(inputs, output, False)
    as_receiver = _inputs_fit(parameters, (offered.class_name, *offered.parameter_types))
    is_given = any(type_similarity(each, offered.class_name) >= _CONVERTIBLE for each in parameters)
    if is_given and as_receiver >= _UNUSED_RECEIVER_FACTOR * inputs:
        return TypeFit(as_receiver, output, False)
    return TypeFit(inputs, output, True)


@lru_cache(maxsize=50_000)
def type_similarity(given: str, wanted: str) -> float:
    """Score from 0 to 1 how well a value of one type serves where another is wanted."""
    given, wanted = erased(given), erased(wanted)
    if given == wanted:
        return 1.0
    if given.endswith("[]") and wanted.endswith("[]"):
        return _ARRAY_FACTOR * type_similarity(given[:-2], wanted[:-2])
    if _family(given) == _family(wanted):
        return _BOTH_GENERIC if _family(given) == "Object" else _WIDER if wanted in _WIDEST else _SAME_FAMILY
    if given == "String" and _family(wanted) in _MADE_FROM_TEXT:
        return _CONVERTIBLE
    return _LOOSE_FIT if _family(wanted) == "Object" or (_is_many(given) and _is_many(wanted)) else 0.0


def is_everyday_type(name: str) -> bool:
    bare = erased(name).rstrip("[]")
    return bare in _FAMILIES or bare == "Class" or _family(bare) == "Object"


@lru_cache(maxsize=20_000)
def shape_of(inputs: tuple[str, ...], returns: str) -> tuple[str, ...]:
    """Name each type exactly and by its family. These are the terms by which signatures are retrieved."""
    roles = [("out", erased(returns))] * bool(returns) + [("in", erased(name)) for name in inputs]
    return tuple(term for role, name in roles for term in (f"{role} {name}", f"{role} like {_family(name)}"))


@lru_cache(maxsize=20_000)
def _inputs_fit(given: tuple[str, ...], wanted: tuple[str, ...]) -> float:
    return max(_paired(given, wanted), _paired(given, [name for name in wanted if not name.endswith("...")]))


def _paired(given: Sequence[str], wanted: Sequence[str]) -> float:
    """Each given type takes the most alike wanted one that is left; order counts for a little."""
    left, total = dict(enumerate(wanted)), 0.0
    for place, name in enumerate(given):
        similarity = {
            i: type_similarity(name, other) * (1 if i == place else _OTHER_POSITION_FACTOR) for i, other in left.items()
        }
        if similarity and max(similarity.values()):
            taken = max(similarity, key=similarity.__getitem__)
            total += similarity[taken]
            del left[taken]
    return total / max(len(given), len(wanted)) if given or wanted else 1.0


def _family(name: str) -> str:
    return "Object" if len(name) == 1 and name.isupper() else _FAMILIES.get(name, name)


def _is_many(name: str) -> bool:
    return name.endswith("[]") or _family(name) == "Iterable"

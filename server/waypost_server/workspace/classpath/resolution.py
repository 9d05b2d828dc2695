"""From a module's declared dependencies to all that it can use, by the rules of Maven or of Gradle."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from waypost_server.workspace.classpath.dependencies import Dependency, Module, Name, Scope
from waypost_server.workspace.classpath.versions import version_key

MOST_DEPENDENCIES = 5000
_MOST_ROUNDS = 10

_Key = tuple[str, str, str]
DependenciesOf = Callable[[Dependency], Sequence[Dependency]]


@dataclass(frozen=True, slots=True)
class Resolved:
    dependency: Dependency
    is_direct: bool
    for_tests: bool


@dataclass
class _Graph:
    chosen: dict[_Key, Dependency] = field(default_factory=dict)
    edges: dict[_Key, list[Dependency]] = field(default_factory=dict)


def resolve_nearest(module: Module, dependencies_of: DependenciesOf) -> list[Resolved]:
    """In Maven the version nearest to the module wins, and a scope that the module itself declares is final."""
    graph = _walk(module, dependencies_of, lambda dependency: dependency.version)
    direct = {each.key for each in module.dependencies}
    return _with_scopes(module, graph, lambda edge: edge.scope is Scope.COMPILE and edge.key not in direct)


def resolve_highest(module: Module, dependencies_of: DependenciesOf) -> list[Resolved]:
    """In Gradle the highest version wins. It may bring other dependencies, so the walk is repeated until it settles."""

    def compiled_against(dependency: Dependency) -> list[Dependency]:
        return [each for each in dependencies_of(dependency) if each.scope is Scope.COMPILE]

    highest: dict[Name, str] = dict(module.least_versions)
    for _ in range(_MOST_ROUNDS):
        graph = _walk(module, compiled_against, lambda each: _higher(each.version, highest.get(each.name, "")))
        before = dict(highest)
        for each in (*module.dependencies, *(edge for edges in graph.edges.values() for edge in edges)):
            highest[each.name] = _higher(each.version, highest.get(each.name, ""))
        if all(highest.get(each.name) == each.version for each in graph.chosen.values()) or highest == before:
            break
    return _with_scopes(module, graph, lambda edge: True)


def _walk(module: Module, dependencies_of: DependenciesOf, version_of: Callable[[Dependency], str]) -> _Graph:
    """Breadth first, so that the nearest declaration of each artifact is the one that counts."""
    graph, waiting = _Graph(), deque(module.dependencies)
    while waiting and len(graph.chosen) < MOST_DEPENDENCIES:
        if (dependency := waiting.popleft()).key in graph.chosen:
            continue
        dependency = graph.chosen[dependency.key] = dependency._replace(version=version_of(dependency))
        passed_on = (each for each in dependencies_of(dependency) if each.scope in (Scope.COMPILE, Scope.RUNTIME))
        graph.edges[dependency.key] = [
            _as_managed(each, module.managed.get(each.name, each), dependency.exclusions)
            for each in passed_on
            if not (each.is_optional or _is_excluded(each, dependency.exclusions))
        ]
        waiting += graph.edges[dependency.key]
    return graph


def _with_scopes(module: Module, graph: _Graph, passes_to_main: Callable[[Dependency], bool]) -> list[Resolved]:
    in_main = [each.key for each in module.dependencies if each.scope in (Scope.COMPILE, Scope.PROVIDED)]
    reached, direct = set(in_main), {each.key for each in module.dependencies}
    for key in in_main:
        further = {e.key for e in graph.edges.get(key, ()) if passes_to_main(e) or _is_managed_as_provided(e)} - reached
        in_main += further
        reached |= further
    return [Resolved(each, key in direct, key not in reached) for key, each in graph.chosen.items()]


def _is_managed_as_provided(edge: Dependency) -> bool:
    """Only the module's own management can give a transitive dependency this scope."""
    return edge.scope is Scope.PROVIDED


def _as_managed(declared: Dependency, managed: Dependency, inherited: frozenset[Name]) -> Dependency:
    return declared._replace(
        version=managed.version or declared.version,
        scope=managed.scope or declared.scope,
        exclusions=declared.exclusions | managed.exclusions | inherited,
    )


def _is_excluded(dependency: Dependency, exclusions: Iterable[Name]) -> bool:
    return any(group in ("*", dependency.group) and name in ("*", dependency.artifact) for group, name in exclusions)


def _higher(one: str, other: str) -> str:
    """A version that is not known loses to any that is."""
    return max(one, other, key=lambda version: (bool(version) and "$" not in version, version_key(version)))

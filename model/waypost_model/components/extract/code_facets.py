"""The facets that code shows by itself. Those that it doesn't are left out, not guessed."""

import re
from bisect import bisect_left

from waypost_model.components.component import Component
from waypost_model.components.facets import LICENCE, VALUES
from waypost_model.languages.declarations import Documentation, Kind, Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.jvm import PRIMITIVES, erased
from waypost_model.languages.language import ComponentReader

_JDK_IMPORT = re.compile(r"^import\s+javax?\.[\w.]*\.(\w+)\s*;", re.MULTILINE)
_ALWAYS_PLATFORM = frozenset(
    """Boolean Byte CharSequence Character Class Collection Comparable Double Enum Exception Float Integer
    Iterable Iterator List Long Map Number Object Optional Runnable Set Short String StringBuffer StringBuilder
    Thread Throwable""".split()  # noqa: SIM905
)
_SYSTEMS = {"win32": "windows", "windows": "windows", "linux": "linux", "gtk": "linux", "cocoa": "macos",
            "macosx": "macos", "unix": "unix", "android": "android"}  # fmt: skip
_DATA_SOURCES = {
    "database": ("ResultSet", "PreparedStatement", "EntityManager", "dbcTemplate"),
    "network": ("Socket", "HttpClient", "URLConnection", "HttpRequest"),
    "keyboard": ("System.in)", "System.in.", "System.console"),
    "file input": ("FileReader", "FileInputStream", "Files.read", "Files.lines", "Files.newBufferedReader"),
}
_LICENCES = {
    "Apache License": "Apache-2.0",
    "Eclipse Public License 2.0": "EPL-2.0",
    "Eclipse Public License v1.0": "EPL-1.0",
    '"Classpath" exception': "GPL-2.0-only WITH Classpath-exception-2.0",
    "Permission is hereby granted, free of charge": "MIT",
    "MIT License": "MIT",
}
_SPDX = re.compile(r"SPDX-License-Identifier:[ \t]*([\w.+() -]+\w\)?)")
_GROWS = re.compile(r"\.(?:add|put|append|push)\(")
_ALLOCATES = re.compile(r"new \w+\[[a-z]|\.(?:collect|toList|toArray|copyOf|split|clone)\(")
_TRAVERSES = re.compile(r"\.(?:stream|forEach|addAll|putAll|arraycopy|fill)\(")


class FacetDeriver:
    """Derives the facets of the components of one file."""

    def __init__(self, language: str, reader: ComponentReader, path: str, text: str, package: str) -> None:
        self._reader = reader
        self._is_jdk = package.startswith(("java.", "javax."))
        self._platform_types = _ALWAYS_PLATFORM | set(_JDK_IMPORT.findall(text, 0, 20_000))
        folders = path.lower().split("/")[:-1]
        self._common = {
            "language": language,
            "file_type": "test" if is_test(path) else "code",
            "operating_system": next((_SYSTEMS[name] for name in folders if name in _SYSTEMS), "any"),
        }
        if licence := licence_in(text[:3000]):
            self._common[LICENCE] = licence

    def facets(self, component: Component, doc: Documentation, code: str, overloads: int) -> dict[str, str]:
        """`overloads` counts the class's methods of this name and number of parameters."""
        length = component.last_line - component.line + 1
        facets = self._common | {
            "lines_of_code": VALUES["lines_of_code"][bisect_left((10, 50, 100, 1000), length)],
            "documentation": _documentation(component, doc),
            "reusability": _reusability(component),
        }
        if component.kind is Kind.TYPE:
            return facets
        kinds = {self._type_kind(name) for name in component.parameter_types}
        facets["parameter_types"] = "mixed" if len(kinds) > 1 else next(iter(kinds), "none")
        facets["number_of_parameters"] = VALUES["number_of_parameters"][min(len(component.parameter_types), 6)]
        facets["return_type"] = self._type_kind(component.returns)
        return facets | _behaviour(self._reader, component, code, overloads) if code else facets

    def _type_kind(self, type_name: str) -> str:
        name = erased(type_name)
        if name == "void" or name in PRIMITIVES:
            return "void" if name == "void" else "primitive"
        from_platform = self._is_jdk or name in self._platform_types or type_name.startswith("java.")
        return "derived" if from_platform or name.endswith("]") or len(name) == 1 else "user defined"


def licence_in(header: str) -> str:
    if tag := _SPDX.search(header):
        return tag[1]
    return next((name for phrase, name in _LICENCES.items() if phrase in header), "")


def _documentation(component: Component, doc: Documentation) -> str:
    if not doc.summary:
        return "none"
    needs_return = component.kind is Kind.METHOD and component.returns != "void"
    complete = doc.parameters >= len(component.parameter_types) and (doc.returns or not needs_return)
    return "poor" if doc.description.count(" ") < 3 else "excellent" if complete else "good"


def _reusability(component: Component) -> str:
    if component.visibility is Visibility.PRIVATE or component.is_deprecated:
        return "not reusable"
    stands_alone = component.is_static or component.kind is not Kind.METHOD
    return "fully reusable" if component.visibility is Visibility.PUBLIC and stands_alone else "partially reusable"


def _behaviour(reader: ComponentReader, component: Component, code: str, overloads: int) -> dict[str, str]:
    """Complexity is read off the method's own loops; what it calls is not followed."""
    source = next((name for name, signs in _DATA_SOURCES.items() if any(s in code for s in signs)), None)
    facets = {"data_source": source or ("parameters" if component.parameter_types else "none")}
    if reader.calls_itself(code, component.class_name, component.simple_name, len(component.parameter_types)):
        # With an overload of the same length, only a compiler can tell which one is called.
        return facets | {"recursion": "recursive"} if overloads == 1 else facets
    depth = max(reader.loop_depth(code), bool(_TRAVERSES.search(code)))
    sorts = ".sort(" in code or ".sorted(" in code
    growth = "n log n" if sorts and depth < 2 else ("one", "n", "n squared", "n cubed")[min(depth, 3)]
    allocates = _ALLOCATES.search(code) or (depth and _GROWS.search(code))
    return facets | {
        "recursion": "non recursive",
        "time_complexity": growth,
        "space_complexity": "n" if allocates else "one",
    }

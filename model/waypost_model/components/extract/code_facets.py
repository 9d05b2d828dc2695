"""The facets that code shows by itself. Those that it doesn't are left out, not guessed."""

import re
from bisect import bisect_left

from waypost_model.components.component import Component
from waypost_model.components.facets import LICENCE, VALUES
from waypost_model.languages.bodies import calls_itself, loop_depth
from waypost_model.languages.declarations import Documentation, Kind, Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.jvm import PRIMITIVES, erased

_JDK_IMPORT = re.compile(r"import javax?\.[\w.]*\.(\w+)")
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
_GROWING = ("add", "put", "append", "push")
_ALLOCATING = ("collect", "toList", "toArray", "copyOf", "split", "clone")
_TRAVERSING = ("stream", "forEach", "addAll", "putAll", "arraycopy", "fill")
_TELLING_CALL = re.compile(rf"\.({'|'.join([*_GROWING, *_ALLOCATING, *_TRAVERSING, 'sort', 'sorted'])})\(")
_NEW_ARRAY = re.compile(r"new \w+\[[a-z]")


class FacetDeriver:
    """Derives the facets of the components of one file."""

    def __init__(self, language: str, path: str, package: str, platform_types: set[str], text: str = "") -> None:
        self._is_jdk = package.startswith(("java.", "javax."))
        self._platform_types, self._kinds = platform_types, dict[str, str]()
        self._data_sources = {
            name: found for name, signs in _DATA_SOURCES.items() if (found := [s for s in signs if s in text])
        }
        folders = path.lower().split("/")[:-1]
        self._common = {
            "language": language,
            "file_type": "test" if is_test(path) else "code",
            "operating_system": next((_SYSTEMS[name] for name in folders if name in _SYSTEMS), "any"),
        }
        if licence := licence_in(text[:3000]):
            self._common[LICENCE] = licence

    def of_header(self, component: Component) -> dict[str, str]:
        """These show in a compiled class too."""
        facets = self._common | {"reusability": _reusability(component)}
        if component.kind is not Kind.TYPE:
            kinds = {self._type_kind(each).replace("void", "primitive") for each in component.parameter_types}
            facets["parameter_types"] = "mixed" if len(kinds) > 1 else kinds.pop() if kinds else "none"
            facets["number_of_parameters"] = VALUES["number_of_parameters"][min(len(component.parameter_types), 6)]
            facets["return_type"] = self._type_kind(component.returns)
        return facets

    def facets(self, component: Component, doc: Documentation, code: str, overloads: int) -> dict[str, str]:
        """`overloads` counts the class's methods of this name and number of parameters."""
        facets, length = self.of_header(component), component.last_line - component.line + 1
        facets["lines_of_code"] = VALUES["lines_of_code"][bisect_left((10, 50, 100, 1000), length)]
        facets["documentation"] = _documentation(component, doc)
        if code:
            facets["data_source"] = "parameters" if component.parameter_types else "none"
            for name, signs in reversed(self._data_sources.items()):
                if any(sign in code for sign in signs):
                    facets["data_source"] = name
            facets |= _behaviour(component, code, overloads)
        return facets

    def _type_kind(self, type_name: str) -> str:
        if type_name not in self._kinds:
            name = erased(type_name)
            is_known = name in _ALWAYS_PLATFORM or name in self._platform_types or type_name.startswith("java.")
            is_derived = self._is_jdk or is_known or name.endswith("]") or len(name) == 1
            kind = "primitive" if name in PRIMITIVES else "derived" if is_derived else "user defined"
            self._kinds[type_name] = "void" if name == "void" else kind
        return self._kinds[type_name]


def platform_imports(text: str) -> set[str]:
    return set(_JDK_IMPORT.findall(text, 0, 20_000))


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


def _behaviour(component: Component, code: str, overloads: int) -> dict[str, str]:
    """Complexity is read off the method's own loops; what it calls is not followed."""
    name = component.simple_name
    if name in code and calls_itself(code, component.class_name, name, len(component.parameter_types)):
        # With an overload of the same length, only a compiler can tell which one is called.
        return {"recursion": "recursive"} if overloads == 1 else {}
    called = set(_TELLING_CALL.findall(code))
    depth = max(loop_depth(code), not called.isdisjoint(_TRAVERSING))
    sorts = "sort" in called or "sorted" in called
    growth = "n log n" if sorts and depth < 2 else ("one", "n", "n squared", "n cubed")[min(depth, 3)]
    allocates = not called.isdisjoint(_ALLOCATING + _GROWING * bool(depth)) or _NEW_ARRAY.search(code)
    return {"recursion": "non recursive", "time_complexity": growth, "space_complexity": "n" if allocates else "one"}

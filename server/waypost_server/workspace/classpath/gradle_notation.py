"""The ways in which a Gradle script names a dependency: strings, maps, variables and version catalogs."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from waypost_server.workspace.classpath.dependencies import Dependency
from waypost_server.workspace.classpath.gradle_metadata import version_in
from waypost_server.workspace.classpath.gradle_scripts import strings_in
from waypost_server.workspace.classpath.repositories import interpolated

_REFERENCE = re.compile(r"""\$\{[^{}]*?["']([\w.-]+)["'][^{}]*\}|\$\{([\w.]+?)(?:\.get\(\))?\}|\$([\w.]*\w)""")
_NAMED = re.compile(r"""\b(group|name|module|version|classifier) ?[:=] ?(?:["']([^"']*)["']|([\w.]+))""")
_CONCATENATION = re.compile(r"""(["']) ?\+ ?([\w.]+)""")
_PATH = re.compile(r"[A-Za-z_][\w.]*")
_COORDINATES = re.compile(r"([^:\s]+):([^:@\s]+)(?::([^:@!]*))?(?:!!)?(?::([\w-]+))?(?:@(\w+))?")


class _Variables(dict[str, str]):
    """`versions.guava` and `rootProject.ext.guava` are both known as `guava`."""

    def get(self, name: str, default: Any = None, /) -> Any:
        return super().get(name, super().get(name.rpartition(".")[2], default))


@dataclass
class Notation:
    """The names that one project's script can use."""

    versions: _Variables = field(default_factory=_Variables)
    coordinates: _Variables = field(default_factory=_Variables)
    catalogs: dict[str, list[str]] = field(default_factory=dict)
    """The coordinates for each accessor, such as `libs.jackson.core`, `libs.bundles.json` or `libs.plugins.boot`."""

    def define(self, name: str, value: str) -> None:
        variables = self.coordinates if ":" in value else self.versions
        variables[name] = variables[name.removeprefix("ext.")] = value

    def read_catalog(self, name: str, text: str) -> None:
        with suppress(tomllib.TOMLDecodeError, AttributeError, TypeError, RecursionError):
            catalog: dict[str, Any] = tomllib.loads(text)
            versions = {alias: version_in(value) for alias, value in catalog.get("versions", {}).items()}
            self.versions |= {_accessor(f"{name}.versions", alias): value for alias, value in versions.items()}
            for prefix, section in ((name, "libraries"), (f"{name}.plugins", "plugins")):
                entries = catalog.get(section, {}).items()
                self.catalogs |= {_accessor(prefix, alias): [_written_out(entry, versions)] for alias, entry in entries}
            for alias, members in catalog.get("bundles", {}).items():
                listed = [each for member in members for each in self.catalogs.get(_accessor(name, member), [])]
                self.catalogs[_accessor(f"{name}.bundles", alias)] = listed

    def expanded(self, text: str) -> str:
        return interpolated(text, _REFERENCE, self.versions)

    def named_arguments(self, arguments: str) -> dict[str, str]:
        found = _NAMED.findall(arguments)
        return {name: self.expanded(f"${variable}" if variable else literal) for name, literal, variable in found}

    def dependencies(self, arguments: str) -> Iterator[Dependency]:
        for written in self._coordinates_in(_CONCATENATION.sub(r"${\2}\1", arguments)):
            if found := _COORDINATES.fullmatch(self.expanded(written)):
                group, artifact, version, classifier, kind = found.groups("")
                yield Dependency(
                    group, artifact, version, suffix=f"-{classifier}" * bool(classifier) + f".{kind or 'jar'}"
                )

    def _coordinates_in(self, arguments: str) -> list[str]:
        strings, named = strings_in(arguments), self.named_arguments(arguments)
        if "group" in named and "name" in named:
            return [":".join(named.get(part, "") for part in ("group", "name", "version", "classifier")).rstrip(":")]
        if strings and "kotlin(" in arguments:
            return [":".join(["org.jetbrains.kotlin", f"kotlin-{strings[0]}", *(strings[1:] or ["$kotlin"])])]
        if strings:
            return strings if ":" in strings[0] or len(strings) == 1 else [":".join(strings[:3])]
        paths = (path.removesuffix(".get").removesuffix(".asProvider") for path in _PATH.findall(arguments))
        return [each for path in paths for each in self.catalogs.get(path) or [self.coordinates.get(path, "")]]


def _accessor(prefix: str, alias: str) -> str:
    return f"{prefix}.{re.sub('[-_]', '.', alias)}"


def _written_out(entry: str | Mapping[str, Any], versions: Mapping[str, str]) -> str:
    if isinstance(entry, str):
        return entry
    version = entry.get("version", "")
    version = (
        versions.get(version["ref"], "") if isinstance(version, dict) and "ref" in version else version_in(version)
    )
    name = entry.get("module") or entry.get("id") or f"{entry.get('group')}:{entry.get('name')}"
    return f"{name}:{version}".rstrip(":")

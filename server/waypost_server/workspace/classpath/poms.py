"""Maven's effective POM: a project with its parents, active profiles, properties and imported BOMs."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from waypost_model.languages.paths import folder_of
from waypost_server.workspace.classpath.dependencies import NOT_ON_DISK, Dependency, Name, Scope
from waypost_server.workspace.classpath.repositories import Repositories, interpolated, parse_xml
from waypost_server.workspace.classpath.versions import is_in, is_range, newest_in

_PROPERTY = re.compile(r"\$\{([^${}]+)\}")
_SCOPES = {"compile": Scope.COMPILE, "provided": Scope.PROVIDED, "runtime": Scope.RUNTIME, "test": Scope.TEST}
_SUFFIXES = {"jar": ".jar", "bundle": ".jar", "ejb": ".jar", "maven-plugin": ".jar", "test-jar": ".jar", "aar": ".aar"}
_COORDINATES = ("groupId", "artifactId", "version")
_MOST_PARENTS = 20


@dataclass
class Pom:
    name: Name = ("", "")
    version: str = ""
    has_code: bool = True
    dependencies: list[Dependency] = field(default_factory=list)
    managed: dict[Name, Dependency] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    """The paths of its `system` dependencies, from its own folder."""
    problems: dict[str, str] = field(default_factory=dict)


class _Document(NamedTuple):
    project: Element
    path: str | None
    """It has one if it is in the workspace."""

    def own(self, tag: str) -> str:
        """A group and a version are inherited."""
        return (self.project.findtext(tag) or self.project.findtext(f"parent/{tag}", "")).strip()


class Poms:
    def __init__(
        self, repositories: Repositories, texts: Mapping[str, str], options: Mapping[str, str], java: str
    ) -> None:
        """`texts` are the workspace's POMs by path, `options` its `-D` properties, and `java` the JDK's version."""
        self._repositories, self._options, self._java = repositories, options, java
        parsed = {path: parse_xml(text) for path, text in texts.items()}
        self._own = {path: _Document(project, path) for path, project in parsed.items() if project is not None}
        self._own_by_name = {
            (each.own("groupId"), each.own("artifactId")): each for each in reversed(self._own.values())
        }
        self._documents: dict[tuple[str, str, str], _Document | None] = {}
        self._effective: dict[Element, Pom] = {}

    def of_workspace(self, path: str) -> Pom:
        return self._pom(self._own[path]) if path in self._own else Pom(problems={path: "it is not well-formed XML"})

    def of(self, group: str, artifact: str, version: str) -> Pom | None:
        document = self._document(group, artifact, version)
        return self._pom(document) if document else None

    def is_own(self, group: str, artifact: str, version: str) -> bool:
        document = self._own_by_name.get((group, artifact))
        return document is not None and (document.own("version") == version or "$" in document.own("version"))

    def _document(self, group: str, artifact: str, version: str) -> _Document | None:
        if self.is_own(group, artifact, version):
            return self._own_by_name[group, artifact]
        if is_range(version):
            version = newest_in(version, self._repositories.versions(group, artifact))
        if (key := (group, artifact, version)) not in self._documents:
            project = parse_xml(self._repositories.text(*key, ".pom"))
            self._documents[key] = None if project is None else _Document(project, None)
        return self._documents[key]

    def _pom(self, document: _Document) -> Pom:
        if document.project in self._effective:
            return self._effective[document.project]
        pom = self._effective[document.project] = Pom()  # stored first, since BOMs may import each other
        sections = [s for each in reversed(self._lineage(document, pom)) for s in self._active_sections(each.project)]
        values = self._properties(document, sections)
        pom.name, pom.version = (values["project.groupId"], values["project.artifactId"]), values["project.version"]
        pom.has_code = document.project.findtext("packaging", "").strip() != "pom"
        self._read_management(pom, sections, values)
        declared = {}
        for element in (each for section in sections for each in section.iterfind("dependencies/dependency")):
            if file := _value(element, "systemPath", values):
                pom.files.append(file)
            else:
                dependency = _dependency(element, values)
                declared[dependency.key] = _with_defaults(dependency, pom.managed.get(dependency.name))
        pom.dependencies = list(declared.values())
        if (moved := document.project.find("distributionManagement/relocation")) is not None:
            group, artifact, version = (_value(moved, tag, values) or values[f"project.{tag}"] for tag in _COORDINATES)
            pom.dependencies, pom.has_code = [Dependency(group, artifact, version, Scope.COMPILE)], False
        return pom

    def _lineage(self, document: _Document, pom: Pom) -> list[_Document]:
        lineage = [document]
        while len(lineage) < _MOST_PARENTS and (parent := lineage[-1].project.find("parent")) is not None:
            group, artifact, version = (_value(parent, tag, self._options) for tag in _COORDINATES)
            found = self._beside(lineage[-1], parent, artifact) or self._document(group, artifact, version)
            if found is None:
                pom.problems[f"{group}:{artifact}:{version}"] = f"this parent POM is {NOT_ON_DISK}"
                break
            lineage.append(found)
        return lineage

    def _beside(self, child: _Document, parent: Element, artifact: str) -> _Document | None:
        if child.path is None:
            return None
        path = posixpath.normpath(posixpath.join(folder_of(child.path), parent.findtext("relativePath", "..").strip()))
        found = self._own.get(path) or self._own.get(posixpath.normpath(f"{path}/pom.xml"))
        return found if found and found is not child and found.own("artifactId") == artifact else None

    def _active_sections(self, project: Element) -> list[Element]:
        """A profile that is active by default gives way to any other that is active."""
        profiles = project.findall("profiles/profile")
        active = [each for each in profiles if self._is_activated(each.find("activation"))]
        by_default = [each for each in profiles if each.findtext("activation/activeByDefault", "").strip() == "true"]
        return [project, *(active or by_default)]

    def _is_activated(self, activation: Element | None) -> bool:
        """Conditions on the system and on files count as not met."""
        conditions = [each for each in (() if activation is None else activation) if each.tag != "activeByDefault"]
        return bool(conditions) and all(map(self._holds, conditions))

    def _holds(self, condition: Element) -> bool:
        if condition.tag == "jdk":
            wanted = (condition.text or "").strip()
            matches = is_in(wanted, self._java) if is_range(wanted) else self._java.startswith(wanted.lstrip("!"))
            return matches != wanted.startswith("!")
        name, value = _value(condition, "name", {}), _value(condition, "value", {})
        given = self._options.get(name.lstrip("!"))
        matches = (
            (given == value.lstrip("!")) != value.startswith("!") if value else (given is None) == name.startswith("!")
        )
        return condition.tag == "property" and matches

    def _properties(self, document: _Document, sections: list[Element]) -> dict[str, str]:
        values = {p.tag: (p.text or "").strip() for section in sections for p in section.iterfind("properties/*")}
        values |= {**self._options, "basedir": ".", "project.basedir": "."}
        for tag in _COORDINATES:
            own, parent = document.own(tag), document.project.findtext(f"parent/{tag}", "").strip()
            values |= dict.fromkeys([f"project.parent.{tag}", f"parent.{tag}"], parent)
            values |= dict.fromkeys([f"project.{tag}", f"pom.{tag}"], interpolated(own, _PROPERTY, values))
        return values

    def _read_management(self, pom: Pom, sections: list[Element], values: Mapping[str, str]) -> None:
        """What a project declares goes before its parent's, and both go before any BOM's, of which the first counts."""
        boms: dict[Name, Dependency] = {}
        entries = [(element, _dependency(element, values)) for element in _managed_in(sections)]
        for element, dependency in sorted(entries, key=lambda entry: bool(entry[1].key[2])):
            if _value(element, "scope", values) == "import":
                boms.setdefault(dependency.name, dependency)
            else:  # an entry with a classifier says nothing of the plain jar's scope
                pom.managed.setdefault(
                    dependency.name, dependency._replace(scope=None) if dependency.key[2] else dependency
                )
        for bom in boms.values():
            if imported := self.of(bom.group, bom.artifact, bom.version):
                pom.managed, pom.problems = imported.managed | pom.managed, imported.problems | pom.problems
            else:
                pom.problems[str(bom)] = f"this BOM is {NOT_ON_DISK}"


def _managed_in(sections: list[Element]) -> Iterator[Element]:
    for section in reversed(sections):
        yield from section.iterfind("dependencyManagement/dependencies/dependency")


def _dependency(element: Element, values: Mapping[str, str]) -> Dependency:
    fields = {each.tag: interpolated((each.text or "").strip(), _PROPERTY, values) for each in element}
    kind = fields.get("type") or "jar"
    classifier = fields.get("classifier") or "tests" * (kind == "test-jar")
    excluded = element.iterfind("exclusions/exclusion") if "exclusions" in fields else ()
    return Dependency(
        fields.get("groupId", ""),
        fields.get("artifactId", ""),
        fields.get("version", ""),
        _SCOPES.get(fields.get("scope", "")),
        f"-{classifier}" * bool(classifier) + _SUFFIXES[kind] if kind in _SUFFIXES and "$" not in classifier else "",
        fields.get("optional") == "true",
        frozenset((_value(each, "groupId", values), _value(each, "artifactId", values)) for each in excluded),
    )


def _with_defaults(declared: Dependency, managed: Dependency | None) -> Dependency:
    managed = managed or declared
    return declared._replace(
        version=declared.version or managed.version,
        scope=declared.scope or managed.scope or Scope.COMPILE,
        exclusions=declared.exclusions or managed.exclusions,
    )


def _value(element: Element, tag: str, values: Mapping[str, str]) -> str:
    return interpolated(element.findtext(tag, "").strip(), _PROPERTY, values)

"""The classpath of each module of a workspace folder. Build files are only read: a build would run their code."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from waypost_model.confinement import inside
from waypost_model.languages.paths import file_name, folder_of
from waypost_server.workspace.classpath.dependencies import (
    NOT_ON_DISK,
    UNKNOWN_VERSION,
    Classpath,
    Dependency,
    Jar,
    Module,
)
from waypost_server.workspace.classpath.gradle_builds import PROJECT, gradle_modules
from waypost_server.workspace.classpath.gradle_metadata import read_module_metadata
from waypost_server.workspace.classpath.poms import Pom, Poms
from waypost_server.workspace.classpath.repositories import Repositories
from waypost_server.workspace.classpath.resolution import Resolved, resolve_highest, resolve_nearest
from waypost_server.workspace.classpath.versions import is_range, newest_in
from waypost_server.workspace.job import signatures
from waypost_server.workspace.texts import read_source

_MAVEN_OPTION = re.compile(r"-D([\w.-]+)(?:=(\S*))?")


def resolve_classpaths(
    root: Path, build_files: Collection[str], repositories: Repositories, java: str
) -> list[Classpath]:
    """Where a module has both a POM and a Gradle script, the one that resolves better is the one in use."""
    texts = {path: read_source(root, path, {}) for path in sorted(build_files)}
    options = {name: value or "true" for name, value in _MAVEN_OPTION.findall(texts.get(".mvn/maven.config", ""))}
    pom_texts = {path: text for path, text in texts.items() if file_name(path) == "pom.xml"}
    resolver = _Resolver(root, repositories, Poms(repositories, pom_texts, options, java))
    best: dict[str, Classpath] = {}
    for found in (*map(resolver.of_pom, pom_texts), *resolver.of_gradle_builds(texts)):
        best[found.folder] = max(best.get(found.folder, found), found, key=lambda c: (len(c.jars), -len(c.unresolved)))
    return list(best.values())


class _Resolver:
    def __init__(self, root: Path, repositories: Repositories, poms: Poms) -> None:
        self._root, self._repositories, self._poms = root, repositories, poms
        self._metadata, self._file = cache(self._read_metadata), cache(self._find_file)

    def of_pom(self, path: str) -> Classpath:
        pom = self._poms.of_workspace(path)
        module = Module(folder_of(path), pom.dependencies, pom.managed, files=pom.files, problems=pom.problems)
        resolved = resolve_nearest(module, lambda each: self._dependencies_of(each, by_gradle=False))
        return self._classpath(module, resolved, False, f"{self._wrapper('mvn')} dependency:resolve")

    def of_gradle_builds(self, texts: Mapping[str, str]) -> list[Classpath]:
        def dependencies_of(dependency: Dependency) -> Sequence[Dependency]:
            if dependency.group != PROJECT:
                return self._dependencies_of(dependency, by_gradle=True)
            other = modules.get(dependency.artifact, Module("", ()))
            return [
                each._replace(version=each.version or other.least_versions.get(each.name, ""))
                for each in other.dependencies
            ]

        modules, command = gradle_modules(texts, self._poms), f"{self._wrapper('gradle')} testClasses"
        return [
            self._classpath(each, resolve_highest(each, dependencies_of), True, command) for each in modules.values()
        ]

    def _dependencies_of(self, dependency: Dependency, by_gradle: bool) -> Sequence[Dependency]:
        pom = self._metadata(*dependency.name, self._version(dependency), by_gradle)
        return pom.dependencies if pom else ()

    def _classpath(self, module: Module, resolved: list[Resolved], by_gradle: bool, command: str) -> Classpath:
        classpath = Classpath(module.folder, self._own_jars(module), dict(module.problems), command)
        for each in resolved:
            dependency, version = each.dependency, self._version(each.dependency)
            if dependency.group == PROJECT or self._poms.is_own(*dependency.name, version):
                continue
            if not dependency.version or "$" in dependency.version:
                classpath.unresolved[":".join(dependency.name)] = UNKNOWN_VERSION
                continue
            pom = self._metadata(*dependency.name, version, by_gradle)
            if file := self._file(*dependency.name, version, dependency.suffix):
                classpath.jars.append(Jar(str(file), each.is_direct, each.for_tests))
            if pom is None:
                classpath.unresolved[str(dependency)] = f"its POM is {NOT_ON_DISK}" if file else NOT_ON_DISK
            elif pom.has_code and dependency.suffix and not file:
                classpath.unresolved[str(dependency)] = NOT_ON_DISK
            else:
                classpath.unresolved |= pom.problems
        return classpath

    def _own_jars(self, module: Module) -> list[Jar]:
        named = [path for name in module.files if (path := inside(self._root, Path(module.folder, name)))]
        self._repositories.inputs |= signatures(named)
        jars = (jar for path in named for jar in (sorted(path.glob("*.jar")) if path.suffix != ".jar" else [path]))
        return [Jar(str(jar), True, False) for jar in jars if inside(self._root, jar)]

    def _version(self, dependency: Dependency) -> str:
        wanted = dependency.version
        return newest_in(wanted, self._repositories.versions(*dependency.name)) if is_range(wanted) else wanted

    def _read_metadata(self, group: str, artifact: str, version: str, by_gradle: bool) -> Pom | None:
        text = self._repositories.text(group, artifact, version, ".module") if by_gradle else ""
        return (read_module_metadata(text) if text else None) or self._poms.of(group, artifact, version)

    def _find_file(self, group: str, artifact: str, version: str, suffix: str) -> Path | None:
        suffixes = ("-sources.jar", ".jar", ".aar") if suffix in (".jar", ".aar") else [suffix] * bool(suffix)
        return next(filter(None, (self._repositories.file(group, artifact, version, each) for each in suffixes)), None)

    def _wrapper(self, tool: str) -> str:
        return f"./{tool}w" if inside(self._root, f"{tool}w") and (self._root / f"{tool}w").is_file() else tool

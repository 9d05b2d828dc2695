"""Finding the source jars that Maven or Gradle have already put on disk.

Build files are only read: running a build would run the repository's code.
"""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from waypost_server.workspace.classpath.jdk import version_numbers
from waypost_server.workspace.texts import read_source

BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")

_NAME = re.compile(r"\w[\w.-]*")
_PROPERTY = re.compile(r"\$\{([^}]+)\}")
_GRADLE_STRING = re.compile(r"(?:^|[{;])[ \t]*(\w+)[ \t(]+[\"']([\w.-]+):([\w.-]+)(?::([^\"':@]+))?", re.MULTILINE)
_GRADLE_MAP = re.compile(
    r"(?:^|[{;])[ \t]*(\w+)[ \t(]+group ?[:=] ?[\"']([\w.-]+)[\"'], ?name ?[:=] ?[\"']([\w.-]+)[\"']"
    r"(?:, ?version ?[:=] ?[\"']([^\"']+))?",
    re.MULTILINE,
)


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str
    for_tests: bool = False


def is_dependency_file(path: str) -> bool:
    return path.endswith((*BUILD_FILES, "libs.versions.toml"))


def declared_dependencies(root: Path, build_files: Iterable[str]) -> set[Dependency]:
    texts = {path: read_source(root, path, {}) for path in sorted(build_files)}
    declared = {*_maven([text for path, text in texts.items() if path.endswith("pom.xml")]), *_version_catalog(root)}
    declared |= {found for path, text in texts.items() if not path.endswith("pom.xml") for found in _gradle(text)}
    return {each for each in declared if _NAME.fullmatch(each.group) and _NAME.fullmatch(each.artifact)}


def find_source_jars(dependencies: Iterable[Dependency]) -> dict[Path, bool]:
    """Find each source jar on disk, and say whether only tests may use it."""
    jars: dict[Path, bool] = {}
    for dependency in sorted(dependencies):
        if jar := _source_jar(dependency):
            jars[jar] = jars.get(jar, True) and dependency.for_tests
    return jars


def download_folders(dependency: Dependency) -> tuple[Path, Path]:
    """Return the folders in which Maven and Gradle keep a version, or all versions if it is not known."""
    group, artifact, version, _ = dependency
    gradle = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle") / "caches/modules-2/files-2.1"
    maven, version = Path.home() / ".m2" / "repository" / group.replace(".", "/"), version * _is_plain(version)
    return maven / artifact / version, gradle / group / artifact / version


def _maven(poms: list[str]) -> Iterator[Dependency]:
    """The modules' properties and managed versions are pooled, which stands in for inheritance."""
    projects = []
    for pom in poms:
        with suppress(ElementTree.ParseError, ValueError):
            projects.append(ElementTree.fromstring(pom.lstrip()))
    properties = {p.tag.rpartition("}")[2]: p.text or "" for pom in projects for p in pom.iterfind("{*}properties/*")}

    def read(element: ElementTree.Element) -> list[str]:
        fields = (element.findtext(f"{{*}}{tag}", "") for tag in ("groupId", "artifactId", "version", "scope"))
        return [_PROPERTY.sub(lambda name: properties.get(name[1], ""), text).strip() for text in fields]

    listed = "{*}dependencies/{*}dependency"
    managed = [read(element) for pom in projects for element in pom.iterfind(f"{{*}}dependencyManagement/{listed}")]
    defaults = {(group, artifact): (version, scope) for group, artifact, version, scope in managed}
    for group, artifact, version, scope in (read(element) for pom in projects for element in pom.iterfind(listed)):
        default_version, default_scope = defaults.get((group, artifact), ("", ""))
        if (scope or default_scope) != "runtime":
            yield Dependency(group, artifact, version or default_version, (scope or default_scope) == "test")


def _gradle(script: str) -> Iterator[Dependency]:
    for configuration, group, artifact, version in _GRADLE_STRING.findall(script) + _GRADLE_MAP.findall(script):
        if not configuration.lower().endswith(("classpath", "runtimeonly", "processor")):
            yield Dependency(group, artifact, version, "test" in configuration.lower())


def _version_catalog(root: Path) -> Iterator[Dependency]:
    with suppress(tomllib.TOMLDecodeError, AttributeError, TypeError, ValueError):
        catalog: dict[str, Any] = tomllib.loads(read_source(root, "gradle/libs.versions.toml", {}))
        for library in catalog.get("libraries", {}).values():
            library = {"module": library} if isinstance(library, str) else library
            group, artifact, *rest = library.get("module", f"{library.get('group')}:{library.get('name')}").split(":")
            version = library.get("version", "".join(rest))
            version = catalog.get("versions", {}).get(version.get("ref")) if isinstance(version, dict) else version
            yield Dependency(group, artifact, str(version))


def _is_plain(version: str) -> bool:
    return version[:1].isdigit() and bool(_NAME.fullmatch(version))


def _source_jar(dependency: Dependency) -> Path | None:
    """Of the declared version; where a BOM or a variable hides that, of the newest one on disk."""
    maven, gradle = download_folders(dependency)
    version, below = (dependency.version, "") if _is_plain(dependency.version) else ("*", "*/")
    name = f"{dependency.artifact}-{version}-sources.jar"
    jars = [*maven.glob(f"{below}{name}"), *gradle.glob(f"{below}*/{name}")]
    return max(jars, key=lambda jar: version_numbers(jar.name), default=None)

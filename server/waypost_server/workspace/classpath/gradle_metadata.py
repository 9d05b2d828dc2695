"""Gradle's `.module` files, which say more exactly than a POM what code is compiled against."""

from contextlib import suppress

import msgspec

from waypost_server.workspace.classpath.dependencies import Dependency, Scope
from waypost_server.workspace.classpath.poms import Pom


class _Exclusion(msgspec.Struct):
    group: str
    module: str


class _Reference(msgspec.Struct):
    group: str
    module: str
    version: str | dict[str, str | list[str]] = ""
    excludes: list[_Exclusion] = []
    attributes: dict[str, str | int | bool] = {}


class _File(msgspec.Struct):
    name: str


class _Variant(msgspec.Struct, rename={"available_at": "available-at", "constraints": "dependencyConstraints"}):
    attributes: dict[str, str | int | bool] = {}
    dependencies: list[_Reference] = []
    constraints: list[_Reference] = []
    files: list[_File] = []
    available_at: _Reference | None = None
    capabilities: list[dict[str, str]] = []


class _Metadata(msgspec.Struct):
    variants: list[_Variant] = []


def read_module_metadata(text: str) -> Pom | None:
    """Return the variant that a compiler on the JVM would get, in the shape of a POM."""
    with suppress(msgspec.DecodeError):
        variants = filter(_is_java_api, msgspec.json.decode(text, type=_Metadata).variants)
        if variant := min(variants, key=_unlikeliness, default=None):
            references = [variant.available_at] if variant.available_at else variant.dependencies
            managed = {(each.group, each.module): _dependency(each) for each in variant.constraints}
            return Pom(has_code=bool(variant.files), dependencies=list(map(_dependency, references)), managed=managed)
    return None


def version_in(declared: object) -> str:
    """Read a version, or one of Gradle's rich versions."""
    if isinstance(declared, dict):
        kinds = ("prefers", "prefer", "strictly", "requires", "require")
        return next((str(declared[kind]) for kind in kinds if declared.get(kind)), "")
    return str(declared or "")


def _is_java_api(variant: _Variant) -> bool:
    return variant.attributes.get("org.gradle.usage") == "java-api"


def _unlikeliness(variant: _Variant) -> tuple[bool, bool]:
    is_for_android = "android" in str(variant.attributes.values()).lower()
    return any(each.get("name", "").endswith("-test-fixtures") for each in variant.capabilities), is_for_android


def _dependency(reference: _Reference) -> Dependency:
    is_platform = "platform" in str(reference.attributes.get("org.gradle.category"))
    exclusions = frozenset((each.group, each.module) for each in reference.excludes)
    version, suffix = version_in(reference.version), "" if is_platform else ".jar"
    return Dependency(reference.group, reference.module, version, Scope.COMPILE, suffix, exclusions=exclusions)

"""Which files of a repository say what it depends on."""

import re

PROJECT_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")

_SUFFIXES = (
    "pom.xml",
    ".gradle",
    ".gradle.kts",
    "gradle.properties",
    ".versions.toml",
    "gradle.lockfile",
    "maven.config",
)
_BUILD_LOGIC = re.compile(r"(?:^|/)(?:buildSrc|build-logic)/.*src/main/.*(?:\.kts?|\.gradle)$")
_FIXTURE = re.compile(r"(?:^|/)src/(?:main|test|it|\w+Test)/")


def is_build_file(path: str) -> bool:
    """The projects inside a module's sources are templates and the data of tests."""
    if path.endswith(_SUFFIXES) and not _FIXTURE.search(path):
        return True
    return "build" in path and bool(_BUILD_LOGIC.search(path))

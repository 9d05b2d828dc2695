"""Finding the JDK."""

import os
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from waypost_model.components.extract.libraries import Library
from waypost_model.confinement import real_path
from waypost_server.workspace.classpath.versions import version_key

_JDK_HOMES = (
    "/usr/lib/jvm/*",
    "/Library/Java/JavaVirtualMachines/*",
    "~/Library/Java/JavaVirtualMachines/*",
    "/opt/homebrew/opt/openjdk*",
    "/usr/local/opt/openjdk*",
    "/home/linuxbrew/.linuxbrew/opt/openjdk*",
    "~/.sdkman/candidates/java/*",
    "~/.jdks/*",
    "C:/Program Files/Java/*",
    "C:/Program Files/Eclipse Adoptium/*",
    "C:/Program Files/Microsoft/jdk*",
)
_HOME_WITHIN = ("", "Contents/Home", "libexec/openjdk.jdk/Contents/Home", "libexec")
_API_FILES = ("lib/src.zip", "src.zip", "lib/modules", "jre/lib/rt.jar", "lib/rt.jar")
"""The sources come first. JDK 8 has the second of each kind."""
_VERSION = re.compile(r'JAVA_VERSION="([^"]+)"')
_USUAL_VERSION = "21"


def chosen_jdk(libraries: Iterable[Path]) -> Path | None:
    """Take the JDK among the libraries, else JAVA_HOME, else the `java` on PATH, else the newest in a usual place."""
    return next((path for path in libraries if Library(path).is_jdk), None) or _installed_jdk()


def _installed_jdk() -> Path | None:
    homes = [Path(home)] if (home := os.environ.get("JAVA_HOME")) else []
    if java := shutil.which("java"):
        homes += reversed(real_path(Path(java)).parents[1:3])  # in JDK 8 it is the jre's, one folder further down
    for pattern in (Path(pattern).expanduser() for pattern in _JDK_HOMES):
        if pattern.is_absolute():
            found = Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor)))
            homes += sorted(found, key=lambda path: version_key(re.sub(r"^\D*(?:1\.)?", "", path.name)), reverse=True)
    return next(map(real_path, filter(None, map(api_of_jdk, homes))), None)


def api_of_jdk(home: Path) -> Path | None:
    """Return the sources of the JDK in a folder, or else its classes."""
    files = (home / within / name for within in _HOME_WITHIN for name in _API_FILES)
    return next((file for file in files if os.path.isfile(file)), None)


def java_version(api: Path | None) -> str:
    """Maven's profiles may depend on this."""
    for folder in api.parents[:3] if api else ():
        with suppress(OSError):
            if found := _VERSION.search((folder / "release").read_text(errors="replace")):
                return found[1]
    return _USUAL_VERSION

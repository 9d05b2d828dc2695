"""Finding the sources of the JDK."""

import os
import re
import shutil
from pathlib import Path

_JDK_HOMES = (
    "/usr/lib/jvm/*",
    "/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "~/Library/Java/JavaVirtualMachines/*/Contents/Home",
    "~/.sdkman/candidates/java/*",
    "~/.jdks/*",
    "C:/Program Files/Java/*",
    "C:/Program Files/Eclipse Adoptium/*",
)


def find_jdk() -> Path | None:
    """Return the sources of JAVA_HOME, else of the `java` on PATH, else of the newest JDK in a usual place."""
    homes = [Path(home)] if (home := os.environ.get("JAVA_HOME")) else []
    if java := shutil.which("java"):
        homes += Path(java).resolve().parents[1:3]
    for pattern in (Path(pattern).expanduser() for pattern in _JDK_HOMES):
        if pattern.is_absolute():
            found = Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor)))
            homes += sorted(found, key=lambda path: version_numbers(str(path)), reverse=True)
    archives = (home / name for home in homes for name in ("lib/src.zip", "src.zip"))
    return next((archive.resolve() for archive in archives if archive.is_file()), None)


def version_numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)]

"""The files that Maven and Gradle have downloaded."""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from waypost_model.errors import InputError
from waypost_model.index.source_rows import source_text
from waypost_server.workspace.job import FileSignature, signatures
from waypost_server.workspace.texts import source_bytes

_DEEPEST_REFERENCE, _LONGEST_VALUE = 6, 500
_SAFE_NAME = re.compile(r"\w[\w+~-]*(?:\.[\w+~-]+)*", re.ASCII)
_REPOSITORY_OPTION = re.compile(r"""-Dmaven\.repo\.local=("[^"]+"|\S+)""")
_VARIABLE = re.compile(r"\$\{(?:user\.home|env\.(\w+))\}")


class Repositories:
    """Coordinates come from a repository's files, so only plain names are ever made into paths."""

    def __init__(self) -> None:
        self.inputs: dict[Path, FileSignature] = {}
        """Whatever was looked at. While these are unchanged, so is every answer."""
        self._listings: dict[Path, list[str]] = {}
        self._maven = self._maven_repository()
        gradle_home = Path(os.environ.get("GRADLE_USER_HOME") or Path.home() / ".gradle")
        self._gradle = gradle_home / "caches/modules-2/files-2.1"

    @property
    def locations(self) -> list[Path]:
        return [self._maven, self._gradle]

    def versions(self, group: str, artifact: str) -> list[str]:
        return [
            name for folder in self._folders(group, artifact) for name in self._listing(folder) if name[0].isdigit()
        ]

    def file(self, group: str, artifact: str, version: str, suffix: str) -> Path | None:
        folders, name = self._folders(group, artifact), f"{artifact}-{version}{suffix}"
        if not (folders and _SAFE_NAME.fullmatch(version)):
            return None
        maven, gradle = (folder / version for folder in folders)
        if name in self._listing(maven):
            return maven / name
        return next(
            (gradle / each / name for each in self._listing(gradle) if name in self._listing(gradle / each)), None
        )

    def text(self, group: str, artifact: str, version: str, suffix: str) -> str:
        file = self.file(group, artifact, version, suffix)
        return self._read(file) if file else ""

    def _folders(self, group: str, artifact: str) -> list[Path]:
        if not (_SAFE_NAME.fullmatch(group) and _SAFE_NAME.fullmatch(artifact)):
            return []
        return [self._maven / group.replace(".", "/") / artifact, self._gradle / group / artifact]

    def _listing(self, folder: Path) -> list[str]:
        if folder not in self._listings:
            base = next(each for each in self.locations if folder.is_relative_to(each))
            self._listings[folder] = []
            self.inputs |= signatures([folder if os.path.isdir(base) else base])
            with suppress(OSError):
                self._listings[folder] = sorted(os.listdir(folder))  # noqa: PTH208 - only the names are wanted
        return self._listings[folder]

    def _read(self, file: Path) -> str:
        self.inputs |= signatures([file])
        with suppress(OSError, InputError):
            return source_text(source_bytes(Path(os.path.realpath(file))))
        return ""

    def _maven_repository(self) -> Path:
        """An option goes before the user's settings, and those go before the installation's."""
        options = " ".join(os.environ.get(name, "") for name in ("MAVEN_ARGS", "MAVEN_OPTS"))
        named = [option.strip('"') for option in _REPOSITORY_OPTION.findall(options)]
        installed = (
            [Path(os.path.realpath(mvn)).parents[1] / "conf/settings.xml"] if (mvn := shutil.which("mvn")) else []
        )
        for settings in (Path.home() / ".m2/settings.xml", *installed):
            document = parse_xml(self._read(settings))
            named.append("" if document is None else document.findtext("localRepository", "").strip())
        chosen = _VARIABLE.sub(_expanded, next(filter(None, named), "${user.home}/.m2/repository"))
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 - pathlib raises on an unknown user


def parse_xml(text: str) -> ElementTree.Element | None:
    """Namespaces are dropped. So are entities that XML itself lacks, since Maven accepts HTML's."""
    with suppress(ElementTree.ParseError, ValueError):
        document = ElementTree.fromstring(re.sub(r"&(?!(?:lt|gt|amp|quot|apos);)\w+;", "", text.lstrip()))
        for element in document.iter():
            element.tag = element.tag.rpartition("}")[2]
        return document
    return None


def interpolated(text: str, reference: re.Pattern[str], values: Mapping[str, str]) -> str:
    """Replace each reference that has a value, also within values. A reference's name is its last group."""
    for _ in range(_DEEPEST_REFERENCE if "$" in text else 0):
        text = reference.sub(lambda found: values.get(found[found.lastindex or 0], found[0]), text)[:_LONGEST_VALUE]
    return text


def _expanded(variable: re.Match[str]) -> str:
    return os.environ.get(variable[1], "") if variable[1] else str(Path.home())

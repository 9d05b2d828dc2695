"""Settings come in layers: the user's own file, the repository's `.waypost/config.toml`, then the editor or flags."""

import os
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec
from platformdirs import user_config_path

from waypost_model.confinement import inside, real_path
from waypost_model.errors import InputError
from waypost_model.progress import Progress
from waypost_model.text.decoding import decode
from waypost_server.workspace.classpath.jdk import api_of_jdk
from waypost_server.workspace.events import Event, FilesChanged, InputChanged, OverridesChanged, SettingsChanged
from waypost_server.workspace.job import Job, Priority, Steps, signatures

CONFIG_FILE = ".waypost/config.toml"
LARGEST_CONFIG = 1_000_000
_SECOND_OPINION = "second-opinion"


class Layer(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The settings as they are written. Relative paths start at the workspace folder."""

    hover: bool = True
    libraries: tuple[str, ...] = ()
    reports: tuple[str, ...] = ()
    download: bool = True
    encoder: str = ""


class SecondOpinionSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """These are no part of a layer, so neither a repository nor an editor's settings for one can give them."""

    url: str = ""
    model: str = ""
    timeout: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 120


@dataclass(frozen=True)
class Settings:
    hover: bool = True
    libraries: tuple[Path, ...] = ()
    """Folders, jars and zips, of sources or of classes."""
    reports: tuple[Path, ...] = ()
    """Exports of the bug tracker."""
    download: bool = True
    """Whether the sentence encoder may be downloaded."""
    encoder: Path | None = None
    """A folder of the user's that holds the sentence encoder."""
    problems: tuple[str, ...] = ()


class SettingsReader(Job):
    title = "settings"
    priority = Priority.SETTINGS

    def __init__(self, root: Path | None, overrides: Callable[[], Mapping[str, Any]]) -> None:
        self.root, self._overrides = root, overrides
        self.settings = Settings()

    def reacts_to(self, event: Event) -> bool:
        if isinstance(event, FilesChanged):
            return not event.paths.isdisjoint({CONFIG_FILE, ".waypost"})
        return isinstance(event, OverridesChanged | InputChanged)  # an input may have become a link that leads outside

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        self.inputs = signatures([user_settings_file()])
        if (settings := read_settings(self.root, self._overrides())) != self.settings:
            self.settings = settings
            yield SettingsChanged(self.root)


def user_settings_file() -> Path:
    return user_config_path("waypost", appauthor=False) / "config.toml"


def second_opinion_settings() -> SecondOpinionSettings:
    file, problems = user_settings_file(), list[str]()
    try:
        return msgspec.convert(_read_toml(file, str(file), problems).get(_SECOND_OPINION, {}), SecondOpinionSettings)
    except msgspec.ValidationError as error:
        raise InputError(f"{file}, under [{_SECOND_OPINION}]: {error}") from error


def read_settings(root: Path | None, overrides: Mapping[str, Any]) -> Settings:
    """Editors send their defaults too, so a layer can add to a list and switch things off, but not undo another."""
    problems: list[str] = []
    layers = [
        *_user_layers(root, problems),
        Layer(encoder=os.environ.get("WAYPOST_ENCODER", "")),
        _repository_layer(root, problems) if root else Layer(),
        _checked("settings", overrides, problems),
    ]
    encoders = [_path(None, layer.encoder) for layer in layers if layer.encoder]
    return Settings(
        all(layer.hover for layer in layers),
        tuple(dict.fromkeys(_library(root, name) for layer in layers for name in layer.libraries)),
        tuple(dict.fromkeys(_path(root, name) for layer in layers for name in layer.reports)),
        all(layer.download for layer in layers),
        encoders[-1] if encoders else None,
        tuple(problems),
    )


def _user_layers(root: Path | None, problems: list[str]) -> Iterator[Layer]:
    """Yield the settings for every workspace, then those under `[folders."PATH"]` for this one."""
    file = user_settings_file()
    values = _read_toml(file, str(file), problems)
    folders = values.pop("folders", {})
    values.pop(_SECOND_OPINION, None)
    yield _checked(str(file), values, problems)
    if not (isinstance(folders, dict) and all(isinstance(table, dict) for table in folders.values())):
        problems.append(f"""{file}: 'folders' is ignored: it must hold tables such as [folders."~/work/shop"]""")
    elif root:
        yield from (
            _checked(str(file), table, problems) for name, table in folders.items() if inside(_path(None, name), root)
        )


def _repository_layer(root: Path, problems: list[str]) -> Layer:
    """Whoever wrote the repository may not make Waypost read outside it, or choose a model, which is a program."""
    if (file := inside(root, CONFIG_FILE)) is None:
        problems.append(f"{CONFIG_FILE} is ignored: it is a link that leads outside the repository")
        return Layer()
    layer, step = _checked(CONFIG_FILE, _read_toml(file, CONFIG_FILE, problems), problems), user_settings_file()
    if layer.encoder:
        problems.append(f"{CONFIG_FILE}: 'encoder' is ignored here; set it in {step} or in the editor's settings")

    def confined(setting: str, resolve: Callable[[Path, str], Path]) -> Iterator[str]:
        for name in getattr(layer, setting):
            if inside(root, resolve(root, name)):
                yield name
            else:
                problems.append(
                    f"{CONFIG_FILE}: '{name}' is ignored, because it is outside the repository; "
                    f"to use it, name it under '{setting}' in {step} or in the editor's settings"
                )

    return Layer(layer.hover, tuple(confined("libraries", _library)), tuple(confined("reports", _path)), layer.download)


def _checked(origin: str, values: Mapping[str, Any], problems: list[str]) -> Layer:
    """A bad value is left out, and the others count."""
    good = {}
    for name, value in values.items():
        try:
            msgspec.convert({name: value}, Layer)
            if "\\x00" in repr(value):
                raise ValueError("it holds a NUL character")
            good[name] = value
        except ValueError as error:
            problems.append(f"{origin}: '{name}' is ignored: {error}")
    return msgspec.convert(good, Layer)


def _path(root: Path | None, name: str) -> Path:
    return Path(os.path.abspath((root or Path()) / os.path.expanduser(name)))  # noqa: PTH100, PTH111 - no link is followed


def _library(root: Path | None, name: str) -> Path:
    """A JDK's home stands for its sources or its classes."""
    path = _path(root, name)
    return real_path(api_of_jdk(path) or path)


def _read_toml(file: Path, origin: str, problems: list[str]) -> dict[str, Any]:
    try:
        if not file.is_file():
            return {}
        if file.stat().st_size > LARGEST_CONFIG:
            raise ValueError(f"it is larger than {LARGEST_CONFIG // 10**6} MB")
        return tomllib.loads(decode(file.read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        problems.append(f"{origin} is ignored: {error}")
        return {}

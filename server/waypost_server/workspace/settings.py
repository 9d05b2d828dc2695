"""Settings: the defaults, then `.waypost/config.toml`, then what the editor or the command line says."""

import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from waypost_model.text.decoding import decode

CONFIG_FILE = ".waypost/config.toml"


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    hover: bool = True
    libraries: tuple[str, ...] = ()
    """Source folders, jars and zips; relative to the root."""
    reports: tuple[str, ...] = ()
    """Exports of the bug tracker; relative to the root."""
    download: bool = True
    """Whether the sentence encoder may be downloaded."""
    encoder: str = ""
    """A folder that holds the sentence encoder."""


def read_settings(root: Path | None, overrides: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """The settings, and what is wrong with them. A bad value leaves the one beneath it in force."""
    problems: list[str] = []
    stored = _read_config(root / CONFIG_FILE, problems) if root else {}
    if stored.pop("encoder", None) is not None:  # a model is a program, and a repository may not choose one
        problems.append(f"{CONFIG_FILE}: 'encoder' is ignored here; set WAYPOST_ENCODER or the editor's setting")
    values: dict[str, Any] = {"encoder": os.environ.get("WAYPOST_ENCODER", "")}
    for origin, layer in ((CONFIG_FILE, stored), ("settings", overrides)):
        for name, value in layer.items():
            try:
                checked = getattr(msgspec.convert({name: value}, Settings), name)
            except msgspec.ValidationError as error:
                problems.append(f"{origin}: '{name}' is ignored: {error}")
            else:
                values[name] = _combined(values.get(name), checked)
    return Settings(**values), problems


def paths_from(root: Path | None, names: tuple[str, ...]) -> list[Path]:
    return [Path(os.path.normpath((root or Path.cwd()) / os.path.expanduser(name))) for name in names]  # noqa: PTH111


def _combined(beneath: Any, value: Any) -> Any:
    """Editors send their defaults too, so a layer can add to a list and switch things off, but not undo."""
    if beneath is None:
        return value
    if isinstance(value, tuple):
        return tuple(dict.fromkeys(beneath + value))
    return beneath and value if isinstance(value, bool) else value or beneath


def _read_config(path: Path, problems: list[str]) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes())) if path.is_file() else {}
    except (OSError, tomllib.TOMLDecodeError) as error:
        problems.append(f"{CONFIG_FILE} is ignored: {error}")
        return {}

"""Where caches live, and clearing those whose folder or library is gone."""

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from waypost_model.index.segment import identity
from waypost_model.storage import make_private_folder, replacing

_MARKER = "waypost-source"


def cache_home() -> Path:
    moved = os.environ.get("WAYPOST_CACHE_DIR")
    return Path(moved).expanduser().absolute() if moved else user_cache_path("waypost", appauthor=False)


def cache_for(source: Path) -> Path:
    """The cache of a workspace folder or a library."""
    readable = re.sub(r"[^\w.-]", "_", source.name, flags=re.ASCII)[:40]
    cache = cache_home() / f"{readable}-{identity(str(source)):016x}"
    with suppress(OSError):  # saving will fail too, and says so
        if not (cache / _MARKER).exists():
            make_private_folder(cache)
            with replacing(cache / _MARKER) as stream:
                stream.write(os.fsencode(source))
    return cache


def remove_orphans() -> None:
    for marker in cache_home().glob(f"*/{_MARKER}"):
        with suppress(OSError):
            if not Path(os.fsdecode(marker.read_bytes())).exists():
                shutil.rmtree(marker.parent)

"""Where caches live, and clearing those whose folder or library is gone."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from waypost_model.index.segment import identity
from waypost_model.storage import make_private_folder, replacing

CACHED_MODELS = "model-*.npz"
"""Version 0.3.0 kept a trained model in the cache. It is the user's, and stays there until it can be moved."""

READ_ONLY_COPIES = "waypost-read-only"
"""The extension has VS Code open whatever is in a folder of this name as read-only."""

_MARKER = "waypost-source"


def cache_home() -> Path:
    moved = os.environ.get("WAYPOST_CACHE_DIR")
    return Path(moved).expanduser().absolute() if moved else user_cache_path("waypost", appauthor=False)


def cache_for(source: Path) -> Path:
    """Return the cache of a workspace folder or a library."""
    readable = re.sub(r"[^\w.-]", "_", source.name, flags=re.ASCII)[:40]
    cache = cache_home() / f"{readable}-{identity(str(source)):016x}"
    with suppress(OSError):  # saving will fail too, and says so
        if not (cache / _MARKER).exists():
            make_private_folder(cache)
            with replacing(cache / _MARKER) as stream:
                stream.write(os.fsencode(source))
    return cache


def known_caches() -> Iterator[tuple[Path, Path]]:
    """Yield each cache that Waypost made, with the folder or library that it is for."""
    for marker in cache_home().glob(f"*/{_MARKER}"):
        with suppress(OSError):
            yield marker.parent, Path(os.fsdecode(marker.read_bytes()))


def remove_orphans() -> None:
    with suppress(OSError):
        for cache, source in list(known_caches()):
            if not os.path.exists(source) and not any(cache.glob(CACHED_MODELS)):
                for copy in cache.glob(f"{READ_ONLY_COPIES}/**/*"):
                    copy.chmod(0o700)  # Windows does not delete a read-only file
                shutil.rmtree(cache, ignore_errors=True)

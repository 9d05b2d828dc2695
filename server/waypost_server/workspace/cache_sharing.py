"""A new worktree or clone starts from the indexes of the known folder that is most like it.

That is safe with any folder, since rows are kept only for files with the same content and commits with the same id.
"""

import heapq
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from waypost_model.index.segment import identity
from waypost_model.storage import replacing
from waypost_server.workspace.discovery import enclosing_root

SAMPLED_PATHS = 32

_SKETCH = "sketch"


def share_indexes(root: Path, cache: Path, files: Collection[str]) -> None:
    """Do nothing if the folder has been indexed before. The segments are linked, so they take no more space."""
    if (cache / _SKETCH).exists() or not files:
        return
    sketch = _sketch_of(root, files)
    with suppress(OSError):  # then the folder is indexed from nothing
        shared, other = max(_likenesses(cache.parent, sketch), default=(0, cache))
        with replacing(cache / _SKETCH) as stream:
            stream.write(b" ".join(sketch))
        for manifest in other.glob("*/manifest") if 2 * shared >= len(sketch) else ():
            index = manifest.parent
            shutil.copytree(
                index, cache / index.name, copy_function=os.link, ignore=shutil.ignore_patterns("lock", ".*")
            )


def _sketch_of(root: Path, files: Collection[str]) -> set[bytes]:
    """This is a MinHash of the paths. It includes the folder's place in its repository, as the commits' rows do."""
    place = root.relative_to(enclosing_root(root))
    return {b"%x" % each for each in heapq.nsmallest(SAMPLED_PATHS, (identity(f"{place}:{path}") for path in files))}


def _likenesses(home: Path, sketch: set[bytes]) -> Iterator[tuple[int, Path]]:
    for file in home.glob(f"*/{_SKETCH}"):
        yield len(sketch.intersection(file.read_bytes().split())), file.parent

"""The part of a workspace that a ranking is narrowed to."""

from collections.abc import Sequence

import numpy as np

from waypost_model.arrays import Mask
from waypost_model.errors import InputError
from waypost_model.index.index import Index


def files_in_scope(files: Index, included: Sequence[str], excluded: Sequence[str]) -> Mask | None:
    """The globs are those of `.gitignore`. Without any, the answer is None, which stands for all files."""
    if not (included or excluded):
        return None
    paths = [files.owner(row) for row in range(files.size)]
    return files.live & (_matching(included, paths) if included else True) & ~_matching(excluded, paths)


def _matching(globs: Sequence[str], paths: list[str]) -> Mask:
    from pathspec import GitIgnoreSpec

    anchored = ["**" if glob in (".", "./") else glob[1:] if glob.startswith("./") else glob for glob in globs]
    try:
        spec = GitIgnoreSpec.from_lines(anchored)
    except ValueError as error:
        raise InputError(f"a glob is malformed: {error}") from error
    return np.array([spec.match_file(path) for path in paths], bool) if globs else np.zeros(len(paths), bool)

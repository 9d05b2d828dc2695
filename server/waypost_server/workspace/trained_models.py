"""What `waypost train` made for a repository. It is the user's data, so it lives outside the cache.

A file is named after the repository's first commit and the workspace's path within the repository. So it is found
again from a moved checkout, a new worktree or a second clone.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from platformdirs import user_data_path

from waypost_model.components.catalog.facet_vectors import FacetVectors, load_facet_vectors, shipped_facet_vectors
from waypost_model.confinement import real_path
from waypost_model.git import GitError, NoRepositoryError, git_lines
from waypost_model.index.segment import identity
from waypost_model.localize.model import SIGNALS_VERSION, Model, load_model, shipped_model
from waypost_model.storage import make_private_folder, replacing
from waypost_server.workspace.caches import CACHED_MODELS, cache_home, known_caches
from waypost_server.workspace.job import FileSignature, signatures

Weights = TypeVar("Weights")

_RANKER = f"model-{SIGNALS_VERSION}.npz"
_FACETS = "facets.npz"
_NO_COMMIT = "folder"

_Listing = tuple[tuple[Path, FileSignature], ...]


class InUse(NamedTuple, Generic[Weights]):
    weights: Weights
    is_trained: bool = False
    note: str = ""
    """Why the shipped weights are in use although the user trained others."""


def models_home() -> Path:
    return user_data_path("waypost", appauthor=False) / "models"


def model_for(root: Path) -> InUse[Model]:
    """This looks at the disk on each call, so a running server uses a new model at once."""
    return _in_use(_model_for, root, shipped_model)


def facet_vectors_for(root: Path) -> InUse[FacetVectors]:
    return _in_use(_facet_vectors_for, root, shipped_facet_vectors)


def adopt(root: Path, weights: Model | FacetVectors) -> None:
    """The new weights replace any older ones of their kind."""
    kind = _RANKER if isinstance(weights, Model) else _FACETS
    older, file = _files_of(root, _listing(), kind[:5]), models_home() / f"{_key_of(root)}.{kind}"
    make_private_folder(models_home())
    weights.save(file)
    for each in set(older) - {file}:
        each.unlink(missing_ok=True)


def forget(root: Path) -> None:
    for file in _files_of(root, _listing(), ""):
        file.unlink(missing_ok=True)


def _in_use(
    find: Callable[[Path, _Listing], InUse[Weights]], root: Path, shipped: Callable[[], Weights]
) -> InUse[Weights]:
    try:
        return find(root, _listing())
    except (GitError, OSError) as error:
        return InUse(
            shipped(), note=f"Trained weights could not be looked for ({error}), so the shipped ones are in use."
        )


@lru_cache(maxsize=16)
def _model_for(root: Path, listing: _Listing) -> InUse[Model]:
    files = _files_of(root, listing, "model")
    current = [file for file in files if file.name.endswith(_RANKER)]
    if files and not current:
        note = "Your trained model was made for an older version's signals, so the shipped one is in use."
        return InUse(shipped_model(), note=f"{note} Run `waypost train` again, or `waypost train --forget`.")
    return _loaded(current, load_model, shipped_model)


@lru_cache(maxsize=16)
def _facet_vectors_for(root: Path, listing: _Listing) -> InUse[FacetVectors]:
    return _loaded(_files_of(root, listing, _FACETS), load_facet_vectors, shipped_facet_vectors)


def _loaded(files: list[Path], load: Callable[[Path], Weights], shipped: Callable[[], Weights]) -> InUse[Weights]:
    if not files:
        return InUse(shipped())
    try:
        return InUse(load(files[0]), is_trained=True)
    except Exception:  # NumPy, zipfile and zlib each have their own errors for a damaged file
        note = f"The trained model {files[0]} is damaged or unreadable, so the shipped one is in use."
        return InUse(shipped(), note=f"{note} Run `waypost train` again, or `waypost train --forget`.")


def _listing() -> _Listing:
    _move_out_of_cache(cache_home(), models_home())
    return tuple(signatures(sorted(models_home().glob("[!.]*.npz"))).items())


def _files_of(root: Path, listing: _Listing, kind: str) -> list[Path]:
    """Asking whether git has each stored commit is instant, while finding the first commit reads the whole history."""
    files = [file for file, _ in listing if file.name.partition(".")[2].startswith(kind)]
    if not files:
        return []
    keys = {_folder_key(root)}
    with suppress(NoRepositoryError):
        commits = sorted({file.name.partition("-")[0] for file in files} - {_NO_COMMIT})
        answers = git_lines(root, "cat-file", "--batch-check=%(objecttype)", lines=commits)
        keys |= {_key(commit, root) for commit, answer in zip(commits, answers, strict=True) if answer == "commit"}
    return [file for file in files if file.name.partition(".")[0] in keys]


def _key_of(root: Path) -> str:
    with suppress(NoRepositoryError):
        if git_lines(root, "rev-parse", "--revs-only", "HEAD"):
            return _key(git_lines(root, "rev-list", "--first-parent", "--max-parents=0", "HEAD")[0], root)
    return _folder_key(root)


def _key(commit: str, root: Path) -> str:
    return f"{commit}-{identity(''.join(git_lines(root, 'rev-parse', '--show-prefix'))):016x}"


def _folder_key(root: Path) -> str:
    return f"{_NO_COMMIT}-{identity(str(real_path(root))):016x}"


@cache
def _move_out_of_cache(caches: Path, models: Path) -> None:
    """This runs once in a process. A model whose folder is away at the moment waits for its return."""
    if not any(caches.glob(f"*/{CACHED_MODELS}")):
        return
    for folder, source in known_caches():
        for file in folder.glob(CACHED_MODELS) if os.path.isdir(source) else ():
            make_private_folder(models)
            target = models / f"{_key_of(source)}.{file.name}"
            if not target.exists():
                with replacing(target) as stream:
                    stream.write(file.read_bytes())
                file.unlink(missing_ok=True)

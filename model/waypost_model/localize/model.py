"""Everything fitted that localization uses. Weights are plain arrays: loading them runs nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array
from waypost_model.embedding.words import WordVectors
from waypost_model.localize.rerank.deeploc import DeepLoc
from waypost_model.localize.rerank.ranker import Ranker
from waypost_model.storage import replacing

SHIPPED = Path(__file__).parents[1] / "weights" / "model.npz"
SIGNALS_VERSION = "0.4.0"
"""The release that last changed what the signals mean. A model that was trained before it is not used."""


@dataclass(frozen=True, eq=False)
class Model:
    words: WordVectors
    deeploc: DeepLoc
    files: Ranker
    methods: Ranker

    def save(self, path: Path) -> None:
        parts = {name: part.to_arrays() for name, part in vars(self).items()}
        arrays = {f"{name}.{key}": array for name, part in parts.items() for key, array in part.items()}
        with replacing(path) as stream:
            np.savez(stream, allow_pickle=False, **arrays)


def load_model(path: Path) -> Model:
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    words = WordVectors.from_arrays(_part(arrays, "words"))
    return Model(
        words,
        DeepLoc(words, _part(arrays, "deeploc")),
        Ranker.from_arrays(_part(arrays, "files")),
        Ranker.from_arrays(_part(arrays, "methods")),
    )


@cache
def shipped_model() -> Model:
    return load_model(SHIPPED)


def _part(arrays: Mapping[str, Array], name: str) -> dict[str, Array]:
    return {key.partition(".")[2]: array for key, array in arrays.items() if key.startswith(f"{name}.")}

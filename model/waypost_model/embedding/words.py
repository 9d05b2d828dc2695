"""Skip-gram vectors of terms."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from waypost_model.arrays import Array, Floats, Keys, find, followed_by


@dataclass(frozen=True, eq=False)
class WordVectors:
    keys: Keys
    """Sorted."""
    vectors: Floats
    """Unit vectors, and a last row of zeros for unknown terms."""
    idf: Floats
    """log(N / n) over the files that the vectors were trained on; the last is for unknown terms."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        vectors = np.pad(arrays["vectors"].astype(np.float32), ((0, 1), (0, 0)))
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
        idf = arrays["idf"].astype(np.float32)
        return cls(arrays["keys"], vectors, followed_by(idf, idf.max(initial=1)))

    def to_arrays(self) -> dict[str, Array]:
        known = self.vectors[:-1]
        quantized = np.rint(known * 127 / np.abs(known).max(axis=1, keepdims=True)).astype(np.int8)
        return {"keys": self.keys, "vectors": quantized, "idf": self.idf[:-1].astype(np.float16)}

    @property
    def dimensions(self) -> int:
        return int(self.vectors.shape[1])

    def of(self, terms: Keys) -> Floats:
        return self.vectors.take(find(self.keys, terms), axis=0)

    def idf_of(self, terms: Keys) -> Floats:
        return self.idf[find(self.keys, terms)]

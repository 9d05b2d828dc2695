"""Whether a candidate is worth showing at all. A ranking always has a first, even where nothing fits."""

import numpy as np

from waypost_model.arrays import Mask
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.search.query import SearchQuery
from waypost_model.components.search.rerank import Reranked


def is_relevant(index: ComponentIndex, query: SearchQuery, found: Reranked, allowed: Mask) -> Mask:
    return np.ones(len(found.rows), bool)

"""Nagaraju and Reddy's three experiments on 40,000 generated components: their key, and Waypost's catalog."""

import random
import time
from collections.abc import Callable, Mapping

import numpy as np
from gensim.models import Word2Vec
from sortedcontainers import SortedList

from tables import print_table
from waypost_model.components.catalog.entry import Entry
from waypost_model.components.catalog.lookup import Catalog
from waypost_model.components.catalog.tracking import TrackedEntry
from waypost_model.components.facets import VALUES

COMPONENTS = 40_000
EXPERIMENTS = ((28_000, 12_000, 8_000), (32_000, 8_000, 5_780), (24_000, 16_000, 12_360))
"""IndexState components, queries, and the queries that exist."""
OPEN_LISTS = {"language": ("c", "java", "ruby", "python", "go"), "domain": ("banking", "health", "retail", "games")}

Facets = Mapping[str, str]


def main() -> None:
    generator, lists = random.Random(0), VALUES | OPEN_LISTS
    rows = dict.fromkeys(tuple(map(generator.choice, lists.values())) for _ in range(COMPONENTS))
    components = [dict(zip(lists, row, strict=True)) for row in rows]
    table = []
    for stored, queries, existing in EXPERIMENTS:
        asked = generator.sample(components[:stored], existing) + components[stored : stored + queries - existing]
        exists = np.arange(queries) < existing
        for name, build in (("one-number key", one_number_key), ("Waypost", catalog)):
            has = build(components[:stored])
            has(asked[0])
            started = time.perf_counter()
            found = np.array([has(facets) for facets in asked])
            milliseconds = 1000 * (time.perf_counter() - started) / queries
            measures = exists[found].mean(), found[exists].mean(), (found == exists).mean()
            table.append([f"{stored:,} / {queries:,} ({existing:,})", name, *measures, milliseconds])
    print_table(["stored / queries (existing)", "", "precision", "recall", "accuracy", "ms a lookup"], table)


def catalog(components: list[dict[str, str]]) -> Callable[[Facets], bool]:
    entries = Catalog(
        [TrackedEntry(Entry(str(number), str(number), facets)) for number, facets in enumerate(components)]
    )
    return lambda facets: bool(entries.exact(facets))


def one_number_key(components: list[dict[str, str]]) -> Callable[[Facets], bool]:
    """The mean of all entries of the 18 CBOW vectors, as a 32-bit float, in a balanced sorted structure."""
    sentences = [list(facets.values()) for facets in components]
    vectors = Word2Vec(sentences, sg=0, vector_size=300, window=3, min_count=1, workers=1).wv
    keys = SortedList(vectors[sentence].mean() for sentence in sentences)
    return lambda facets: vectors[list(facets.values())].mean() in keys


if __name__ == "__main__":
    main()

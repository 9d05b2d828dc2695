"""Step 4: collapse overloads, and read the best rows back as results."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.components.component import Component
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.component_source import ComponentSource
from waypost_model.components.index.rows import Components


class Scored(NamedTuple):
    rows: Ints
    scores: Floats


@dataclass(frozen=True, slots=True)
class Result:
    source: ComponentSource
    component: Component
    facets: dict[str, str]
    """Those of the component, and those that the history of its file shows."""
    score: float
    uses: int
    """How many of the workspace's files use it."""
    library_uses: int


def top_results(corpus: ComponentCorpus, scored: Scored, limit: int) -> list[Result]:
    """Overloads make one result, and a catalog entry takes the place of its method."""
    index, (rows, scores) = corpus.index, scored
    group, chosen = index.column(Components.group), dict[int, int]()
    order = np.lexsort((index.rows.owners[rows], index.column(Components.arity)[rows], group[rows], -scores.round(6)))
    for place in order.tolist():
        chosen.setdefault(int(group[rows[place]]), place)
        if len(chosen) == limit:
            break
    places = np.array(list(chosen.values()), np.int64)
    curated = {int(group[row]): row for row in rows[order][index.is_curated[rows[order]]][::-1].tolist()}
    shown = [curated.get(key, int(rows[place])) for key, place in chosen.items()]
    uses = index.workspace_uses(Components.call, rows[places]).tolist()
    return [_result(corpus, *each) for each in zip(shown, scores[places].tolist(), uses, strict=True)]


def _result(corpus: ComponentCorpus, row: int, score: float, uses: int) -> Result:
    index, number = corpus.index, corpus.index.source_numbers[row]
    component, history = index.component(row), corpus.histories[number]
    facets = (history.of(component.path) if history else {}) | component.facets
    library_uses = round(float(np.expm1(index.popularity.calls[row])))
    return Result(index.sources[number], component, facets, score, uses, library_uses)

"""Step 4: collapse overloads, and read the best rows back as results."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask
from waypost_model.components.component import Component
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.component_source import ComponentSource
from waypost_model.components.index.rows import Components
from waypost_model.components.search.priors import public_uses
from waypost_model.components.types import is_everyday_type
from waypost_model.text import terms as t

MOST_OVERLOADS = 40
_USES_WEIGHT, _PARAMETER_WEIGHT, _RARE_TYPE_WEIGHT, _DEPRECATED_WEIGHT = 0.2, -0.05, -0.03, -1.0


class Scored(NamedTuple):
    rows: Ints
    scores: Floats
    tells_overloads_apart: float = 1
    """How much the difference between two overloads' scores says. For a bare name it says nothing."""


@dataclass(frozen=True, slots=True)
class Result:
    source: ComponentSource
    component: Component
    overloads: list[Component]
    """The others of its name, the likeliest first."""
    facets: dict[str, str]
    """Those of the component, and those that the history of its file shows."""
    score: float
    uses: int
    """How many of the workspace's files use it."""
    public_uses: int


def top_results(corpus: ComponentCorpus, scored: Scored, allowed: Mask, limit: int) -> list[Result]:
    """Overloads make one result, and a catalog entry takes the place of its method."""
    index, rows, scores = corpus.index, scored.rows, scored.scores.round(6)
    groups, leaders = index.column(Components.group), leaders_of(index, rows, scores, limit)
    namesakes = np.flatnonzero(np.isin(groups, groups[rows[leaders]]) & allowed)
    known = dict(zip(rows.tolist(), (scored.tells_overloads_apart * scores).tolist(), strict=True))
    return [
        _result(corpus, row, score, namesakes[groups[namesakes] == groups[row]], known)
        for row, score in zip(rows[leaders].tolist(), scores[leaders].tolist(), strict=True)
    ]


def leaders_of(index: ComponentIndex, rows: Ints, scores: Floats, count: int) -> Ints:
    """Return the place of the best overload of each of the best groups, in order."""
    groups = index.column(Components.group)[rows]
    order = np.lexsort((index.rows.owners[rows], groups, -scores))
    return order[np.sort(np.unique(groups[order], return_index=True)[1])[:count]]


def _result(corpus: ComponentCorpus, leader: int, score: float, namesakes: Ints, scores: dict[int, float]) -> Result:
    index = corpus.index
    siblings = namesakes[index.source_numbers[namesakes] == index.source_numbers[leader]].tolist()
    overloads = _likeliest_first(index, sorted(siblings, key=lambda row: row not in scores)[:MOST_OVERLOADS], scores)
    row = next((row for row in namesakes[index.is_curated[namesakes]].tolist()), next(iter(overloads)))
    source, component = index.sources[index.source_numbers[row]], index.component(row)
    history = corpus.history_of(source)
    return Result(
        source,
        component,
        [each for each in overloads.values() if each.signature != component.signature],
        (history.of(component.path) if history else {}) | component.facets,
        score,
        int(index.workspace_uses(index.column(Components.call)[[leader]])[0]),
        int(public_uses(index, np.array([leader]))[0, 0]),
    )


def _likeliest_first(index: ComponentIndex, rows: list[int], scores: dict[int, float]) -> dict[int, Component]:
    """Beside the query, what the workspace calls counts, and then having few and everyday parameters."""
    components = {row: index.component(row) for row in rows}
    if len(rows) == 1:
        return components
    calls = (f"{each.class_name}.{each.simple_name}/{len(each.parameter_types)}" for each in components.values())
    uses, least = np.log1p(index.workspace_uses(t.keys(calls))), min(scores.values())
    likelihood = {
        row: scores.get(row, least)
        + _USES_WEIGHT * used
        + _PARAMETER_WEIGHT * len(each.parameter_types)
        + _RARE_TYPE_WEIGHT * sum(not is_everyday_type(name) for name in each.parameter_types)
        + _DEPRECATED_WEIGHT * each.is_deprecated
        for (row, each), used in zip(components.items(), uses, strict=True)
    }
    return dict(sorted(components.items(), key=lambda item: (-round(likelihood[item[0]], 6), item[1].line)))

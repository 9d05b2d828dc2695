"""Computing the signals: the cheap ones for all files, and the others for a shortlist."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.passage_matches import match_passages
from waypost_model.localize.signals import (
    Signals,
    calls,
    chosen,
    history,
    key_words,
    messages,
    names,
    passages,
    relations,
    traces,
    traits,
    words,
)
from waypost_model.localize.signals.shortlist import direct_scores, relation_scores, shortlist


@dataclass(frozen=True)
class Candidates:
    """There are none if nothing in the report occurs in the code or its history."""

    context: QueryContext
    rows: Ints
    features: Features
    groups: Mapping[str, list[str]]
    """The names of the signals, by the module that gives them."""
    shortlist_scores: Floats
    """A score for every file, which orders those that are not candidates."""


def compute_signals(
    context: QueryContext, allowed: Mask | None = None, given_scores: Floats | None = None
) -> Candidates:
    """Files that are not `allowed` never become candidates, but are still evidence about those that do.

    With `given_scores`, those choose the candidates.
    """
    groups = {
        "words": words.signals(context),
        "names": names.signals(context),
        "traces": traces.signals(context),
        "messages": messages.signals(context),
        "history": history.signals(context),
    }
    direct = _merged(groups)
    scores, named = direct_scores(direct), direct["type_named"] + direct["frame_file"]
    if scores.any():
        groups["relations"] = relations.signals(context, scores, named)
        scores = (scores + relation_scores(groups["relations"])) * (1 if allowed is None else allowed)
        scores = scores if given_scores is None else given_scores
    if not scores.any():
        return Candidates(context, np.empty(0, np.int64), Features(), {}, scores)

    rows = shortlist(context.corpus, scores)
    matches = match_passages(context, rows)
    groups = {title: chosen(group, rows) for title, group in groups.items()}
    groups["passages"] = passages.signals(matches)
    groups["calls"] = calls.signals(matches, named[rows] > 0)
    groups["traits"] = traits.signals(context, rows)
    features = Features(_merged(groups), key_words.facts(context), key_words.signals(matches))
    listed = {title: list(group) for title, group in (groups | {"key words": features.word_signals}).items()}
    return Candidates(context, rows, features, listed, scores)


def _merged(groups: Mapping[str, Signals]) -> Signals:
    return {name: values for group in groups.values() for name, values in group.items()}

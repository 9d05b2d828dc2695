"""Choosing a shortlist by the signals that are cheap for all files, and computing the other signals for it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, best, relative
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.passage_matches import match_passages
from waypost_model.localize.signals import (
    Signals,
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
from waypost_model.localize.signals.deeploc import DeepLoc

CANDIDATES = 100

# Rough weights are enough here, because they only choose the files that the fitted ranker looks at.
_DIRECT_WEIGHTS = {
    "body": 1.0, "body_summary": 0.5, "body_frequency": 0.5, "members": 0.3, "member_pairs": 0.2, "name": 0.5,
    "type_named": 0.5, "member_named": 0.2, "linked": 0.5, "frame_file": 0.8, "literal": 0.1,
    "bundled_message": 0.15, "similar_commits_this_year": 0.4, "commit_words": 0.6,
}  # fmt: skip
_RELATION_WEIGHTS = {
    "used_by_lead": 0.15, "used_by_named": 0.1, "extends_lead": 0.1, "extended_by_lead": 0.1,
    "changed_with_lead": 0.25, "best_of_subject": 0.2, "best_of_folder": 0.5,
}  # fmt: skip
_ACTIVITY_WEIGHTS = {"changed_this_month": 0.3, "fixes_this_year": 0.4}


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


def compute_signals(context: QueryContext, deeploc: DeepLoc) -> Candidates:
    groups = {
        "words": words.signals(context),
        "names": names.signals(context),
        "traces": traces.signals(context),
        "messages": messages.signals(context),
        "history": history.signals(context),
    }
    direct = _merged(groups)
    scores = _direct_scores(direct)
    if not scores.any():
        return Candidates(context, np.empty(0, np.int64), Features(), {}, scores)
    groups["relations"] = relations.signals(context, scores, direct["type_named"] + direct["frame_file"])
    scores = scores + _blend(groups["relations"], _RELATION_WEIGHTS)

    rows = best(scores, CANDIDATES, context.corpus.files.owners)
    matches = match_passages(context, rows)
    groups = {title: chosen(group, rows) for title, group in groups.items()}
    groups["passages"] = passages.signals(matches)
    groups["traits"] = traits.signals(context, rows)
    groups["deeploc"] = deeploc.signals(context, rows)
    features = Features(_merged(groups), key_words.facts(context), key_words.signals(matches))
    listed = {title: list(group) for title, group in (groups | {"key words": features.word_signals}).items()}
    return Candidates(context, rows, features, listed, scores)


def _direct_scores(signals: Signals) -> Floats:
    """Activity raises only those files that match the report in some way."""
    scores = _blend(signals, _DIRECT_WEIGHTS)
    activity = _blend({name: np.sqrt(signals[name]) for name in _ACTIVITY_WEIGHTS}, _ACTIVITY_WEIGHTS)
    return scores + activity * np.minimum(scores, 1)


def _merged(groups: Mapping[str, Signals]) -> Signals:
    return {name: values for group in groups.values() for name, values in group.items()}


def _blend(signals: Signals, weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(weight * relative(signals[name]) for name, weight in weights.items()))

"""From every file to a short list of candidates, with all signals for each."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, best, relative, softmax
from waypost_model.localize.deeploc import DeepLoc
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.reading import Reading
from waypost_model.localize.signals import (
    Signals,
    history,
    meaning,
    messages,
    names,
    passages,
    relations,
    traces,
    traits,
    words,
)

CANDIDATES = 150

# Rough weights are enough here: they only choose whom the fitted ranker looks at.
_DIRECT = {
    "body": 1.0, "body_summary": 0.5, "body_frequency": 0.5, "members": 0.3, "member_pairs": 0.2, "name": 0.5,
    "type_named": 0.5, "member_named": 0.2, "linked": 0.5, "frame_file": 0.8, "literal": 0.1,
    "bundled_message": 0.15, "similar_commits_this_year": 0.4, "commit_words": 0.6,
}  # fmt: skip
_INDIRECT = {
    "used_by_lead": 0.15, "used_by_named": 0.1, "extends_lead": 0.1, "extended_by_lead": 0.1,
    "changed_with_lead": 0.25, "best_of_subject": 0.2, "best_of_folder": 0.5,
}  # fmt: skip
_ACTIVITY = {"changed_this_month": 0.3, "fixes_this_year": 0.4}


@dataclass(frozen=True)
class Evidence:
    inquiry: Inquiry
    candidates: Ints
    groups: Mapping[str, Signals]
    """By group and name, each signal's value for each candidate."""
    shortlist_scores: Floats
    """For every file; orders those that are not candidates."""

    @cached_property
    def signals(self) -> Signals:
        return {name: values for group in self.groups.values() for name, values in group.items()}


def gather(inquiry: Inquiry, deeploc: DeepLoc) -> Evidence:
    """No candidates means that nothing in the report occurs in the code or its history."""
    files = inquiry.corpus.files
    groups = {
        "words": words.signals(inquiry),
        "names": names.signals(inquiry),
        "traces": traces.signals(inquiry),
        "messages": messages.signals(inquiry),
        "history": history.signals(inquiry),
    }
    direct = {name: values for group in groups.values() for name, values in group.items()}
    suspicion = _blend(direct, _DIRECT)
    if not suspicion.any():
        return Evidence(inquiry, np.empty(0, np.int64), {}, suspicion)
    activity = _blend({name: np.sqrt(direct[name]) for name in _ACTIVITY}, _ACTIVITY)
    suspicion += activity * np.minimum(suspicion, 1)
    groups["relations"] = relations.signals(inquiry, suspicion, direct["type_named"] + direct["frame_file"])
    scores = suspicion + _blend(groups["relations"], _INDIRECT)

    candidates = best(scores, CANDIDATES, files.owners)
    groups = {title: {name: v[candidates] for name, v in group.items()} for title, group in groups.items()}
    groups["passages"] = passages.signals(Reading(inquiry, candidates))
    groups["meaning"] = meaning.signals(inquiry, candidates, deeploc.words)
    groups["traits"] = traits.signals(inquiry, candidates)
    groups["deeploc"] = deeploc_signals(deeploc.logits(inquiry, candidates))
    return Evidence(inquiry, candidates, groups, scores)


def deeploc_signals(logits: Floats) -> Signals:
    return {"deeploc": np.maximum(logits - logits.max() + 10, 0), "deeploc_share": softmax(logits)}


def _blend(signals: Signals, weights: Mapping[str, float]) -> Floats:
    blend: Floats = np.sum([weight * relative(signals[name]) for name, weight in weights.items()], axis=0)
    return blend

"""From every file to a short list of candidates, with all signals for each."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Ints, best, relative, softmax
from waypost_model.localize.deeploc import DeepLoc
from waypost_model.localize.dossier import Dossier
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.reading import Reading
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

CANDIDATES = 100
READ_BY_DEEPLOC = 32
"""Its CNN is the costliest step for a file that it has not met, and says little about the rest."""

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
    dossier: Dossier
    groups: Mapping[str, list[str]]
    """The names of the dossier's signals, by the module that gives them."""
    shortlist_scores: Floats
    """For every file; orders those that are not candidates."""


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
    direct = _merged(groups)
    suspicion = _blend(direct, _DIRECT)
    if not suspicion.any():
        return Evidence(inquiry, np.empty(0, np.int64), Dossier(), {}, suspicion)
    activity = _blend({name: np.sqrt(direct[name]) for name in _ACTIVITY}, _ACTIVITY)
    suspicion += activity * np.minimum(suspicion, 1)
    groups["relations"] = relations.signals(inquiry, suspicion, direct["type_named"] + direct["frame_file"])
    scores = suspicion + _blend(groups["relations"], _INDIRECT)

    candidates = best(scores, CANDIDATES, files.owners)
    reading = Reading(inquiry, candidates)
    groups = {title: chosen(group, candidates) for title, group in groups.items()}
    groups["passages"] = passages.signals(reading)
    groups["traits"] = traits.signals(inquiry, candidates)
    groups["deeploc"] = _deeploc_signals(deeploc.logits(inquiry, candidates[:READ_BY_DEEPLOC]), len(candidates))
    dossier = Dossier(_merged(groups), key_words.facts(inquiry), key_words.signals(reading))
    listed = {title: list(group) for title, group in (groups | {"key words": dossier.word_signals}).items()}
    return Evidence(inquiry, candidates, dossier, listed, scores)


def _deeploc_signals(logits: Floats, count: int) -> Signals:
    read = {"deeploc": np.maximum(logits - logits.max() + 10, 0), "deeploc_share": softmax(logits)}
    return {name: np.pad(values, (0, count - len(values))) for name, values in read.items()}


def _merged(groups: Mapping[str, Signals]) -> Signals:
    return {name: values for group in groups.values() for name, values in group.items()}


def _blend(signals: Signals, weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(weight * relative(signals[name]) for name, weight in weights.items()))

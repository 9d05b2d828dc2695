"""Choosing the candidates. Each sort of file has its own places, so that tests and samples never crowd out code."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask, best, relative
from waypost_model.index.files import Files
from waypost_model.languages.file_kinds import FileKind, Role
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.signals import Signals

PLACES = {"code": 84, "resources": 12, "samples": 6, "tests": 22, "others": 4}
CANDIDATES = sum(PLACES.values())

# Rough weights are enough here, because they only choose the files that the fitted ranker looks at.
_DIRECT_WEIGHTS = {
    "body": 1.0, "body_summary": 0.5, "body_frequency": 0.5, "members": 0.3, "member_pairs": 0.2, "name": 0.5,
    "type_named": 0.5, "member_named": 0.2, "linked": 0.5, "frame_file": 0.8, "literal": 0.1, "logger": 0.2,
    "printed_message": 0.3, "bundled_message": 0.15, "similar_commits_this_year": 0.4, "commit_words": 0.6,
}  # fmt: skip
_RELATION_WEIGHTS = {
    "used_by_lead": 0.15, "used_by_named": 0.1, "extends_lead": 0.1, "extended_by_lead": 0.1, "used_by_test": 0.1,
    "changed_with_lead": 0.25, "best_of_subject": 0.2, "best_of_folder": 0.5, "resource_of_lead": 0.3,
}  # fmt: skip
_ACTIVITY_WEIGHTS = {"changed_this_month": 0.3, "fixes_this_year": 0.4}
_WEIGHT_BESIDE_CODE = 0.85


def direct_scores(signals: Signals) -> Floats:
    """Activity raises only those files that match the report in some way."""
    scores = _blend(signals, _DIRECT_WEIGHTS)
    activity = _blend({name: np.sqrt(signals[name]) for name in _ACTIVITY_WEIGHTS}, _ACTIVITY_WEIGHTS)
    return scores + activity * np.minimum(scores, 1)


def relation_scores(signals: Signals) -> Floats:
    return _blend(signals, _RELATION_WEIGHTS)


def shortlist(corpus: Corpus, scores: Floats) -> Ints:
    """Return the candidates' rows, the likeliest first."""
    owners, sorts = corpus.files.owners, _sorts(corpus)
    rows = np.concatenate([sorts[s][best(scores[sorts[s]], places, owners[sorts[s]])] for s, places in PLACES.items()])
    rough = scores[rows] * np.where(is_production_code(corpus)[rows], 1, _WEIGHT_BESIDE_CODE)
    return rows[np.lexsort((owners[rows], -rough))]


@lru_cache(maxsize=1)
def is_production_code(corpus: Corpus) -> Mask:
    files = corpus.files
    mask: Mask = (files.column(Files.role) == Role.PRODUCTION) & (files.column(Files.kind) == FileKind.CODE)
    return mask


@lru_cache(maxsize=1)
def _sorts(corpus: Corpus) -> dict[str, Ints]:
    role, is_code = corpus.files.column(Files.role), is_production_code(corpus)
    masks = [is_code, (role == Role.PRODUCTION) & ~is_code, role == Role.SAMPLE, role == Role.TEST, role > Role.TEST]
    return {sort: np.flatnonzero(mask & corpus.files.live) for sort, mask in zip(PLACES, masks, strict=True)}


def _blend(signals: Signals, weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(weight * relative(signals[name]) for name, weight in weights.items()))

"""The lists that the file ranker orders, and which candidates belong in each."""

from enum import IntEnum

import numpy as np

from waypost_model.arrays import Mask
from waypost_model.localize.signals import Signals


class ResultList(IntEnum):
    FILES = 0
    """The code to fix."""
    TESTS = 1
    """The tests to run or extend."""
    ALL = 2
    """Both in one order, as the papers measure it."""


def members_of_lists(signals: Signals) -> Mask:
    """Make a table of candidates by lists."""
    is_test, is_aside = signals["is_test"] > 0, signals["is_data_or_generated"] > 0
    is_pointed_at = signals["linked"] + signals["frame"] > 0
    is_named = is_pointed_at | (signals["type_named"] + signals["member_named_in_summary"] > 0)
    is_subject = (
        signals["about_tests"] * is_named + signals["about_broken_test"] + signals["type_named_in_summary"]
    ) > 0
    in_files = np.where(is_aside, is_pointed_at & ~is_test, is_subject | ~is_test)
    return np.stack([in_files, is_test & ~is_aside, np.ones_like(is_test)], axis=1)

"""What a file is, whatever the report; and what a report is, whatever the file."""

import re
from typing import SupportsFloat

import numpy as np

from waypost_model.arrays import Ints
from waypost_model.index.sources import EXACT, SUPERTYPE
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.signals import Signals

PLENTY = 500
"""Of files or commits. The ranker is told how far short of this it is, and no more, so any size is familiar."""

_FILE_TRAITS = ("length", "methods", "name_length", "is_test", "is_interface", "is_generated", "is_misplaced")
_ABOUT_TESTS = re.compile(r"\b[Tt]ests?\b|[a-z]Test|\b[Tt]est[A-Z_]")
_ABOUT_DOCS = re.compile(r"(?i)\b(?:javadocs?|docs?|documentation|spec|typo|api|deprecate)")


def signals(inquiry: Inquiry, candidates: Ints) -> Signals:
    files, report = inquiry.corpus.files, inquiry.report
    names = files.column("name")[candidates].astype(np.uint32)
    of_report: dict[str, SupportsFloat] = {
        "workspace_size": min(files.count, PLENTY),
        "history_size": min(inquiry.corpus.commits.count, PLENTY),
        "has_trace": bool(inquiry.calls),
        "about_tests": bool(_ABOUT_TESTS.search(report.summary)),
        "about_docs": bool(_ABOUT_DOCS.search(report.summary)),
    }
    return {
        **{trait: files.column(trait)[candidates] for trait in _FILE_TRAITS},
        "namesakes": inquiry.corpus.by("name").sizes(names) - 1,
        "users": files.frequencies(EXACT(names)),
        "subtypes": files.frequencies(SUPERTYPE(names)),
        **{name: np.full(len(candidates), float(value)) for name, value in of_report.items()},
    }

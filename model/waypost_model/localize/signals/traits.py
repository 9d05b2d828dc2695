"""What a file is, whatever the report; and what a report is, whatever the file."""

import re
from typing import SupportsFloat

import numpy as np

from waypost_model.arrays import Ints, sum_by
from waypost_model.index.files import Files
from waypost_model.languages.file_kinds import FileKind, Role
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals import Signals

SIZE_CAP = 500
"""The numbers of files and commits are capped at this, so that no workspace is larger than those of the fit."""

_FILE_TRAITS = (
    Files.length,
    Files.methods,
    Files.name_length,
    Files.is_test,
    Files.is_interface,
    Files.is_misplaced,
)
_ABOUT_TESTS = re.compile(r"\b[Tt]ests?\b|[a-z]Test|\b[Tt]est[A-Z_]|[a-z](?:IT|Spec|Suite)\b")
_ABOUT_BROKEN_TEST = re.compile(
    r"(?i)\bflak(?:e?y|iness)|\b(?:broken|failing|unstable) tests?\b|\btests? (?:fail|hang|times? out)"
)
_ABOUT_DOCS = re.compile(r"(?i)\b(?:javadocs?|docs?|documentation|spec|typo|api|deprecate)")


def signals(context: QueryContext, candidates: Ints) -> Signals:
    files, report = context.corpus.files, context.query.report
    names = files.column(Files.name)[candidates].astype(np.uint32)
    kind, role = files.column(Files.kind)[candidates], files.column(Files.role)[candidates]
    users, is_test = files.hits(Files.EXACT(names)), files.column(Files.is_test)
    of_report: dict[str, SupportsFloat] = {
        "workspace_size": min(files.count, SIZE_CAP),
        "history_size": min(context.corpus.commits.count, SIZE_CAP),
        "has_trace": bool(context.frames),
        "about_tests": bool(_ABOUT_TESTS.search(report.summary)),
        "about_broken_test": bool(_ABOUT_BROKEN_TEST.search(report.summary)),
        "has_code": bool(report.code),
        "has_configuration": bool(report.configuration),
        "about_docs": bool(_ABOUT_DOCS.search(report.summary)),
    }
    return {
        **{trait.name: files.column(trait)[candidates] for trait in _FILE_TRAITS},
        "is_build_file": kind == FileKind.BUILD,
        "is_resource": kind == FileKind.RESOURCE,
        "is_sample": role == Role.SAMPLE,
        "is_data_or_generated": role > Role.TEST,
        "namesakes": context.corpus.by(Files.name).sizes(names) - 1,
        "users": np.bincount(users.key, minlength=len(names)),
        "share_of_tests_using": sum_by(users.key, is_test[users.row], len(names)) / (is_test[files.live].sum() + 10),
        "subtypes": files.frequencies(Files.SUPERTYPE(names)),
        **{name: np.full(len(candidates), float(value)) for name, value in of_report.items()},
    }

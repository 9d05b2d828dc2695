"""A repository's issue templates, which say what is boilerplate in its reports."""

from collections.abc import Iterable
from pathlib import Path

from waypost_model.report.templates import lines_of
from waypost_server.workspace.texts import read_source

MOST_TEMPLATES = 20


def template_lines(root: Path, paths: Iterable[str]) -> frozenset[str]:
    """They are few and small, so they are read for each report."""
    return lines_of(read_source(root, path, {}) for path in sorted(paths)[:MOST_TEMPLATES])

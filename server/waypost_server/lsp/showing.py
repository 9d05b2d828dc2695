"""Showing a command's answer through standard LSP: a message, diagnostics, and opening the best result."""

from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types as lsp

from waypost_model.confinement import real_path
from waypost_model.languages.paths import file_stem
from waypost_model.storage import replacing
from waypost_server.lsp.connection import Connection
from waypost_server.service.briefs import Briefed
from waypost_server.service.catalog import Entries, LookedUp
from waypost_server.service.commits import CommitDiff, SuspectCommits
from waypost_server.service.components import Found
from waypost_server.service.localization import Localized
from waypost_server.service.positions import Position, Range
from waypost_server.service.reuse import Checked
from waypost_server.service.status import Status
from waypost_server.workspace.caches import cache_for

NAMES_IN_MESSAGE = 5
_FILE_START = Range(Position(0), Position(0))


class _Mark(NamedTuple):
    uri: str
    range: Range
    name: str
    detail: str


def show(ls: Connection, answer: object) -> None:
    match answer:
        case Localized(files=files, tests=tests):
            marks = [
                _Mark(
                    f.uri,
                    f.focus or _FILE_START,
                    f"{f.path.rpartition('/')[2]} ({f.score:.0%})",
                    "; ".join(f.reasons),
                )
                for f in files
            ]
            to_run = f"Tests: {', '.join(file_stem(test.path) for test in tests)}." if tests else ""
            _show_marks(ls, marks, [to_run, answer.hint or "", *answer.notes[: answer.partial]])
        case Found(components=components):
            marks = [_Mark(found.uri, found.range, found.short_name, found.summary) for found in components]
            _show_marks(ls, marks, [answer.hint or "", *answer.notes[: answer.partial]])
        case Checked(duplicates=duplicates):
            existing = (", ".join(found.short_name for found in each.components) for each in duplicates)
            marks = [_Mark(d.uri, d.range, d.signature, f"see {e}") for d, e in zip(duplicates, existing, strict=True)]
            _show_marks(ls, marks, [answer.verdict, *answer.notes[: answer.partial]])
        case LookedUp() | Entries():
            entries = answer.entries if isinstance(answer, Entries) else answer.matches or answer.nearest
            places = ", ".join(
                f"{entry.name} at {entry.location}{' (missing)' * entry.missing}"
                for entry in entries[:NAMES_IN_MESSAGE]
            )
            ls.tell(f"{answer.message} {'Nearest: ' if entries and entries[0].differs else ''}{places}")
        case Briefed():
            _show_text(ls, "brief.md", answer.brief)
        case CommitDiff():
            _show_text(ls, "commit.diff", answer.text)
        case SuspectCommits(suspect_commits=commits):
            ls.tell(
                "  ".join(f"{c.commit[:10]} {c.author}: {c.subject[:60]}" for c in commits) or "No commit is a suspect."
            )
        case Status():
            state = f"pending: {', '.join(answer.pending)}" if answer.pending else "ready"
            ls.tell(f"{answer.files:,} files; {state}")


def unmark(ls: Connection, uris: Iterable[str]) -> None:
    for uri in ls.marked & set(uris):
        ls.marked.remove(uri)
        ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))


def _show_marks(ls: Connection, marks: list[_Mark], remarks: list[str]) -> None:
    """Diagnostics are the one list of places that every editor can step through."""
    unmark(ls, ls.marked)
    by_file: dict[str, list[lsp.Diagnostic]] = {}
    for rank, mark in enumerate(marks, 1):
        if mark.uri.startswith("file:"):
            message, severity = f"{rank}. {mark.name}: {mark.detail}", lsp.DiagnosticSeverity.Information
            by_file.setdefault(mark.uri, []).append(
                lsp.Diagnostic(_range(mark.range), message, severity, source="waypost")
            )
    for uri, diagnostics in by_file.items():
        ls.marked.add(uri)
        ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, diagnostics))
    names = (f"{rank}. {mark.name}" for rank, mark in enumerate(marks[:NAMES_IN_MESSAGE], 1))
    ls.tell("  ".join(filter(None, [*names, *remarks])))
    if marks and marks[0].uri in by_file:
        _open(ls, marks[0].uri, marks[0].range)


def _show_text(ls: Connection, name: str, text: str) -> None:
    """A message is too small for it, so it is opened as a file. The message names that file."""
    file = cache_for(real_path(ls.session.root_of(None))) / name
    with replacing(file) as stream:
        stream.write(text.encode(errors="replace"))
    ls.tell(f"written to {file}")
    _open(ls, file.as_uri(), _FILE_START)


def _open(ls: Connection, uri: str, selection: Range) -> None:
    window = ls.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        ls.window_show_document(lsp.ShowDocumentParams(uri, take_focus=True, selection=_range(selection)))


def _range(span: Range) -> lsp.Range:
    return lsp.Range(*(lsp.Position(end.line, end.character) for end in (span.start, span.end)))

"""The requests that ask whether code that is being written exists already: the hover, and the check of a change."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from waypost_model.components.duplicates.added import added_methods
from waypost_model.components.duplicates.methods import for_declaration
from waypost_model.components.duplicates.todos import for_todo, todo_at
from waypost_model.components.extract.sources import extract_named_on
from waypost_model.components.index.component_index import Caller
from waypost_model.components.search.results import Result
from waypost_model.errors import InputError
from waypost_model.git import GitError, NoRepositoryError, git_lines, read_blobs
from waypost_model.history.changes import changed_since, resolve_revision
from waypost_model.history.settled import is_settled
from waypost_model.languages import CODE_PATHSPECS, has_components
from waypost_model.languages.declarations import Kind
from waypost_model.languages.jvm import package_of
from waypost_model.text.decoding import decode
from waypost_server.service.components import caller_of, component_notes
from waypost_server.service.found_components import FoundComponent, found_component, name_range
from waypost_server.service.params import DocumentPosition
from waypost_server.service.positions import Range, index_of, line_of
from waypost_server.service.session import Session
from waypost_server.workspace.dismissals import dismiss, dismissed_in
from waypost_server.workspace.snapshot import FolderSnapshot, Snapshot
from waypost_server.workspace.texts import read_source

MOST_CHECKED_METHODS = 5000


class Suggestions(msgspec.Struct):
    subject: str
    """What they are for: a declaration's qualified name, or the words of a TODO."""
    components: list[FoundComponent]


class Dismissal(msgspec.Struct):
    uri: str
    subject: str
    component: str


class CheckReuse(msgspec.Struct):
    rev: str | None = None


class Duplicate(msgspec.Struct):
    name: str
    signature: str
    path: str
    uri: str
    range: Range
    components: list[FoundComponent]


class Checked(msgspec.Struct):
    checked: int
    """How many methods were added."""
    duplicates: list[Duplicate]
    partial: bool
    notes: list[str]

    @property
    def verdict(self) -> str:
        return f"New methods: {self.checked:,}. Likely to exist already: {len(self.duplicates) or 'none'}."


def suggest(session: Session, params: DocumentPosition) -> Suggestions:
    """For a cursor on a declared name or on a TODO comment, list the components that do the same job."""
    snapshot, document, line = session.snapshot(), session.document(params.uri), params.position.line
    corpus, settings = snapshot.components, (snapshot.folder_of(document.file) or snapshot).settings
    if not (settings.hover and has_components(document.file.name) and corpus.index.rows.count):
        return Suggestions("", [])
    text, caller = line_of(document.text.split("\n"), line), caller_of(session, document)
    column = index_of(params.position.character, text, session.encoding)
    if (todo := todo_at(text, column)) is not None:
        return Suggestions(todo, _not_dismissed(session, caller, todo, for_todo(corpus, todo, caller)))
    for given in extract_named_on(caller.path, document.text, line):
        if 0 <= column - len(given.component.lead) <= len(given.component.simple_name):
            results = for_declaration(corpus, given, caller, partial(is_settled, caller.root, caller.path, given.code))
            return Suggestions(given.component.name, _not_dismissed(session, caller, given.component.name, results))
    return Suggestions("", [])


def dismiss_suggestion(session: Session, params: Dismissal) -> None:
    dismiss(session.root_of(params.uri), params.subject, params.component)


def check_reuse(session: Session, params: CheckReuse) -> Checked:
    commits = {root: _base_commit(root, params.rev) for root in session.roots}
    snapshot, checked, duplicates = session.snapshot(), 0, list[Duplicate]()
    for folder in (each for each in snapshot.folders if each.root in commits):
        before, after = _changed_texts(folder, commits[folder.root])
        added = added_methods(before, after)
        if (checked := checked + sum(map(len, added.values()))) > MOST_CHECKED_METHODS:
            raise InputError(f"more than {MOST_CHECKED_METHODS:,} methods were added; name a later revision")
        for done, (path, lines) in enumerate(added.items(), 1):
            duplicates += _duplicates_in(
                session, snapshot, Caller(folder.root, path, package_of(after[path])), after[path], lines
            )
            session.progress("Checking new methods", done, len(added))
    nested = [prefix for folder in snapshot.folders for prefix in folder.repositories if prefix]
    notes = [
        f"Repositories inside this one, such as {each}, are not checked; run `waypost check` there."
        for each in nested[:1]
    ]
    return Checked(checked, _each_pair_once(duplicates), not snapshot.is_ready, notes + component_notes(snapshot))


def _base_commit(root: Path, revision: str | None) -> str | None:
    """For another branch, this is where the two parted. Before the first commit there is none, and all is new."""
    if revision:
        commit = resolve_revision(root, revision)
        with suppress(GitError):  # a shallow clone may not reach back that far
            return git_lines(root, "merge-base", commit, "HEAD")[0]
        return commit
    try:
        return next(iter(git_lines(root, "rev-parse", "--revs-only", "HEAD")), None)
    except NoRepositoryError as error:
        raise InputError(f"checking a change needs a git repository at {root} ({error})") from error


def _changed_texts(folder: FolderSnapshot, commit: str | None) -> tuple[dict[str, str], dict[str, str]]:
    changed = changed_since(folder.root, commit, CODE_PATHSPECS) | folder.buffers.keys()
    paths = sorted(path for path in changed if has_components(path) and path.isprintable())
    blobs = read_blobs(folder.root, [f"{commit}:./{path}" for path in paths]) if commit and paths else []
    before = {path: decode(data) for path, data in zip(paths, blobs, strict=False) if data}
    after = {path: read_source(folder.root, path, folder.buffers) for path in paths if folder.is_written_by_hand(path)}
    same = {path for path in before if before[path] == after.get(path)}
    return {path: before[path] for path in before.keys() - same}, {path: after[path] for path in after.keys() - same}


def _duplicates_in(
    session: Session, snapshot: Snapshot, caller: Caller, text: str, lines: list[int]
) -> Iterator[Duplicate]:
    for given in extract_named_on(caller.path, text, *lines):
        method, uri = given.component, (caller.root / caller.path).as_uri()
        results = for_declaration(snapshot.components, given, caller) if method.kind is Kind.METHOD else []
        if components := _not_dismissed(session, caller, method.name, results):
            yield Duplicate(
                method.name, method.signature, caller.path, uri, name_range(method, session.encoding), components
            )


def _each_pair_once(duplicates: list[Duplicate]) -> list[Duplicate]:
    """Of two new methods that copy each other, the first is the original."""
    later = {each.name: number for number, each in enumerate(duplicates)}
    for number, each in enumerate(duplicates):
        each.components = [found for found in each.components if later.get(found.name, -1) < number]
    return [each for each in duplicates if each.components]


def _not_dismissed(session: Session, caller: Caller, subject: str, results: list[Result]) -> list[FoundComponent]:
    dismissed = dismissed_in(caller.root) if results else set()
    return [
        found_component(each, session.encoding) for each in results if (subject, each.component.name) not in dismissed
    ]

"""From a report to the suspects of all folders in one order. Every request about a bug starts here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from waypost_model.arrays import Mask
from waypost_model.confinement import real_path
from waypost_model.errors import InputError
from waypost_model.history.changes import resolve_revision
from waypost_model.index.segment import identities
from waypost_model.localize.explain.similar_fixes import PastFix
from waypost_model.localize.pipeline import MOST_TESTS, Depth, Localization, Suspect, localize, rank
from waypost_model.localize.query.scope import files_in_scope
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.report.parsing import parse_report, require_report
from waypost_model.report.report import Report
from waypost_server.service.params import Limited
from waypost_server.service.session import Session
from waypost_server.workspace.issue_templates import template_lines
from waypost_server.workspace.snapshot import FolderSnapshot, Snapshot
from waypost_server.workspace.trained_models import model_for
from waypost_server.workspace.versions import Version, version_at
from waypost_server.workspace.workspace import FOR_LOCALIZATION

NO_CODE = "there are no Java files in {}, and none in Kotlin, Scala or Groovy"
PARTIAL = "Indexing is not finished, so this answer may be incomplete or out of date."
UNCHANGED_FACTOR = 0.25
"""If it worked at some revision, a file that has not changed since keeps this much of its chance."""


class BugParams(Limited):
    report: str
    included: list[str] | str | None = msgspec.field(default=None, name="in")
    exclude: list[str] | str | None = None
    ranker: Literal["default", "deeploc"] | None = None
    at: str | None = None
    since: str | None = None


@dataclass(frozen=True)
class Scope:
    """Files of one folder that are ranked together."""

    version: Version
    allowed: Mask | None
    since: str | None = None
    """The commit at which it still worked."""
    is_unchanged: bool = False


@dataclass(frozen=True)
class Hit:
    scope: Scope
    context: QueryContext
    suspect: Suspect


class _Ranked(NamedTuple):
    scope: Scope
    context: QueryContext
    result: Localization


@dataclass(frozen=True)
class Suspects:
    report: Report
    files: list[Hit]
    tests: list[Hit]
    similar_fixes: list[PastFix]
    """They are from the first suspect's folder."""
    partial: bool
    notes: list[str]


def find_suspects(session: Session, params: BugParams, depth: Depth) -> Suspects:
    require_report(params.report)  # before any indexing
    snapshot = session.snapshot(FOR_LOCALIZATION)
    partial = snapshot.is_behind or not all(folder.complete for folder in snapshot.folders)
    boilerplate = {line for folder in snapshot.folders for line in template_lines(folder.root, folder.templates)}
    report, found = parse_report(params.report, boilerplate), []
    notes = [*[PARTIAL] * partial, *(note for folder in snapshot.folders for note in folder.notes)]
    for scope in _scopes(session, snapshot, params, partial):
        model = model_for(scope.version.folder.root)
        ranking = rank(
            scope.version.corpus, report, model.weights, scope.allowed, by_deeploc=params.ranker == "deeploc"
        )
        found.append(_Ranked(scope, ranking.candidates.context, localize(ranking, model.weights, depth)))
        notes.append(model.note)
    found.sort(key=lambda each: -each.result.relevance)
    files = _merged(found, lambda result: result.files, depth.files + depth.runners_up, params.since)
    tests = _merged(found, lambda result: result.tests, min(depth.files, MOST_TESTS), params.since)
    if params.since and files and files[0].scope.is_unchanged:
        notes.append(f"Nothing that changed since {params.since} matches the report.")
    fixes = next((each.result.similar_fixes for each in found if files and each.scope is files[0].scope), [])
    return Suspects(report, files, tests, fixes, partial, list(dict.fromkeys(filter(None, notes))))


def _scopes(session: Session, snapshot: Snapshot, params: BugParams, partial: bool) -> list[Scope]:
    folders = [folder for folder in snapshot.folders if folder.code_files or params.at]
    if not folders and not partial:
        roots = ", ".join(str(folder.root) for folder in snapshot.folders)
        raise InputError(NO_CODE.format(roots) if roots else "no folder is open")
    included, excluded = (
        [globs] if isinstance(globs, str) else list(globs or ()) for globs in (params.included, params.exclude)
    )
    scopes = []
    for folder, at, since in _with_revisions(folders, params):
        version = version_at(folder, at, session.progress) if at else Version(folder, folder.corpus)
        files = version.corpus.files
        allowed = files_in_scope(files, _from(folder.root, included), _from(folder.root, excluded))
        if since is None:
            scopes.append(Scope(version, allowed))
            continue
        changed = np.isin(files.owners, identities(list(version.changed_since(since))))
        allowed = files.live if allowed is None else allowed
        scopes += [
            Scope(version, allowed & changed, since),
            Scope(version, allowed & ~changed, since, is_unchanged=True),
        ]
    scopes = [
        each for each in scopes if (each.version.corpus.files.live if each.allowed is None else each.allowed).any()
    ]
    if not scopes and not partial:
        globs = [*(f"in {glob}" for glob in included), *(f"outside {glob}" for glob in excluded)]
        raise InputError(
            f"no ranked file is {' and '.join(globs)}; globs start at {folders[0].root}"
            if globs
            else NO_CODE.format(params.at)
        )
    return scopes


def _with_revisions(
    folders: list[FolderSnapshot], params: BugParams
) -> Iterator[tuple[FolderSnapshot, str | None, str | None]]:
    """Yield each folder whose repository has the revisions, with their commits."""
    refusals = []
    for folder in folders:
        try:
            at, since = (resolve_revision(folder.root, name) if name else None for name in (params.at, params.since))
        except InputError as error:
            refusals.append(error)
        else:
            yield folder, at, since
    if refusals and len(refusals) == len(folders):
        raise refusals[0]


def _from(root: Path, globs: list[str]) -> list[str]:
    """A glob may be an absolute path, as a file manager or a shell gives it."""
    return [
        "/".join(["", *Path(glob).relative_to(root).parts]) or "**" if Path(glob).is_relative_to(root) else glob
        for glob in globs
    ]


def _merged(
    found: list[_Ranked], listed: Callable[[Localization], list[Suspect]], limit: int, since: str | None
) -> list[Hit]:
    """Each scope is ranked as if the bug were in it, so one that the report fits less is scaled down.

    Folders may overlap. A file is listed once, with its best score.
    """
    hits = [
        Hit(scope, context, replace(suspect, probability=suspect.probability * factor))
        for scope, context, result in found
        for factor in [
            (result.relevance / (found[0].result.relevance or 1)) ** 2 * UNCHANGED_FACTOR**scope.is_unchanged
        ]
        for suspect in listed(result)
    ]
    hits.sort(key=lambda hit: (not hit.suspect.reasons, hit.scope.is_unchanged, -round(hit.suspect.probability, 7)))
    roots = {each.scope.version.folder.root: real_path(each.scope.version.folder.root) for each in found}
    merged, score = dict[tuple[str, ...], Hit](), 1.0
    for hit in hits:
        file = (*roots[hit.scope.version.folder.root].parts, *hit.suspect.path.split("/"))
        if len(merged) < limit and file not in merged:
            score, is_changed = min(hit.suspect.probability, score), since and not hit.scope.is_unchanged
            reasons = [*hit.suspect.reasons, *[f"changed since {since}"] * bool(is_changed)]
            merged[file] = replace(hit, suspect=replace(hit.suspect, probability=score, reasons=reasons))
    return list(merged.values())

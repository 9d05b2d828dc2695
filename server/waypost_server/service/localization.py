"""The request that asks where a bug is."""

from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

import msgspec

from waypost_model.arrays import Mask
from waypost_model.confinement import real_path
from waypost_model.errors import InputError
from waypost_model.localize.explain.similar_fixes import PastFix
from waypost_model.localize.pipeline import MOST_TESTS, Localization, Suspect, localize, rank
from waypost_model.localize.query.scope import files_in_scope
from waypost_model.report.parsing import parse_report, require_report
from waypost_model.report.report import Report
from waypost_server.service.params import Limited
from waypost_server.service.positions import Range, line_of, whole_lines
from waypost_server.service.session import Session
from waypost_server.workspace.issue_templates import template_lines
from waypost_server.workspace.snapshot import FolderSnapshot, Snapshot
from waypost_server.workspace.texts import read_source
from waypost_server.workspace.trained_models import model_for
from waypost_server.workspace.workspace import FOR_LOCALIZATION

LOW_CONFIDENCE = 0.25
LONGEST_PREVIEW = 200
NO_CODE = "there are no Java files in {}, and none in Kotlin, Scala or Groovy"
PARTIAL = "Indexing is not finished, so this answer may be incomplete or out of date."


class LocalizeBug(Limited):
    report: str
    included: list[str] | str | None = msgspec.field(default=None, name="in")
    exclude: list[str] | str | None = None
    ranker: Literal["default", "deeploc"] | None = None


class SuspiciousLine(msgspec.Struct):
    range: Range
    text: str


class Location(msgspec.Struct):
    symbol: str
    range: Range
    lines: list[SuspiciousLine]


class SuspectFile(msgspec.Struct):
    path: str
    uri: str
    score: float
    reasons: list[str]
    locations: list[Location]

    @property
    def focus(self) -> Range | None:
        """Where to open the file."""
        if not self.locations:
            return None
        best = self.locations[0]
        return best.lines[0].range if best.lines else best.range


class SimilarFix(msgspec.Struct):
    commit: str
    date: str
    subject: str
    files: list[str]
    uris: list[str]


class Localized(msgspec.Struct, rename="camel"):
    summary: str
    files: list[SuspectFile]
    tests: list[SuspectFile]
    similar_fixes: list[SimilarFix]
    low_confidence: bool
    hint: str | None
    partial: bool
    notes: list[str]


def localize_bug(session: Session, params: LocalizeBug) -> Localized:
    require_report(params.report)
    snapshot = session.snapshot(FOR_LOCALIZATION)
    partial = snapshot.is_behind or not all(folder.complete for folder in snapshot.folders)
    boilerplate = {line for folder in snapshot.folders for line in template_lines(folder.root, folder.templates)}
    report = parse_report(params.report, boilerplate)
    scopes = _scopes(snapshot, params, partial)
    models = [model_for(folder.root) for folder, _ in scopes]
    found = []
    for (folder, allowed), model in zip(scopes, models, strict=True):
        ranking = rank(folder.corpus, report, model.weights, allowed, by_deeploc=params.ranker == "deeploc")
        found.append((folder, localize(ranking, model.weights, params.most)))
    found.sort(key=lambda pair: -pair[1].relevance)

    files = _merged(found, lambda result: result.files, params.most, session.encoding)
    tests = _merged(found, lambda result: result.tests, min(params.most, MOST_TESTS), session.encoding)
    fixes = [_similar_fix(folder, fix) for folder, result in found[:1] for fix in result.similar_fixes]
    unsure = not files or files[0].score < LOW_CONFIDENCE
    of_folders = (note for folder in snapshot.folders for note in folder.notes)
    notes = dict.fromkeys([*[PARTIAL] * partial, *of_folders, *(model.note for model in models if model.note)])
    hint = _hint(report, files, tests) if unsure and (files or not partial) else None
    return Localized(report.summary, files, tests, fixes, unsure, hint, partial, list(notes))


def _scopes(snapshot: Snapshot, params: LocalizeBug, partial: bool) -> list[tuple[FolderSnapshot, Mask | None]]:
    """List the folders that have files to rank, each with those that the params allow."""
    folders = [folder for folder in snapshot.folders if folder.code_files]
    if not folders and not partial:
        roots = ", ".join(str(folder.root) for folder in snapshot.folders)
        raise InputError(NO_CODE.format(roots) if roots else "no folder is open")
    included, excluded = (
        [globs] if isinstance(globs, str) else globs or [] for globs in (params.included, params.exclude)
    )
    scopes = [
        (folder, files_in_scope(folder.corpus.files, _from(folder.root, included), _from(folder.root, excluded)))
        for folder in folders
    ]
    scopes = [(folder, allowed) for folder, allowed in scopes if allowed is None or allowed.any()]
    if not scopes and not partial:
        globs = [*(f"in {glob}" for glob in included), *(f"outside {glob}" for glob in excluded)]
        raise InputError(f"no ranked file is {' and '.join(globs)}; globs start at {folders[0].root}")
    return scopes


def _from(root: Path, globs: list[str]) -> list[str]:
    """A glob may be an absolute path, as a file manager or a shell gives it."""
    return [f"/{Path(glob).relative_to(root).as_posix()}" if root in Path(glob).parents else glob for glob in globs]


def _merged(
    found: list[tuple[FolderSnapshot, Localization]],
    listed: Callable[[Localization], list[Suspect]],
    limit: int,
    encoding: str,
) -> list[SuspectFile]:
    """Each folder is ranked as if the bug were in it, so one that the report fits less is scaled down.

    Folders may overlap. A file is listed once, with its best score.
    """
    scored = [
        (suspect.probability * (result.relevance / found[0][1].relevance) ** 2, folder, suspect)
        for folder, result in found
        for suspect in listed(result)
    ]
    files: dict[Path, SuspectFile] = {}
    roots = {folder.root: real_path(folder.root) for folder, _ in found}
    for score, folder, suspect in sorted(scored, key=lambda entry: -round(entry[0], 7)):
        if len(files) < limit and (file := roots[folder.root] / suspect.path) not in files:
            files[file] = _suspect_file(folder, suspect, score, encoding)
    return list(files.values())


def _suspect_file(folder: FolderSnapshot, suspect: Suspect, score: float, encoding: str) -> SuspectFile:
    needed = max((place.last_line + 1 for place in suspect.locations), default=0)
    lines = read_source(folder.root, suspect.path, folder.buffers).split("\n", needed)
    locations = [
        Location(
            place.symbol,
            whole_lines(lines, place.line, place.last_line, encoding),
            [
                SuspiciousLine(whole_lines(lines, line, line, encoding), line_of(lines, line).strip()[:LONGEST_PREVIEW])
                for line in place.suspicious_lines
            ],
        )
        for place in suspect.locations
    ]
    uri = (folder.root / suspect.path).as_uri()
    return SuspectFile(suspect.path, uri, round(score, 4), suspect.reasons, locations)


def _similar_fix(folder: FolderSnapshot, fix: PastFix) -> SimilarFix:
    date = datetime.fromtimestamp(fix.time, UTC).date().isoformat()
    return SimilarFix(fix.commit, date, fix.subject, fix.files, [(folder.root / path).as_uri() for path in fix.files])


def _hint(report: Report, files: list[SuspectFile], tests: list[SuspectFile]) -> str:
    wanted = "the exact message or the name of a class" if report.traces else "a stack trace or the exact message"
    nothing = "Only tests match this report." if tests else "Nothing in the code matches this report."
    state = "Low confidence: no file stands out." if files else nothing
    return f"{state} Add {wanted}."

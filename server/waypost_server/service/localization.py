"""The request that asks where a bug is."""

from datetime import UTC, datetime

import msgspec

from waypost_model.errors import InputError
from waypost_model.localize.explain.similar_fixes import PastFix
from waypost_model.localize.pipeline import Suspect, localize
from waypost_model.report.parsing import Report, parse_report
from waypost_server.service.params import Limited
from waypost_server.service.positions import Range, line_of, whole_lines
from waypost_server.service.session import Session
from waypost_server.workspace.snapshot import FolderSnapshot
from waypost_server.workspace.texts import read_source
from waypost_server.workspace.trained_models import model_for
from waypost_server.workspace.workspace import FOR_LOCALIZATION

LOW_CONFIDENCE = 0.25
LONGEST_PREVIEW = 200
PARTIAL = "Indexing is not finished, so this answer may be incomplete or out of date."


class LocalizeBug(Limited):
    report: str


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
    similar_fixes: list[SimilarFix]
    low_confidence: bool
    hint: str | None
    partial: bool
    notes: list[str]


def localize_bug(session: Session, params: LocalizeBug) -> Localized:
    report, limit, encoding = parse_report(params.report), params.most, session.encoding
    snapshot = session.snapshot(FOR_LOCALIZATION)
    partial = snapshot.is_behind or not all(folder.complete for folder in snapshot.folders)
    folders = [folder for folder in snapshot.folders if folder.corpus.files.count]
    if not folders and not partial:
        roots = ", ".join(str(folder.root) for folder in snapshot.folders)
        raise InputError(f"there are no Java files in {roots}" if roots else "no folder is open")
    models = [model_for(folder.root) for folder in folders]
    found = [(f, localize(f.corpus, report, model.weights, limit)) for f, model in zip(folders, models, strict=True)]
    found.sort(key=lambda pair: -pair[1].relevance)

    # Each folder is ranked as if the bug were in it; one that the report fits less is scaled down.
    scored = [
        (suspect.probability * (result.relevance / found[0][1].relevance) ** 2, folder, suspect)
        for folder, result in found
        for suspect in result.suspects
    ]
    scored.sort(key=lambda entry: -round(entry[0], 7))
    files = [_suspect_file(folder, suspect, score, encoding) for score, folder, suspect in scored[:limit]]
    fixes = [_similar_fix(folder, fix) for folder, result in found[:1] for fix in result.similar_fixes]
    unsure = not files or files[0].score < LOW_CONFIDENCE
    of_folders = (note for folder in snapshot.folders for note in folder.notes)
    notes = dict.fromkeys([*[PARTIAL] * partial, *of_folders, *(model.note for model in models if model.note)])
    hint = _hint(report, files) if unsure and (files or not partial) else None
    return Localized(report.summary, files, fixes, unsure, hint, partial, list(notes))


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


def _hint(report: Report, files: list[SuspectFile]) -> str:
    wanted = "the exact message or the name of a class" if report.traces else "a stack trace or the exact message"
    state = "Low confidence: no file stands out." if files else "Nothing in the code matches this report."
    return f"{state} Add {wanted}."

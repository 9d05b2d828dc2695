"""The request that asks where a bug is."""

import msgspec

from waypost_model.localize.pipeline import Depth
from waypost_server.service.briefs import BriefParams, brief
from waypost_server.service.commits import SimilarFix, SuspectCommit, similar_fixes, suspect_commits
from waypost_server.service.opinions import SecondOpinion, second_opinion
from waypost_server.service.positions import Range, line_of, whole_lines
from waypost_server.service.session import Session
from waypost_server.service.suspects import Hit, Suspects, find_suspects

LOW_CONFIDENCE = 0.25
LONGEST_PREVIEW = 200


class LocalizeBug(BriefParams):
    brief: bool | None = None
    second_opinion: bool | None = None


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
    module: str
    """The folder of the nearest build file above it, from its root."""

    @property
    def focus(self) -> Range | None:
        """Where to open the file."""
        if not self.locations:
            return None
        best = self.locations[0]
        return best.lines[0].range if best.lines else best.range


class Localized(msgspec.Struct, rename="camel", omit_defaults=True):
    summary: str
    files: list[SuspectFile]
    tests: list[SuspectFile]
    similar_fixes: list[SimilarFix]
    low_confidence: bool
    hint: str | None
    partial: bool
    notes: list[str]
    suspect_commits: list[SuspectCommit] | None = None
    brief: str | None = None
    second_opinion: SecondOpinion | None = None


def localize_bug(session: Session, params: LocalizeBug) -> Localized:
    found = find_suspects(session, params, Depth(params.most))
    files, tests = ([_suspect_file(hit, session.encoding) for hit in hits] for hits in (found.files, found.tests))
    unsure = not files or files[0].score < LOW_CONFIDENCE
    hint = _hint(found) if unsure and (files or not found.partial) else None
    answer = Localized(
        found.report.summary, files, tests, similar_fixes(found), unsure, hint, found.partial, found.notes
    )
    if params.commits:
        answer.suspect_commits = suspect_commits(session, params).suspect_commits
    if params.brief:
        answer.brief = brief(session, params).brief
    if params.second_opinion:
        opinion = second_opinion(session, params)
        answer.second_opinion, answer.notes = opinion.second_opinion, [*answer.notes, *opinion.notes]
    return answer


def _suspect_file(hit: Hit, encoding: str) -> SuspectFile:
    suspect, version = hit.suspect, hit.scope.version
    needed = max((place.last_line + 1 for place in suspect.locations), default=0)
    lines = version.read(suspect.path).split("\n", needed)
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
    uri, module = version.file(suspect.path).as_uri(), version.folder.module_of(suspect.path)
    return SuspectFile(suspect.path, uri, round(suspect.probability, 4), suspect.reasons, locations, module)


def _hint(found: Suspects) -> str:
    wanted = "the exact message or the name of a class" if found.report.traces else "a stack trace or the exact message"
    nothing = "Only tests match this report." if found.tests else "Nothing in the code matches this report."
    return f"{'Low confidence: no file stands out.' if found.files else nothing} Add {wanted}."

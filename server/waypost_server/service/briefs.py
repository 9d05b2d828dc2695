"""The request for a brief: all that an agent or a colleague needs to start on a bug, within a budget."""

from dataclasses import replace
from typing import Annotated

import msgspec

from waypost_model.localize.brief import MOST_SUSPECTS, depth_for, write_brief
from waypost_model.localize.second_opinion import QUESTION
from waypost_server.service.commits import similar_fixes, suspect_commits
from waypost_server.service.limits import DEFAULT_BUDGET, LARGEST_BUDGET, SMALLEST_BUDGET
from waypost_server.service.session import Session
from waypost_server.service.suspects import BugParams, Hit, find_suspects

NO_SUSPECTS = "Nothing in the code matches this report. Add a stack trace, the exact message or the name of a class."


class BriefParams(BugParams):
    budget: Annotated[int, msgspec.Meta(ge=SMALLEST_BUDGET, le=LARGEST_BUDGET)] | None = None
    """In tokens."""
    commits: bool | None = None


class BriefSuspect(msgspec.Struct):
    path: str
    uri: str


class Briefed(msgspec.Struct):
    brief: str
    suspects: list[BriefSuspect]
    """In the order of their numbers."""
    question: str
    """Sent after the brief, this asks a language model for a second opinion."""
    partial: bool
    notes: list[str]


def brief(session: Session, params: BriefParams) -> Briefed:
    found = find_suspects(session, params, depth_for(params.limit or MOST_SUSPECTS))

    def name(hit: Hit) -> str:
        """With several folders open, only a whole path says which is meant."""
        return (
            (hit.scope.version.folder.root / hit.suspect.path).as_posix()
            if len(session.roots) > 1
            else hit.suspect.path
        )

    hits = {name(hit): hit for hit in found.files}
    commits = suspect_commits(session, params).suspect_commits if params.commits else []
    sections = {
        "Notes": [
            *[NO_SUSPECTS] * (not hits),
            *[f"The code and its lines are those of {params.at}."] * bool(params.at),
            *found.notes,
        ],
        "Tests to run or extend": [name(hit) for hit in found.tests],
        "Suspect commits": [f"{each.commit[:10]} {each.date} {each.author}: {each.subject[:100]}" for each in commits],
        "Similar past fixes": [f"{each.commit[:10]} {each.date} {each.subject[:100]}" for each in similar_fixes(found)],
    }
    suspects = [replace(hit.suspect, path=path) for path, hit in hits.items()]
    written = write_brief(
        found.report,
        suspects,
        sections,
        lambda path: hits[path].scope.version.read(hits[path].suspect.path),
        params.budget or DEFAULT_BUDGET,
    )
    named = [
        BriefSuspect(hit.suspect.path, (hit.scope.version.folder.root / hit.suspect.path).as_uri())
        for hit in map(hits.__getitem__, written.paths)
    ]
    return Briefed(written.text, named, QUESTION, found.partial, found.notes)

"""The requests about a bug's history: the commits that may have brought it in, similar fixes, and any commit's diff."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from waypost_model.errors import InputError
from waypost_model.git import GitError, git, git_lines
from waypost_model.history.blame import IGNORE_REVS_FILE, ignored_revisions
from waypost_model.localize import suspect_commits as engine
from waypost_model.localize.pipeline import Depth
from waypost_model.text.decoding import decode
from waypost_server.service.session import Session
from waypost_server.service.suspects import BugParams, Suspects, find_suspects
from waypost_server.workspace.discovery import enclosing_root
from waypost_server.workspace.snapshot import FolderSnapshot
from waypost_server.workspace.texts import read_source
from waypost_server.workspace.workspace import FOR_LOCALIZATION

LONGEST_DIFF = 2_000_000


class SimilarFix(msgspec.Struct):
    commit: str
    date: str
    subject: str
    files: list[str]
    uris: list[str]


class SuspectCommit(msgspec.Struct):
    commit: str
    author: str
    date: str
    subject: str
    reasons: list[str]


class SuspectCommits(msgspec.Struct, rename="camel"):
    suspect_commits: list[SuspectCommit]


class CommitParams(msgspec.Struct):
    commit: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{7,64}\Z")]


class CommitDiff(msgspec.Struct):
    text: str
    """Its hash, author, date, message and patch."""


def similar_fixes(found: Suspects) -> list[SimilarFix]:
    root = found.files[0].scope.version.folder.root if found.files else Path()
    return [
        SimilarFix(fix.commit, _date(fix.time), fix.subject, fix.files, [(root / path).as_uri() for path in fix.files])
        for fix in found.similar_fixes
    ]


def suspect_commits(session: Session, params: BugParams) -> SuspectCommits:
    """They are those of the first suspect's folder."""
    found = find_suspects(session, params, Depth(engine.FILES_CONSIDERED, engine.METHODS_PER_FILE))
    if not (found.files and found.files[0].scope.version.corpus.commits.count):
        return SuspectCommits([])
    scope = found.files[0].scope
    version, root, tip = scope.version, scope.version.folder.root, scope.version.commit or "HEAD"
    suspects = [hit.suspect for hit in found.files if hit.scope.version is version]
    ignored = ignored_revisions(root, read_source(enclosing_root(root), IGNORE_REVS_FILE, {}))
    repository = engine.Repository(root, tip, version.read, ignored, version.folder.repositories)
    only = set(git_lines(root, "rev-list", tip, f"^{scope.since}", "--")) if scope.since else None
    return SuspectCommits(
        [
            _described(version.folder, each)
            for each in engine.suspect_commits(found.files[0].context, suspects, repository, only)
        ]
    )


def commit_diff(session: Session, params: CommitParams) -> CommitDiff:
    """A merge is shown as what it brought into its first parent."""
    options = [
        "--format=fuller",
        "--patch-with-stat",
        "-m",
        "--first-parent",
        "--no-ext-diff",
        "--no-textconv",
        "--no-color",
    ]
    for folder in session.snapshot(FOR_LOCALIZATION).folders:
        if (output := _in_any_repository(folder, "show", *options, f"{params.commit}^{{commit}}", "--")) is not None:
            return CommitDiff(
                decode(output[:LONGEST_DIFF]) + "\n[The rest is left out.]\n" * (len(output) > LONGEST_DIFF)
            )
    raise InputError(f"no open folder has the commit {params.commit}")


def _described(folder: FolderSnapshot, found: engine.SuspectCommit) -> SuspectCommit:
    output = _in_any_repository(
        folder, "show", "--no-patch", "--encoding=UTF-8", "--format=%at %aN", found.commit, "--"
    )
    time, _, author = decode(output or b"0").strip().partition(" ")
    return SuspectCommit(
        found.commit, author, _date(int(time) if time.isdigit() and len(time) < 12 else 0), found.subject, found.reasons
    )


def _in_any_repository(folder: FolderSnapshot, *command: str) -> bytes | None:
    for prefix in folder.repositories:
        with suppress(GitError):
            return git(folder.root / prefix, *command)
    return None


def _date(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).date().isoformat()

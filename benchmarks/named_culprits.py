"""Fixes whose message names the commit that caused the bug. The message, without that name, stands for the report."""

import re
from datetime import UTC, datetime
from pathlib import Path

from waypost_model.evaluation.cases import Case
from waypost_model.git import git, git_lines
from waypost_model.history.log import read_commits
from waypost_model.languages import is_code
from waypost_model.languages.file_kinds import is_test
from waypost_model.text.decoding import decode

MOST_FILES = 8

_CAUSE = r"regress|introduc|caused|broke|breakage|since|fixes:"
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*[*-] |[\w-]+: )")
_HASH = re.compile(r"\b(?=\w*[a-f])(?=\w*\d)[0-9a-f]{7,40}\b")
_NAMING = re.compile(rf"\S*://\S+|#\d+|{_HASH.pattern}")
_OTHER_PURPOSE = re.compile(r"(?i)\brevert|\bback-?port|\bcherry")


def fixes_with_culprits(root: Path, repository: str) -> dict[Case, set[str]]:
    log = git(root, "log", "-z", "--no-merges", "--format=%H %B", "-i", "-E", f"--grep={_CAUSE}", "HEAD", "--")
    named = {each[:40]: each[41:] for each in decode(log).split("\0") if _blamed_in(each[41:])}
    found = {}
    for commit in read_commits(root, list(named)) if named else ():
        message, fixed = named[commit.id], [path for path in commit.modified if is_code(path) and not is_test(path)]
        if not fixed or len(commit.changed) > MOST_FILES or _OTHER_PURPOSE.search(message):
            continue
        if culprits := _earlier_commits(root, _blamed_in(message), commit.parents[0]):
            summary, _, description = _without_names(message, culprits).strip().partition("\n")
            time = datetime.fromtimestamp(commit.time, UTC)
            case = Case(
                reported=time, summary=summary, description=description, repo=repository, before=commit.parents[0],
                fix=commit.id, files=tuple(fixed),
            )  # fmt: skip
            found[case] = set(culprits)
    return {case: culprits for case, culprits in found.items() if any(map(str.isalpha, case.text))}


def _blamed_in(message: str) -> list[str]:
    sentences = (each for each in _SENTENCE_END.split(message) if re.search(_CAUSE, each, re.IGNORECASE))
    return [name for sentence in sentences for name in _HASH.findall(sentence)]


def _earlier_commits(root: Path, names: list[str], tip: str) -> dict[str, str]:
    """Return the subjects of those that are in the history of `tip`."""
    answers = map(str.split, git_lines(root, "cat-file", "--batch-check", lines=names))
    commits = [answer[0] for answer in answers if answer[1] == "commit"]
    earlier = [each for each in commits if not git_lines(root, "rev-list", "-1", each, f"^{tip}")]
    return {each: decode(git(root, "show", "--no-patch", "--format=%s", each)).strip() for each in earlier}


def _without_names(message: str, culprits: dict[str, str]) -> str:
    """A culprit can also be named by its subject, its ticket or its pull request."""
    for subject in filter(None, culprits.values()):
        for name in (subject, *re.findall(r"\b[A-Z]+-\d+|\b\d{4,}", subject)):
            message = re.sub(r"\s+".join(map(re.escape, name.split())), "", message)
    return _NAMING.sub("", message)

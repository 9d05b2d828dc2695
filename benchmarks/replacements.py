"""Public code's own word that one method does the job of another: in commits, deprecation notes and wrappers."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dataset import Dataset
from public_code import APPLICATIONS, UTILITY_LIBRARIES, kept
from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.sources import extract_components, extract_named_on
from waypost_model.git import GitError, git, git_lines, read_blobs
from waypost_model.languages.calls import calls_in
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.jvm import without_comments
from waypost_model.parallel import in_workers
from waypost_model.text.decoding import decode

MOST_COMMITS = 250
_MESSAGE = (
    r"(use|using|replace|favou?r|remov|drop|migrat).{0,60}"
    r"(jdk|jre|java ?(1\.)?[0-9]|java\.|commons|guava|built-?in|standard lib|utils?\b|objects\.|files\.|arrays\.)"
)
_NOTE = re.compile(r"@deprecated[^/]{0,200}?\b([A-Z]\w+)[#.]([a-z]\w+)")
_REMOVED_HELPER = re.compile(r"^-.*\b(?:static|private)\b[^=(]* (\w+)\(", re.MULTILINE)
_CALL = re.compile(r"(?:\b([A-Z]\w*)\.)?\b([a-z]\w*)\(")
_HUNK = re.compile(r"^@@.*\n-(.*)\n\+(.*)\n(?![-+])", re.MULTILINE)


class Replacement(NamedTuple):
    given: ParsedComponent
    name: str
    """`Class.method`."""
    evidence: str
    project: str


def replacements(dataset: Dataset) -> list[Replacement]:
    roots = [dataset.clone(each) for each in (*UTILITY_LIBRARIES, *APPLICATIONS)]
    return kept("replacements", lambda: [each for part in in_workers(_of_repository, roots) for each in part])


def wrapped_by(given: ParsedComponent) -> list[str]:
    """Name the methods that a method of one statement hands all its arguments to, even as a receiver or wrapped."""
    names, code = given.component.parameter_names, without_comments(given.code)
    if not names or code.count(";") != 1 or not set(names) <= set(re.findall(r"\w+", code)):
        return []
    called = calls_in(f"{given.component.signature} {code}").names
    return called if len(called) <= 2 else []


def _of_repository(root: Path) -> list[Replacement]:
    return [*_of_notes(root), *_of_commits(root)]


def _of_notes(root: Path) -> Iterator[Replacement]:
    try:
        names = git_lines(root, "grep", "-l", "@deprecated", "HEAD", "--", "*Util*.java", "*Helper*.java", "*s.java")
    except GitError:  # there is none
        return
    for name, data in zip(names, read_blobs(root, names), strict=True):
        path, text = name.partition(":")[2], decode(data or b"")
        lines, noted = text.split("\n"), {}
        for component in (each.component for each in extract_components(path, text)):
            note = _NOTE.search(" ".join(lines[component.first_line : component.line]))
            if note and component.is_static and note[1] != component.class_name:
                noted[component.line] = f"{note[1]}.{note[2]}"
        for given in extract_named_on(path, text, *noted) if noted else ():
            yield Replacement(given, noted[given.component.line], "deprecation", root.name)


def _of_commits(root: Path) -> Iterator[Replacement]:
    """A commit deletes a helper, and changes a line that called it to call something else in its place."""
    options = "-i", "-E", f"--grep={_MESSAGE}", "--no-merges", f"--max-count={MOST_COMMITS}"
    commits = git_lines(root, "rev-list", *options, "HEAD")
    changed = git_lines(root, "diff-tree", "--stdin", "-r", "--name-only", lines=commits)
    sizes = [(part[:40], part.count("\n")) for part in re.split(r"\n(?=[0-9a-f]{40}\n)", "\n".join(changed))]
    for commit in (commit for commit, size in sizes if 0 < size <= 40):
        try:
            patch = decode(git(root, "diff-tree", "-r", "-U0", "--no-renames", commit, "--", "*.java"))
        except GitError:  # a blob is missing
            continue
        swaps: dict[str, str] = {}
        for before, after in ([set(_CALL.findall(line)) for line in hunk] for hunk in _HUNK.findall(patch)):
            if len(before - after) == len(after - before) == 1:
                ((_, old),), ((owner, new),) = before - after, after - before
                swaps |= {old: f"{owner}.{new}"} if owner else {}
        for part in patch.split("\n--- a/")[1:]:
            path, removed = part.partition("\n")[0], swaps.keys() & set(_REMOVED_HELPER.findall(part))
            if removed and not is_test(path) and (data := read_blobs(root, [f"{commit}^:{path}"])[0]):
                lines = [
                    each.component.line
                    for each in extract_components(path, decode(data))
                    if each.component.simple_name in removed
                ]
                for given in extract_named_on(path, decode(data), *lines):
                    if given.component.kind is Kind.METHOD and given.component.simple_name in removed:
                        yield Replacement(given, swaps[given.component.simple_name], "commit", root.name)

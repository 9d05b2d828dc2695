"""The general word vectors: from the JDK, and from each project's code and reports before its test split."""

from collections.abc import Iterator

from dataset import PROJECTS, Dataset
from waypost_model.arrays import Keys
from waypost_model.components.extract.libraries import Library
from waypost_model.evaluation.trees import tree_changes
from waypost_model.git import git_lines, read_blobs
from waypost_model.index.files import Files, file_rows
from waypost_model.index.source_rows import source_text
from waypost_model.languages import is_code
from waypost_model.report.parsing import parse_report
from waypost_model.text.terms import terms

TERMS_PER_FILE = 1200
"""The rest of a long file mostly repeats its start."""


def documents(dataset: Dataset) -> Iterator[Keys]:
    for name, text in Library(dataset.jdk).texts():
        yield _terms_of(name, text)
    for project in PROJECTS:
        root, tests_begin = dataset.replay(project).root, dataset.cases(project, "test")[0].reported
        earlier = [*dataset.cases(project, "train"), *dataset.cases(project, "valid")]
        tips = [case.before for case in earlier]
        commit = git_lines(root, "rev-list", "-1", f"--before={tests_begin.isoformat()}", "--stdin", lines=tips)
        files = {path: blob for path, blob in tree_changes(root, commit)[0].items() if blob and is_code(path)}
        for path, data in zip(files, read_blobs(root, files.values()), strict=True):
            if data and b"\0" not in data:
                yield _terms_of(path, source_text(data))
        for case in earlier:
            report = parse_report(case.text)
            yield terms(f"{report.summary} {report.description}")[:TERMS_PER_FILE]


def _terms_of(path: str, text: str) -> Keys:
    return file_rows(path, text)[0].lists[Files.terms][:TERMS_PER_FILE]

"""What the brief holds: a fixed production file, and a line that the fix changed."""

import argparse
from functools import cache, partial
from pathlib import Path

import numpy as np

from dataset import UNSEEN_SETS, Dataset
from tables import print_table
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.trees import template_lines_at
from waypost_model.evaluation.truth import changed_lines, is_changed
from waypost_model.git import read_blobs
from waypost_model.languages.file_kinds import is_test
from waypost_model.localize.brief import MOST_SUSPECTS, depth_for, write_brief
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import shipped_model
from waypost_model.localize.pipeline import localize, rank
from waypost_model.report.parsing import parse_report
from waypost_model.text.decoding import decode
from waypost_server.service.limits import DEFAULT_BUDGET

BUDGETS = (1000, DEFAULT_BUDGET)


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    rows = []
    for name in UNSEEN_SETS:
        cases = [case for case in dataset.cases(name, "valid") if not all(map(is_test, case.files))]
        means = np.mean(dataset.replayed(cases, partial(_holdings, dataset)), axis=0)
        for budget, (named, shown, line) in zip(BUDGETS, means.tolist(), strict=True):
            rows.append([name, len(cases), budget, named, shown, line if cases[0].fix else "no fix is known"])
    print_table(["", "Reports", "Tokens", "Names a fixed file", "Shows its code", "Shows a changed line"], rows)


def _holdings(dataset: Dataset, case: Case, corpus: Corpus) -> list[tuple[bool, bool, bool]]:
    root = dataset.clone(case.repo)
    report, read = parse_report(case.text, template_lines_at(root, case.before)), cache(partial(_read, root, case))
    found = localize(rank(corpus, report, shipped_model()), shipped_model(), depth_for(MOST_SUSPECTS))
    sections = {
        "Tests to run or extend": [each.path for each in found.tests],
        "Similar past fixes": [f"{each.commit[:21]} {each.subject[:100]}" for each in found.similar_fixes],
    }
    fixed, changes = {path for path in case.files if not is_test(path)}, changed_lines(root, case)
    return [
        (
            not fixed.isdisjoint(brief.paths),
            not fixed.isdisjoint(brief.lines),
            any(
                is_changed(changes.get(path, []), line - 0.5, line + 0.5)
                for path in fixed
                for line in brief.lines.get(path, ())
            ),
        )
        for brief in (write_brief(report, found.files, sections, read, budget) for budget in BUDGETS)
    ]


def _read(root: Path, case: Case, path: str) -> str:
    return decode(read_blobs(root, [f"{case.before}:{path}"])[0] or b"")


if __name__ == "__main__":
    main()

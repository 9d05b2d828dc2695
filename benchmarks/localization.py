"""Bug localization on the test splits, through the code that `waypost evaluate` runs."""

import argparse
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from dataset import PAPER_PROJECTS, PROJECTS, Dataset
from outcomes import ACC1_AND_MEANS, MEASURES, PUBLISHED, acc1_and_means, figures, kept, mean_of_five
from tables import print_table
from waypost_model.evaluation.cases import read_cases
from waypost_model.evaluation.metrics import Outcome, summarize
from waypost_model.history.tracker import LONGEST_TEXT
from waypost_model.localize.model import shipped_model
from waypost_model.training.adaptation import MOST_CASES, adapt
from waypost_model.training.rankers import evaluator_for

ROWS = {
    "default": "Waypost",
    "buglocator": "BugLocator",
    "bm25": "BM25",
    "reports": "Waypost with past reports",
    "trained": "Waypost after `waypost train`",
}
DETAILS = {"method_acc1": "method@1", "method_acc10": "method@10", "ece": "ECE"}

Outcomes = Mapping[str, list[Outcome]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--row", choices=ROWS, action="append")
    dataset, arguments = Dataset.from_arguments(parser)
    rows = {row: outcomes_of(dataset, row) for row in arguments.row or ROWS}
    if "default" in rows:
        print_projects(rows["default"])
    table = [
        [ROWS[row], *acc1_and_means(figures(found)), summarize(found["activemq"])["acc1"]]
        for row, found in rows.items()
    ]
    print_table(["", *ACC1_AND_MEANS, "activemq Acc@1"], table)


def outcomes_of(dataset: Dataset, row: str, projects: tuple[str, ...] = PROJECTS) -> Outcomes:
    return {project: kept(f"{row}-{project}", partial(_judge, dataset, row, project)) for project in projects}


def _judge(dataset: Dataset, row: str, project: str) -> list[Outcome]:
    replay, model = dataset.replay(project), shipped_model()
    known, cases = read_cases(dataset.cases_file(project)), dataset.cases(project, "test")
    if row == "reports":  # a report is seen only through a commit that names it, so only once it is fixed
        replay = replace(replay, past_reports={str(case.id): case.text[:LONGEST_TEXT] for case in known})
    if row == "trained":
        adaptation = adapt(replay, [case for case in known if case.split != "test"][-MOST_CASES:], model, seed=0)
        print(project, "adopted" if adaptation.is_better else "not adopted", flush=True)
        if not adaptation.is_better:
            return outcomes_of(dataset, "default", (project,))[project]
        model = adaptation.model
    ranker = "default" if row in ("reports", "trained") else row
    return replay.run(cases, evaluator_for(ranker, model, replay, known, cases))


def print_projects(outcomes: Outcomes) -> None:
    measured, names = figures(outcomes), [*MEASURES, *DETAILS]
    rows: list[list[object]] = [[p, len(outcomes[p]), *(measured[p][name] for name in names)] for p in PROJECTS]
    rows += [["mean of five", "", *mean_of_five(measured, names)], ["published mean", "", *mean_of_five(PUBLISHED)]]
    print_table(["", "cases", *MEASURES.values(), *DETAILS.values()], rows)
    pooled = [outcome for project in PAPER_PROJECTS for outcome in outcomes[project]]
    print(f"ECE over all {len(pooled):,} cases of the five: {summarize(pooled)['ece']:.3f}\n")


if __name__ == "__main__":
    main()

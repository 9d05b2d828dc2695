"""Bug localization on projects that the weights have never seen, for the files that users are shown."""

import argparse
from collections.abc import Sequence
from functools import partial

from dataset import UNSEEN_SETS, Dataset
from outcomes import kept
from tables import print_table
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.metrics import Outcome, summarize, summarize_production
from waypost_model.evaluation.outcomes import Judge
from waypost_model.languages import is_code
from waypost_model.languages.file_kinds import is_ranked, is_test
from waypost_model.localize.model import shipped_model

MEASURES = {
    "acc1": "Acc@1",
    "acc5": "Acc@5",
    "acc10": "Acc@10",
    "acc20": "Acc@20",
    "map": "MAP",
    "mrr": "MRR",
    "ece": "ECE",
}
WITHIN_FILES = {
    "method_acc1": "method@1", "method_acc10": "method@10",
    "line_acc1": "line@1", "line_acc5": "line@5", "line_acc10": "line@10",
}  # fmt: skip
REPOSITORIES = {
    "detekt/detekt": ".kt", "pinterest/ktlint": ".kt", "checkstyle/checkstyle": ".java",
    "playframework/playframework": ".scala", "netty/netty": ".java", "spring-projects/spring-boot": ".java",
}  # fmt: skip
"""Linters in Kotlin and in Java, then frameworks in Scala and in Java. Nothing is fitted on them."""
FIX_COMMITS = 250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("reports", "commits"), action="append")
    dataset, arguments = Dataset.from_arguments(parser)
    if "reports" in (arguments.part or ["reports"]):
        print_reports(dataset)
    if "commits" in (arguments.part or ["commits"]):
        print_commits(dataset)


def print_reports(dataset: Dataset) -> None:
    sets = {name: dataset.cases(name, "valid") for name in UNSEEN_SETS}
    rows = {name: _outcomes(dataset, name, cases) for name, cases in sets.items()}
    traced = [case for cases in sets.values() for case in cases if case.report.failures]
    rows["cut down to their traces"] = _outcomes(dataset, "traces", traced, only_traces=True)
    _print_production(rows)
    within = summarize(rows["defects4j"])
    print_table(["", *WITHIN_FILES.values()], [["defects4j", *(within[name] for name in WITHIN_FILES)]])


def print_commits(dataset: Dataset) -> None:
    rows: dict[str, list[Outcome]] = {}
    without_code = []
    for repository, suffix in REPOSITORIES.items():
        cases = dataset.fix_commits(repository, FIX_COMMITS)
        for case, outcome in zip(cases, _outcomes(dataset, repository.partition("/")[2], cases), strict=True):
            fixed = [path for path in case.files if is_ranked(path) and not is_test(path)]
            if any(path.endswith(suffix) for path in fixed):
                rows.setdefault(f"{repository} ({suffix})", []).append(outcome)
            elif fixed and not any(map(is_code, fixed)):
                without_code.append(outcome)
    _print_production(rows | {"only resources or build files": without_code})


def _outcomes(dataset: Dataset, name: str, cases: Sequence[Case], only_traces: bool = False) -> list[Outcome]:
    def judged() -> list[Outcome]:
        outcomes = []
        for repository in dict.fromkeys(case.repo for case in cases):
            own, replay = [case for case in cases if case.repo == repository], dataset.replay_in(repository)
            outcomes += replay.run(
                own, partial(Judge.of(replay.root, own).by_model, shipped_model(), only_traces=only_traces)
            )
        return outcomes

    return kept(f"unseen-{name}", judged)


def _print_production(rows: dict[str, list[Outcome]]) -> None:
    figures = {title: summarize_production(outcomes) for title, outcomes in rows.items()}
    table = [[title, found["cases"], *(found[name] for name in MEASURES)] for title, found in figures.items()]
    print_table(["", "cases", *MEASURES.values()], table)


if __name__ == "__main__":
    main()

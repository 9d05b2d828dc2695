"""DeepLoc on the test splits: as published, the paper's variant, and the best variant alone."""

import argparse
from functools import cached_property, partial

from dataset import PAPER_PROJECTS, Dataset
from localization import outcomes_of
from outcomes import ACC1_AND_MEANS, PUBLISHED, acc1_and_means, figures, kept
from paper_inputs import Pairer, Pairing
from paper_variant import PaperOptions, fit_paper_variant
from tables import print_table
from waypost_model.evaluation.metrics import Outcome
from waypost_model.localize.model import shipped_model

NEWEST_CASES = 600
MOST_TEST_CASES = 250
"""Evenly spaced: scoring every file with the enhanced CNN is slow."""
PAPER_ROWS = {
    "paper": "The paper's variant",
    "paper-no-history": "The paper's variant without the history terms",
    "paper-hard": "The paper's variant with hard negatives",
}


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    best_variant = outcomes_of(dataset, "deeploc", PAPER_PROJECTS)
    outcomes: dict[str, dict[str, list[Outcome]]] = {row: {} for row in PAPER_ROWS}
    for project in PAPER_PROJECTS:
        study = Study(dataset, project)
        for row in PAPER_ROWS:
            outcomes[row][project] = kept(f"{row}-{project}", partial(study.judge, row))
    rows = {
        "As published": PUBLISHED,
        **{title: figures(outcomes[row]) for row, title in PAPER_ROWS.items()},
        "The best variant alone": figures(best_variant),
    }
    print_table(["", *ACC1_AND_MEANS], [[title, *acc1_and_means(found)] for title, found in rows.items()])


class Study:
    """The paper's variant on one project. Its fits share their inputs."""

    def __init__(self, dataset: Dataset, project: str) -> None:
        self._replay, self._test_cases = dataset.replay(project), dataset.cases(project, "test")
        self._known = [*dataset.cases(project, "train"), *dataset.cases(project, "valid")]

    def judge(self, row: str) -> list[Outcome]:
        negatives = self._pairer.similar_files if row == "paper-hard" else self._pairer.random_files
        training = self._replay.run(self._known[-NEWEST_CASES:], negatives)
        return fit_paper_variant(training, PaperOptions(history=row != "paper-no-history")).judge(self._tests)

    @cached_property
    def _pairer(self) -> Pairer:
        return Pairer(shipped_model().words, self._known)

    @cached_property
    def _tests(self) -> list[Pairing]:
        return self._replay.run(
            self._test_cases[:: len(self._test_cases) // MOST_TEST_CASES + 1], self._pairer.all_files
        )


if __name__ == "__main__":
    main()

"""Fit the rankers of files and methods that ship in the wheel. The word vectors and DeepLoc stay as they are."""

import argparse
from collections.abc import Collection, Sequence
from dataclasses import replace

from dataset import FITTED_REPOSITORIES, PROJECTS, Dataset
from examples import MADE_UP, Examples
from provenance import record_sources
from waypost_model.localize.model import SHIPPED, shipped_model
from waypost_model.localize.rerank.ranker import Names, Ranker
from waypost_model.training.examples import Example

FOR_CALIBRATION = ("apache/bookkeeper", "apache/mahout", "apache/tika")
"""The networks never see these, so the probabilities are those of a project that is new to them."""
SETS = (*PROJECTS, "apache", *FITTED_REPOSITORIES)


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    examples = Examples(dataset)
    replace(shipped_model(), files=file_ranker(examples), methods=method_ranker(examples)).save(SHIPPED)
    record_model_sources(dataset)


def file_ranker(
    examples: Examples, sets: Sequence[str] = SETS, without: Collection[str] = (), seeds: Sequence[int] = range(3)
) -> Ranker:
    from waypost_model.training.ranker_fit import calibrated, fit_ranker

    def is_for_calibration(example: Example) -> bool:
        return example.project in FOR_CALIBRATION

    made = [example for name in sets for kind in ("whole", *MADE_UP) for example in examples.of(name, kind)]
    fitted = [example for example in made if not is_for_calibration(example)]
    ranker = fit_ranker(fitted, Names.of(fitted[0].features, without), seeds, FITTED_REPOSITORIES)
    return calibrated(ranker, list(filter(is_for_calibration, examples.of("apache", "whole"))))


def method_ranker(examples: Examples) -> Ranker:
    from waypost_model.training.ranker_fit import fit_ranker

    made = [example for project in PROJECTS for example in examples.of(project, "methods")]
    return fit_ranker(made, Names.of(made[0].features), seeds=[0])


def record_model_sources(dataset: Dataset) -> None:
    apache = sorted({case.repo for case in dataset.cases("apache", "train")})
    sources = [
        "OpenJDK 17: the exported sources of src.zip",
        *(f"{dataset.cases(name, 'train')[0].repo}: the bugs of its train and valid splits" for name in PROJECTS),
        *(
            f"{name}: its bugs in the apache set{', for calibration only' * (name in FOR_CALIBRATION)}"
            for name in apache
        ),
        *(f"{name}: its newest fix commits" for name in FITTED_REPOSITORIES),
    ]
    what = (
        "Word vectors and DeepLoc (fit_deeploc) on the JDK and the six projects with splits; the rankers of files and "
        "methods on bugs that are replayed with the code and commits of their time."
    )
    record_sources(SHIPPED, "fit_rankers", what, sources)


if __name__ == "__main__":
    main()

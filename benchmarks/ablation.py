"""What each group of signals earns on projects that the ranker has never seen.

Each ranker here is one network instead of three, and only candidates are ranked.
"""

import argparse
from collections.abc import Sequence

import numpy as np

from dataset import UNSEEN_SETS, Dataset
from examples import Examples
from fit_rankers import file_ranker
from tables import print_table
from waypost_model.arrays import Floats
from waypost_model.evaluation.cases import Case
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import shipped_model
from waypost_model.localize.pipeline import rank
from waypost_model.localize.rerank.lists import ResultList
from waypost_model.localize.rerank.ranker import Ranker
from waypost_model.training.examples import OUTSIDE, Example

RESAMPLES = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--group", action="append", help="only this group of signals")
    dataset, arguments = Dataset.from_arguments(parser)
    examples = Examples(dataset)
    (groups,) = dataset.replayed(dataset.cases("tomcat", "valid")[:1], signal_groups)
    unseen = [example for name in UNSEEN_SETS for example in examples.of(name, "whole")]
    whole, rows = first_ranks(file_ranker(examples, seeds=[0]), unseen), []
    for title in arguments.group or groups:
        ranks = first_ranks(file_ranker(examples, without=groups[title], seeds=[0]), unseen)
        changes = (ranks == 1) * 1.0 - (whole == 1), 1 / ranks - 1 / whole
        rows.append([f"{title} ({len(groups[title])})", *map(_with_interval, changes)])
    print_table(["without (signals)", "change of Acc@1, 95% interval", "change of MRR, 95% interval"], rows)


def signal_groups(case: Case, corpus: Corpus) -> dict[str, list[str]]:
    return dict(rank(corpus, case.report, shipped_model()).candidates.groups)


def first_ranks(ranker: Ranker, examples: Sequence[Example]) -> Floats:
    """For each example, find the rank of the first file to fix. It is infinite if no candidate is one."""

    def first(example: Example) -> float:
        labels = example.labels[:, ResultList.FILES]
        if not (labels > 0).any():
            return np.inf
        ordered = labels[np.argsort(-ranker.logits(example.features)[:, ResultList.FILES], kind="stable")]
        return float(ordered[ordered != OUTSIDE].argmax() + 1)

    return np.array([first(example) for example in examples])


def _with_interval(changes: Floats) -> str:
    """The bootstrap draws the cases anew, paired."""
    drawn = changes[np.random.default_rng(0).integers(len(changes), size=(RESAMPLES, len(changes)))].mean(axis=1)
    low, high = np.percentile(drawn, [2.5, 97.5])
    return f"{changes.mean():+.3f} ({low:+.3f} to {high:+.3f})"


if __name__ == "__main__":
    main()

"""What each group of signals earns, and whether the ranker carries over to a project that it has never seen.

Here DeepLoc's signal always comes from a network that never saw the project, only candidates are ranked, and
each ranker is one network instead of four.
"""

import argparse
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial

import numpy as np

from dataset import PAPER_PROJECTS, PROJECTS, Dataset
from fit_weights import Fitting
from outcomes import ACC1_AND_MEANS, acc1_and_means, figures, kept
from tables import print_table
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.metrics import Outcome, ranks_in
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import shipped_model
from waypost_model.localize.pipeline import rank
from waypost_model.localize.rerank.ranker import Ranker
from waypost_model.training.examples import Example

RESAMPLES = 2000

Outcomes = Mapping[str, list[Outcome]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("groups", "strangers"), action="append")
    dataset, arguments = Dataset.from_arguments(parser)
    fitting = Fitting(dataset)
    (groups,) = dataset.replay("tomcat").run(dataset.cases("tomcat", "valid")[:1], signal_groups)
    if "groups" in (arguments.part or ["groups"]):
        ablate(fitting, groups)
    if "strangers" in (arguments.part or ["strangers"]):
        carry_over(fitting, groups["deeploc"])


def signal_groups(case: Case, corpus: Corpus) -> dict[str, list[str]]:
    return dict(rank(corpus, case.report, shipped_model()).candidates.groups)


def ablate(fitting: Fitting, groups: Mapping[str, list[str]]) -> None:
    """One network each, fitted on the train splits and measured on the valid splits."""

    def outcomes(title: str, without: Collection[str]) -> Outcomes:
        ranker = cache(partial(fitting.file_ranker, PROJECTS, without, ["train"], networks=1))
        return {project: _outcomes(fitting, f"without-{title}", ranker, project, "valid") for project in PROJECTS}

    whole = outcomes("nothing", ())
    rows = [[f"{title} ({len(names)})", *_changes(whole, outcomes(title, names))] for title, names in groups.items()]
    print_table(["without (signals)", "change of Acc@1, 95% interval", "change of MAP, 95% interval"], rows)


def carry_over(fitting: Fitting, deeploc_signals: list[str]) -> None:
    def on_tests(title: str, ranker_for: Callable[[str], Ranker]) -> list[float]:
        found = {p: _outcomes(fitting, title, partial(ranker_for, p), p, "test") for p in PAPER_PROJECTS}
        return acc1_and_means(figures(found))

    no_deeploc = cache(partial(fitting.file_ranker, PROJECTS, deeploc_signals, networks=1))
    rows = [
        ["Fitted without the project", *on_tests("stranger", lambda p: fitting.file_ranker(_all_but(p), networks=1))],
        ["Fitted without DeepLoc's signal", *on_tests("no-deeploc", lambda _: no_deeploc())],
    ]
    print_table(["", *ACC1_AND_MEANS], rows)


def judged(ranker: Ranker, examples: Sequence[Example]) -> list[Outcome]:
    def ranks(example: Example) -> list[int]:
        order = np.argsort(-ranker.logits(example.features), kind="stable")
        return ranks_in(order, np.flatnonzero(example.is_fixed))

    return [Outcome(ranks(example) if example.is_fixed.any() else [], example.fixed) for example in examples]


def _outcomes(fitting: Fitting, title: str, ranker: Callable[[], Ranker], project: str, split: str) -> list[Outcome]:
    return kept(f"{title}-{project}", lambda: judged(ranker(), fitting.examples(project, split)))


def _all_but(project: str) -> list[str]:
    return [other for other in PROJECTS if other != project]


def _changes(before: Outcomes, after: Outcomes) -> list[str]:
    """In the mean of the projects; the bootstrap draws each project's cases anew, paired."""
    generator, exact, drawn = np.random.default_rng(0), [], []
    for project in before:
        old, new = (np.array([(o.first == 1, o.average_precision) for o in side[project]]) for side in (before, after))
        exact.append((new - old).mean(axis=0))
        drawn.append((new - old)[generator.integers(len(old), size=(RESAMPLES, len(old)))].mean(axis=1))
    spans = zip(np.mean(exact, axis=0), *np.percentile(np.mean(drawn, axis=0), [2.5, 97.5], axis=0), strict=True)
    return [f"{change:+.3f} ({low:+.3f} to {high:+.3f})" for change, low, high in spans]


if __name__ == "__main__":
    main()

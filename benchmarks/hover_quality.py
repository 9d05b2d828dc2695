"""The hover: does it name a helper's equivalent and a TODO's method, and is it useful when it speaks on real code?"""

import argparse
import json
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora import clone_as_library, clone_as_workspace, library_source
from dataset import Dataset
from public_code import MEASURED
from review import pair_key, random_methods, review_entry
from tables import print_table
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.duplicates.methods import for_declaration
from waypost_model.components.duplicates.precedents import short_name
from waypost_model.components.duplicates.todos import for_todo
from waypost_model.components.extract.sources import extract_named_on
from waypost_model.components.index.component_index import Caller, ComponentIndex
from waypost_model.history.settled import is_settled
from waypost_model.parallel import in_workers

HELPERS, LABELS = Path(__file__).with_name("helpers"), Path(__file__).with_name("labels") / "measured.jsonl"
HOVERS_PER_REPOSITORY = 25
NOWHERE = Caller(Path(), "A.java", "")


class Hover(NamedTuple):
    key: tuple[str, str, str]
    """It names the first suggestion, which is the one that is judged."""
    probability: float
    methods_tried: int
    to_review: str


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("helpers", "todos", "real-code"), action="append")
    parser.add_argument("--only-tuning", action="store_true", help="leave out the sets that only report")
    parser.add_argument("--review", type=Path, help="write the hovers on real code that have no label yet to this file")
    dataset, arguments = Dataset.from_arguments(parser)
    parts, count = arguments.part or ("helpers", "todos", "real-code"), 1 if arguments.only_tuning else 2
    jdk, lang = library_source(dataset.jdk), clone_as_library(dataset, "apache/commons-lang")
    if "helpers" in parts:
        corpus = ComponentCorpus(ComponentIndex([jdk, lang]))
        found = {
            name: list(helper_outcomes(corpus, HELPERS / name)) for name in ("Tuning.java", "HeldOut.java")[:count]
        }
        print_table(
            ["", "Helpers", "Equivalent named"], [[name, len(each), np.mean(each)] for name, each in found.items()]
        )
    if "todos" in parts:
        names = ("todos-tuning.txt", "todos-held-out.txt")[:count]
        rows = [[name, *todo_figures(ComponentCorpus(ComponentIndex([jdk])), HELPERS / name)] for name in names]
        print_table(["", "Jobs", "Right", "Wrong", "Other TODOs", "Speaks on those"], rows)
    if "real-code" in parts:
        unlabelled = {entry: None for as_new in (False, True) for entry in report_real_code(dataset, as_new)}
        if arguments.review:
            arguments.review.write_text("".join(unlabelled))


def helper_outcomes(corpus: ComponentCorpus, file: Path) -> Iterator[bool]:
    text = file.read_text()
    lines = text.split("\n")
    for given in extract_named_on(file.name, text, *range(len(lines)))[1:]:
        wanted = lines[given.component.first_line - 1].partition("=")[2].split()
        yield any(short_name(found.component) in wanted for found in for_declaration(corpus, given, NOWHERE))


def todo_figures(corpus: ComponentCorpus, file: Path) -> list[float]:
    """A hover is right if its first suggestion is an accepted one, and wrong if that is any other."""
    jobs, others = [], []
    for todo, _, listed in (line.rpartition("=") for line in file.read_text().splitlines()[1:] if line):
        first = next((found.component for found in for_todo(corpus, todo.strip(), NOWHERE)), None)
        if accepted := set(listed.split()):
            is_right = first is not None and not accepted.isdisjoint({short_name(first), first.class_name})
            jobs.append((is_right, first is not None and not is_right))
        else:
            others.append(first is not None)
    return [len(jobs), *np.mean(jobs, axis=0), len(others), float(np.mean(others))]


def report_real_code(dataset: Dataset, as_new: bool) -> list[str]:
    """Return the hovers that have no label yet. With `as_new`, each method is treated as if it were just written."""
    labels = {tuple(each[:3]): each[3] for each in map(json.loads, LABELS.read_text().splitlines())}
    found = dict(zip(MEASURED, in_workers(partial(_first_hovers, dataset, as_new), MEASURED), strict=True))
    every = [hover for hovers in found.values() for hover in hovers]
    tried = {name: hovers[-1].methods_tried for name, hovers in found.items()}
    rows = [
        [
            name,
            len(hovers),
            len(hovers) / tried.get(name, sum(tried.values())),
            float(np.mean([hover.probability for hover in hovers])),
            sum(labels.get(hover.key, False) for hover in hovers),
            sum(hover.key not in labels for hover in hovers),
        ]
        for name, hovers in (found | {"All": every}).items()
    ]
    title = "As if new" if as_new else "As they are"
    print_table([title, "Hovers", "Share of methods", "Mean probability", "Useful", "Not labelled"], rows)
    return [hover.to_review for hover in every if hover.key not in labels]


def _first_hovers(dataset: Dataset, as_new: bool, repository: str) -> list[Hover]:
    def hovers() -> Iterator[Hover]:
        for tried, given in enumerate(random_methods(root, own.components, seed=1), 1):
            caller = Caller(root, given.component.path, given.component.package)
            settled = bool if as_new else partial(is_settled, root, caller.path, given.code)
            for first in for_declaration(corpus, given, caller, settled)[:1]:
                key = pair_key(root.name, given.component, first.component)
                entry = review_entry(root, key, given, first.source.label, first.component)
                yield Hover(key, first.score, tried, entry)

    root = dataset.clone(repository)
    own = clone_as_workspace(root)
    corpus = ComponentCorpus(
        ComponentIndex([own, library_source(dataset.jdk), clone_as_library(dataset, "apache/commons-lang")])
    )
    return list(islice(hovers(), HOVERS_PER_REPOSITORY))


if __name__ == "__main__":
    main()

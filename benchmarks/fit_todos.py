"""Fit the hover's decision for TODOs. A comment above a statement describes a job, and real TODOs mostly do not."""

import argparse
import random
from collections.abc import Sequence
from functools import partial

import numpy as np

from boosting import Table, fit_trees
from corpora import library_source
from dataset import Dataset
from fit_public_usage import is_withheld
from mining import Description, mined
from provenance import record_sources
from public_code import APPLICATIONS, FITTED, kept, sources_record
from waypost_model.arrays import Floats, Mask
from waypost_model.components.duplicates.decision import as_matrix, decision_file
from waypost_model.components.duplicates.todos import could_be_job, todo_at, todo_candidates
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.git import git
from waypost_model.parallel import chunks, in_workers
from waypost_model.text.decoding import decode

TODOS, TREES, DEPTH = 1500, 150, 4
RISING = """
    score lead cosine behind_nearest votes share_of_votes covered least_covered covers_name least_covering covers_class
    public_uses public_class_uses
"""


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    rows = kept("todo-examples", partial(_examples, dataset))
    texts, names, values, labels = zip(*rows, strict=True)
    groups = [text for text, each in zip(texts, labels, strict=True) for _ in each]
    table = Table(names[0], np.concatenate(values), np.concatenate(labels), np.ones(len(groups)), groups)
    fit_trees(table, RISING.split(), (), TREES, DEPTH)[0].save(decision_file("todos"))
    what = f"{len(rows):,} comments: those above a call of the JDK, and TODOs."
    sources = ["OpenJDK 17: the exported sources of src.zip", *sources_record(dataset, FITTED, "its code")]
    record_sources(decision_file("todos"), "fit_todos", what, sources)


def _examples(dataset: Dataset) -> list[tuple[str, list[str], Floats, Mask]]:
    comments = {each.text: each for part in mined(dataset) for each in part.descriptions if each.is_comment}
    jobs = [
        each for text, each in comments.items() if is_withheld(text) and any(m.startswith("java") for m in each.methods)
    ]
    lines = [
        line
        for each in APPLICATIONS
        for line in decode(git(dataset.clone(each), "grep", "-hE", "TODO|FIXME|XXX", "HEAD", "--", "*.java")).split(
            "\n"
        )
    ]
    todos = sorted({todo for line in lines if (todo := todo_at(line, len(line))) and could_be_job(todo)})
    examples = [
        *(each for each in jobs if could_be_job(each.text)),
        *(Description(each, (), True) for each in random.Random(0).sample(todos, TODOS)),
    ]
    library_source(dataset.jdk)
    return [row for part in in_workers(partial(_rows, dataset), chunks(examples, 500)) for row in part]


def _rows(dataset: Dataset, examples: Sequence[Description]) -> list[tuple[str, list[str], Floats, Mask]]:
    index, rows = ComponentIndex([library_source(dataset.jdk)]), []
    for text, methods, _ in examples:
        found, features = todo_candidates(index, text, index.usable(None))
        if len(found):
            labels = np.array([index.component(row).name in methods for row in found.tolist()])
            rows.append((text, list(features), as_matrix(features, list(features)), labels))
    return rows


if __name__ == "__main__":
    main()

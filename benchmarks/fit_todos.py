"""Fit the hover's decision for TODOs, on model-labelled comments of public code: those above a call, and real TODOs."""

import argparse
import json
import random
from collections.abc import Collection
from pathlib import Path
from zlib import crc32

import numpy as np

from boosting import Table, fit_trees
from corpora import library_source
from dataset import Dataset
from fit_public_usage import is_withheld
from mining import mined
from provenance import record_sources
from public_code import APPLICATIONS, FITTED, kept, sources_record
from waypost_model.arrays import Floats
from waypost_model.components.duplicates.decision import as_matrix, decision_file
from waypost_model.components.duplicates.precedents import short_name
from waypost_model.components.duplicates.todos import could_be_job, todo_at, todo_candidates
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.git import git
from waypost_model.text.decoding import decode

LABELS = Path(__file__).with_name("labels") / "todos.jsonl"
COMMENTS, TODOS, TREES, DEPTH = 2200, 400, 250, 4
RISING = """
    score lead cosine behind_nearest votes share_of_votes rare_votes class_votes covered least_covered covers_name
    least_covering covers_class
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", type=Path, help="only write the comments to label to this file")
    dataset, arguments = Dataset.from_arguments(parser)
    comments = {
        f"{crc32(text.encode(errors='replace')):08x}": text for text in kept("comments", lambda: _comments(dataset))
    }
    if arguments.review:
        arguments.review.write_text("".join(f'### ["{key}"]\n{text}\n' for key, text in comments.items()))
        return
    index, labels = (
        ComponentIndex([library_source(dataset.jdk)]),
        dict(map(json.loads, LABELS.read_text().splitlines())),
    )
    rows = [row for key, accepted in labels.items() if (row := _row(index, comments[key], accepted))]
    names, values, targets = zip(*rows, strict=True)
    groups = [str(number) for number, each in enumerate(targets) for _ in each]
    table = Table(names[0], np.concatenate(values), np.concatenate(targets), np.ones(len(groups)), groups)
    fit_trees(table, RISING.split(), (), TREES, DEPTH)[0].save(decision_file("todos"))
    sources = ["OpenJDK 17: the exported sources of src.zip", *sources_record(dataset, FITTED, "its code")]
    record_sources(decision_file("todos"), "fit_todos", f"{len(rows):,} model-labelled comments.", sources)


def _comments(dataset: Dataset) -> list[str]:
    """Most comments are about their own program, so those are taken whose words public code uses most."""
    described = (each for part in mined(dataset) for each in part.descriptions if each.is_comment)
    jobs = {each.text for each in described if is_withheld(each.text) and each.methods[-1].startswith("java")}
    greps = (git(dataset.clone(each), "grep", "-hE", "TODO|FIXME|XXX", "HEAD", "--", "*.java") for each in APPLICATIONS)
    todos = {todo for output in greps for line in decode(output).split("\n") if (todo := todo_at(line, len(line)))}
    index, generator = ComponentIndex([library_source(dataset.jdk)]), random.Random(0)
    allowed = index.usable(None)

    def closeness(text: str) -> float:
        return float(np.max(todo_candidates(index, text, allowed)[1].get("cosine", 0)))

    jobs_by_closeness = sorted(sorted(filter(could_be_job, jobs)), key=closeness, reverse=True)
    return [*jobs_by_closeness[:COMMENTS], *generator.sample(sorted(filter(could_be_job, todos - jobs)), TODOS)]


def _row(index: ComponentIndex, text: str, accepted: Collection[str]) -> tuple[list[str], Floats, list[bool]] | None:
    found, features = todo_candidates(index, text, index.usable(None))
    targets = [short_name(index.component(row)) in accepted for row in found.tolist()]
    return (list(features), as_matrix(features, list(features)), targets) if targets else None


if __name__ == "__main__":
    main()

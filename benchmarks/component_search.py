"""Component search: questions against the JDK, hidden Javadoc against its own code, and similar methods."""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from corpora import clone_as_library, clone_as_workspace, library_source, without_docs
from dataset import Dataset
from public_code import MEASURED
from tables import print_table
from waypost_model.arrays import Floats, Mask, best
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.extract.sources import extract_components
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.component_source import ComponentSource
from waypost_model.components.index.rows import Components, component_in
from waypost_model.components.search.pipeline import ComponentQuery, find
from waypost_model.components.search.results import Scored, top_results
from waypost_model.components.search.similar import others, similarities
from waypost_model.components.search.weights import WEIGHTS, Weights
from waypost_model.embedding.encoder import Encoder
from waypost_model.git import read_blobs
from waypost_model.index.bm25 import match
from waypost_model.languages.declarations import Kind, Visibility
from waypost_model.languages.jvm import erased
from waypost_model.text.decoding import decode
from waypost_model.text.terms import terms
from waypost_server.workspace.caches import cache_home
from waypost_server.workspace.encoder_download import download

PARTS = ("questions", "cross-validation", "hidden-javadoc", "similar")
FOLDS = 5
GRID = {"callers": (0.2, 0.4), "documented": (0.1, 0.2), "call_usage": (0.1, 0.2), "class_usage": (0.1, 0.2)}
JARS = {
    "jhy/jsoup": "jsoup",
    "google/gson": "gson",
    "apache/commons-compress": "commons-compress",
    "JodaOrg/joda-time": "joda-time",
}
"""Debian builds these jars. Nothing is fitted on their repositories."""
QUERIES_PER_PROJECT, FEWEST_WORDS = 150, 5
SIMILAR_FROM = 1.5


class Question(NamedTuple):
    text: str
    answers: Collection[str]


Searcher = Callable[[str], list[str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=PARTS, action="append")
    dataset, arguments = Dataset.from_arguments(parser)
    download(folder := cache_home() / "encoder")
    parts, corpus = (
        arguments.part or PARTS,
        ComponentCorpus(ComponentIndex([library_source(dataset.jdk)]), {}, Encoder(folder)),
    )
    listed = _read(dataset.data / "api-queries.jsonl")
    questions, is_biker = (
        [Question(q["query"], q["methods"]) for q in listed],
        np.array([q["source"] == "biker" for q in listed]),
    )
    if "questions" in parts:
        compiled = replace(corpus, index=ComponentIndex([library_source(dataset.runtime)]))
        searchers = {
            "Waypost": searcher(corpus),
            "Without the encoder": searcher(replace(corpus, encoder=None)),
            "Without what callers say": searcher(corpus, replace(WEIGHTS, callers=0)),
            "A JDK without sources": searcher(compiled),
            "BM25 alone": _bm25(corpus),
        }
        _print_questions(is_biker, {name: ranks(questions, each) for name, each in searchers.items()})
    if "cross-validation" in parts:
        _print_questions(is_biker, {"Cross-validated": _cross_validated(corpus, questions)})
    if "hidden-javadoc" in parts:
        report_hidden_javadoc(dataset, corpus)
    if "similar" in parts:
        report_similar(dataset)


def searcher(corpus: ComponentCorpus, weights: Weights = WEIGHTS) -> Searcher:
    return lambda text: [found.component.name for found in find(corpus, ComponentQuery(text), 10, weights)]


def ranks(questions: Sequence[Question], search: Searcher) -> Floats:
    """The rank is infinite for a miss, and NaN where the search said that there is no good match."""
    found = ((search(text), answers) for text, answers in questions)
    return np.array(
        [
            next((n for n, name in enumerate(names, 1) if name in answers), np.inf if names else np.nan)
            for names, answers in found
        ]
    )


def measures(found: Floats) -> list[float]:
    """Return Success@10 and MRR@10."""
    return [float(np.mean(found <= 10)), float(np.mean(np.nan_to_num(1 / found)))]


def _bm25(corpus: ComponentCorpus) -> Searcher:
    def search(text: str) -> list[str]:
        index = corpus.index
        scores = match(index.rows, Components.WORDS, np.unique(terms(text)), Components.words_length).bm25()
        rows = best(scores * index.is_kind(Kind.METHOD) * allowed, 400, index.column(Components.group))
        return [each.component.name for each in top_results(corpus, Scored(rows, scores[rows]), allowed, 10)]

    allowed = corpus.index.usable(None)
    return search


def _cross_validated(corpus: ComponentCorpus, questions: list[Question]) -> Floats:
    """Each fold is measured with the grid's weights that did best on the other folds."""
    grid = [WEIGHTS]
    for name, values in GRID.items():
        grid = [replace(weights, **{name: value}) for weights in grid for value in values]
    found = np.array([ranks(questions, searcher(corpus, weights)) for weights in grid])
    merit, fold = (found <= 10) + np.nan_to_num(1 / found), np.arange(len(questions)) % FOLDS
    chosen = np.array([merit[:, fold != held].mean(axis=1).argmax() for held in range(FOLDS)])
    held_out: Floats = found[chosen[fold], np.arange(len(questions))]
    return held_out


def _print_questions(is_biker: Mask, rows: dict[str, Floats]) -> None:
    table = [
        [name, *measures(each[is_biker]), *measures(each[~is_biker]), np.isnan(each).mean()]
        for name, each in rows.items()
    ]
    print_table(["", "BIKER Success@10", "MRR@10", "APIBench Success@10", "MRR@10", "No good match"], table)


def report_hidden_javadoc(dataset: Dataset, jdk: ComponentCorpus) -> None:
    """A method's summary is the query, and the code that is searched has no Javadoc at all. The JDK is searched too."""
    rows = []
    for title, cases in (("Own code", own_code_cases(dataset)), ("Binary jars", jar_cases(dataset))):
        corpora = [(replace(jdk, index=ComponentIndex([source, *jdk.index.sources])), asked) for source, asked in cases]
        found, by_bm25 = (np.concatenate([ranks(asked, way(c)) for c, asked in corpora]) for way in (searcher, _bm25))
        absent = np.concatenate([ranks(asked, searcher(jdk)) for _, asked in corpora])
        rows.append(
            [title, len(found), *measures(found), *measures(by_bm25), np.isnan(found).mean(), np.isnan(absent).mean()]
        )
    print_table(
        ["", "Queries", "Success@10", "MRR@10", "BM25's Success@10", "MRR@10", "No good match", "The same, JDK alone"],
        rows,
    )


def own_code_cases(dataset: Dataset) -> list[tuple[ComponentSource, list[Question]]]:
    roots = map(dataset.clone, MEASURED)
    return [(clone_as_workspace(root, with_docs=False), _summaries(clone_as_workspace(root), None)) for root in roots]


def jar_cases(dataset: Dataset) -> list[tuple[ComponentSource, list[Question]]]:
    jars = {repository: library_source(dataset.jars / f"{name}.jar") for repository, name in JARS.items()}
    return [(jar, _summaries(clone_as_library(dataset, repository), jar)) for repository, jar in jars.items()]


def _summaries(documented: ComponentSource, searched: ComponentSource | None) -> list[Question]:
    """Accessors and overrides are left out, and so is a summary that several methods share."""
    index, by_summary = documented.components, defaultdict[str, list[Component]](list)
    is_wanted = (index.column(Components.kind) == Kind.METHOD) & (index.column(Components.is_test) == 0)
    is_wanted &= (index.column(Components.visibility) == Visibility.PUBLIC) & (
        index.column(Components.is_deprecated) == 0
    )
    if searched:
        is_wanted &= np.isin(index.column(Components.group), searched.components.column(Components.group))
    for component in (component_in(index, row) for row in np.flatnonzero(is_wanted).tolist()):
        by_summary[component.summary].append(component)
    questions = [
        Question(summary, [first.name])
        for summary, (first, *rest) in sorted(by_summary.items(), key=lambda item: item[0])
        if len(summary.split()) >= FEWEST_WORDS and all(each.name == first.name for each in rest)
        if not (
            first.overrides or (first.simple_name.startswith(("get", "set", "is")) and first.last_line - first.line < 3)
        )
    ]
    return random.Random(0).sample(questions, min(QUERIES_PER_PROJECT, len(questions)))


def report_similar(dataset: Dataset) -> None:
    """Each method of a similar pair looks for its partner among all the methods of the partner's repository."""
    pairs = [pair for pair in _read(dataset.data / "similar-methods.jsonl") if pair["goals"] >= SIMILAR_FROM]
    by_repository = defaultdict(list)
    for pair in pairs:
        for given, partner in ((pair["a"], pair["b"]), (pair["b"], pair["a"])):
            by_repository[partner["repo"], partner["commit"]].append((given, partner))
    rows = []
    for with_docs in (True, False):
        found = []
        for (repository, commit), queries in by_repository.items():
            corpus = ComponentCorpus(ComponentIndex([clone_as_workspace(dataset.clone(repository), commit, with_docs)]))
            for given, partner in queries:
                query, wanted = (_method(dataset, method, with_docs) for method in (given, partner))
                allowed = others(corpus.index, query.component)
                alike = similarities(corpus.index, query, allowed, with_relatives=True)
                results = top_results(corpus, Scored(alike.rows, alike.scores), allowed, 5)
                found.append(wanted.component.name in [each.component.name for each in results])
        rows.append(["with Javadoc" if with_docs else "without Javadoc", len(found), np.mean(found)])
    print_table(["", "queries", "Recall@5"], rows)


def _method(dataset: Dataset, reference: dict[str, str], with_docs: bool) -> ParsedComponent:
    (data,) = read_blobs(dataset.clone(reference["repo"]), [f"{reference['commit']}:{reference['path']}"])
    name, _, parameters = reference["method"].rstrip(")").partition("(")
    extracted = (extract_components if with_docs else without_docs)(reference["path"], decode(data or b""))
    methods = (found for found in extracted if found.component.kind is not Kind.TYPE)
    return max(
        (found for found in methods if found.component.simple_name == name.rpartition(".")[2]),
        key=lambda found: (
            found.component.name.endswith(name),
            ",".join(map(erased, found.component.parameter_types)) == parameters.replace(" ", ""),
            len(found.component.parameter_types) == parameters.count(",") + bool(parameters),
        ),
    )


def _read(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


if __name__ == "__main__":
    main()

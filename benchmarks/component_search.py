"""Component search: questions against the JDK, and similar methods against their repositories."""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dataset import Dataset, work_folder
from tables import print_table
from waypost_model.arrays import Floats, best
from waypost_model.components.component import ParsedComponent
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.extract.sources import extract_components
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.component_source import ComponentSource, Origin
from waypost_model.components.index.rows import Components, component_row
from waypost_model.components.index.vector_store import VectorStore, encoded
from waypost_model.components.search.pipeline import search
from waypost_model.components.search.results import Scored, top_results
from waypost_model.components.search.similar import others, similarities
from waypost_model.components.search.weights import WEIGHTS, Weights
from waypost_model.embedding.encoder import Encoder
from waypost_model.evaluation.trees import tree_changes
from waypost_model.git import read_blobs
from waypost_model.index.bm25 import match
from waypost_model.index.index import Index
from waypost_model.index.segment import Segment, segment_of
from waypost_model.index.store import IndexState, Store
from waypost_model.languages import is_code
from waypost_model.languages.declarations import Kind
from waypost_model.languages.jvm import erased
from waypost_model.parallel import chunks, in_workers
from waypost_model.text.decoding import decode
from waypost_model.text.terms import terms
from waypost_server.workspace.workspace import Workspace

SIMILAR_FROM = 1.5
FOLDS = 5
GRID = {"words": (0.05, 0.15), "documented": (0.1, 0.25), "call_usage": (0.15, 0.25), "class_usage": (0.25, 0.35)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("questions", "cross-validation", "similar"), action="append")
    dataset, arguments = Dataset.from_arguments(parser)
    parts = arguments.part or ("questions", "cross-validation", "similar")
    with tempfile.TemporaryDirectory() as empty:
        corpus = Workspace([Path(empty)], {"libraries": [str(dataset.jdk)]}).finish().components
    questions = _read(dataset.data / "api-queries.jsonl")
    if "questions" in parts:
        report_questions(corpus, questions)
    if "cross-validation" in parts:
        cross_validate(corpus, questions)
    if "similar" in parts and corpus.encoder:
        report_similar(dataset, corpus.encoder)


def report_questions(corpus: ComponentCorpus, questions: list[dict[str, Any]]) -> None:
    def bm25(query: str) -> Scored:
        scores = match(
            corpus.index.rows, Components.WORDS, np.unique(terms(query)), Components.words_length
        ).bm25() * corpus.index.is_kind(Kind.METHOD)
        rows = best(scores, 400, corpus.index.column(Components.group))
        return Scored(rows, scores[rows])

    searchers: dict[str, Callable[[str], Scored]] = {
        "BM25 alone": bm25,
        "Waypost without the encoder": lambda query: search(
            replace(corpus, encoder=None), query, corpus.index.usable(None)
        ),
        "Waypost": _searcher(corpus, WEIGHTS),
    }
    _print_measures(questions, {name: _ranks(corpus, questions, searcher) for name, searcher in searchers.items()})


def cross_validate(corpus: ComponentCorpus, questions: list[dict[str, Any]]) -> None:
    """Each fold is measured with the grid's weights that did best on the other folds."""
    grid = [WEIGHTS]
    for name, values in GRID.items():
        grid = [replace(weights, **{name: value}) for weights in grid for value in values]
    ranks = np.array([_ranks(corpus, questions, _searcher(corpus, weights)) for weights in grid])
    merit, fold = (ranks <= 10) + 1 / ranks, np.arange(len(questions)) % FOLDS
    chosen = np.array([merit[:, fold != held].mean(axis=1).argmax() for held in range(FOLDS)])
    _print_measures(questions, {"Waypost, cross-validated": ranks[chosen[fold], np.arange(len(questions))]})
    print("Best on all questions:", grid[merit.mean(axis=1).argmax()])


def _searcher(corpus: ComponentCorpus, weights: Weights) -> Callable[[str], Scored]:
    usable = corpus.index.usable(None)
    return lambda query: search(corpus, query, usable, weights)


def _ranks(corpus: ComponentCorpus, questions: list[dict[str, Any]], searcher: Callable[[str], Scored]) -> Floats:
    ranks = []
    for question in questions:
        names = [found.component.name for found in top_results(corpus, searcher(question["query"]), 10)]
        ranks.append(next((rank for rank, name in enumerate(names, 1) if name in question["methods"]), np.inf))
    return np.array(ranks)


def _print_measures(questions: list[dict[str, Any]], ranks: dict[str, Floats]) -> None:
    is_biker = np.array([question["source"] == "biker" for question in questions])
    print_table(
        ["", "BIKER Success@10", "MRR@10", "APIBench Success@10", "MRR@10"],
        [
            [name, *(np.mean(measure[part]) for part in (is_biker, ~is_biker) for measure in (found <= 10, 1 / found))]
            for name, found in ranks.items()
        ],
    )


def report_similar(dataset: Dataset, encoder: Encoder) -> None:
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
            index = _all_methods(dataset.clone(repository), commit, with_docs)
            for given, partner in queries:
                query, wanted = (_method(dataset, method, with_docs) for method in (given, partner))
                found.append(wanted.component.name in _five_most_alike(index, query, encoder))
        rows.append(["with Javadoc" if with_docs else "without Javadoc", len(found), np.mean(found)])
    print_table(["", "queries", "Recall@5"], rows)


def _five_most_alike(index: Index, query: ParsedComponent, encoder: Encoder) -> list[str]:
    """Only the finalists by words get vectors: encoding all of JDK 11 with its tests would take an hour."""
    joined = ComponentIndex([ComponentSource(Origin.WORKSPACE, "", Path(), index)])
    corpus = ComponentCorpus(joined, [VectorStore()], [None])
    allowed = index.live & others(joined, query.component)
    finalists = similarities(corpus, query, allowed, None, with_relatives=True)
    vectors = Index.of([encoded(encoder, list({component.encoder_text for component in finalists.components}))])
    corpus = replace(corpus, vectors=[VectorStore().grown_to(vectors)])
    alike = similarities(corpus, query, allowed, encoder, with_relatives=True)
    return [found.component.name for found in top_results(corpus, Scored(alike.rows, alike.scores), 5)]


def _all_methods(root: Path, commit: str, with_docs: bool) -> Index:
    store = Store(work_folder() / f"methods-of-{root.name}-{with_docs}", Components, commit)
    if not (index := store.load().index).count:
        files = [(path, blob) for path, blob in tree_changes(root, [commit])[0].items() if blob and is_code(path)]
        segments = in_workers(partial(_segment, root, with_docs), chunks(files, 2500))
        index = store.save(IndexState(Index.of([segment for segment in segments if segment]))).index
    return index


def _segment(root: Path, with_docs: bool, files: Sequence[tuple[str, str]]) -> Segment | None:
    blobs = read_blobs(root, [blob for _, blob in files])
    extracts = (_extracts(path, data, with_docs) for (path, _), data in zip(files, blobs, strict=True))
    return segment_of(Components, (component_row(found) for in_file in extracts for found in in_file))


def _extracts(path: str, data: bytes | None, with_docs: bool) -> list[ParsedComponent]:
    text = decode(data or b"")
    found = extract_components(path, text if with_docs else text.replace("/**", "/* "))
    return [extract for extract in found if extract.component.kind is not Kind.TYPE]


def _method(dataset: Dataset, reference: dict[str, str], with_docs: bool) -> ParsedComponent:
    (data,) = read_blobs(dataset.clone(reference["repo"]), [f"{reference['commit']}:{reference['path']}"])
    name, _, parameters = reference["method"].rstrip(")").partition("(")
    extracts = _extracts(reference["path"], data, with_docs)
    named = [found for found in extracts if found.component.simple_name == name.rpartition(".")[2]]
    return max(
        named,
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

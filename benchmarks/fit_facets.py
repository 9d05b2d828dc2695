"""Fit the CBOW vectors of facet values that ship in the wheel, on the components of real code."""

import argparse
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from dataset import PROJECTS, Dataset
from provenance import record_sources
from waypost_model.components.catalog.facet_vectors import SHIPPED_FACET_VECTORS
from waypost_model.components.extract.history_facets import HistoryFacets
from waypost_model.components.extract.libraries import Library
from waypost_model.components.extract.sources import extract_components
from waypost_model.evaluation.cases import Case
from waypost_model.git import read_blobs
from waypost_model.localize.corpus import Corpus
from waypost_model.text.decoding import decode
from waypost_model.training.facet_fit import fit_facet_vectors

FILES_OF_EACH_SOURCE = 600


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    rows, sources = list(_of_jdk(dataset.jdk)), ["OpenJDK 17: the exported sources of src.zip"]
    for project in PROJECTS:
        case, replay = dataset.cases(project, "valid")[-1], dataset.replay(project)
        rows += replay.run([case], partial(_of_project, replay.root))[0]
        sources.append(f"{case.repo}: its code and history at {case.before[:12]}")
    random.Random(0).shuffle(rows)
    fit_facet_vectors(rows).save(SHIPPED_FACET_VECTORS)
    what = f"The derived facets of {len(rows):,} components, from {FILES_OF_EACH_SOURCE} files of each source."
    record_sources(SHIPPED_FACET_VECTORS, "fit_facets", what, sources)


def _of_jdk(location: Path) -> Iterator[dict[str, str]]:
    for name, text in random.Random(0).sample(list(Library(location).texts()), FILES_OF_EACH_SOURCE):
        yield from (parsed.component.facets for parsed in extract_components(name, text))


def _of_project(root: Path, case: Case, corpus: Corpus) -> list[dict[str, str]]:
    history, every_path = (
        HistoryFacets(corpus.history),
        sorted(map(corpus.files.owner, corpus.files.live.nonzero()[0].tolist())),
    )
    paths = random.Random(0).sample(every_path, FILES_OF_EACH_SOURCE)
    return [
        history.of(path) | parsed.component.facets
        for path, data in zip(paths, read_blobs(root, [f"{case.before}:{path}" for path in paths]), strict=True)
        for parsed in extract_components(path, decode(data or b""))
    ]


if __name__ == "__main__":
    main()

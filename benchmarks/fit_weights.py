"""Fit the weights that ship in the wheel, on the train and valid splits alone.

A finished stage is kept in the cache, and is repeated only when the code that makes it has changed.
"""

import argparse
import random
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

import numpy as np

import fit_words
from dataset import PROJECTS, Dataset, work_folder
from provenance import record_sources
from waypost_model.arrays import Array
from waypost_model.code_digest import code_digest
from waypost_model.embedding.words import WordVectors
from waypost_model.evaluation.cases import Case
from waypost_model.index.segment import identity
from waypost_model.localize.model import SHIPPED, Model
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.rerank.ranker import Names, Ranker
from waypost_model.localize.signals.deeploc import DeepLoc
from waypost_model.training.examples import Example, file_example, lookup_example, method_examples, reduced_example
from waypost_model.training.samples import Sample, Sampler
from waypost_model.training.word_fit import skip_gram

NEWEST_TRAIN_CASES = 1200
"""Of each project, so that the three large ones do not drown the rest."""
NEWEST_FOR_RANKER = 2600
MADE_UP = {"reduced": (reduced_example, 4), "names": (lookup_example, 15)}
"""Further examples, each kind made of every so many train cases. All with a stack trace are reduced."""
HALVES = (("aspectj", "swt", "tomcat"), ("activemq", "eclipse-ui", "jdt"))


def main() -> None:
    dataset, _ = Dataset.from_arguments(argparse.ArgumentParser(description=__doc__))
    fitting = Fitting(dataset)
    Model(fitting.words, fitting.deeploc(PROJECTS), fitting.file_ranker(PROJECTS), fitting.method_ranker()).save(
        SHIPPED
    )
    record_model_sources(dataset)


def record_model_sources(dataset: Dataset) -> None:
    repositories = [dataset.cases(project, "train")[0].repo for project in PROJECTS]
    sources = [
        f"{name}: the bugs of its train and valid splits, with the code and commits of their time"
        for name in repositories
    ]
    what = "Word vectors on code and reports; DeepLoc and the rankers of files and methods on replayed bugs."
    record_sources(SHIPPED, "fit_weights", what, ["OpenJDK 17: the exported sources of src.zip", *sources])


class Fitting:
    def __init__(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._samples: dict[str, list[Sample]] = {}
        self.words = WordVectors.from_arrays(_cached("words", self._fit_words))

    def cases(self, project: str, split: str, most: int = NEWEST_TRAIN_CASES) -> list[Case]:
        return self._dataset.cases(project, split)[-most if split == "train" else 0 :]

    def deeploc(self, projects: Sequence[str]) -> DeepLoc:
        def fit() -> dict[str, Array]:
            from waypost_model.training.deeploc_fit import fit_deeploc

            samples = [sample for name in projects for sample in self._samples_of(name)]
            return fit_deeploc(samples, self.words).exported().to_arrays()

        return DeepLoc(self.words, _cached(f"deeploc-{'-'.join(projects)}", fit))

    def examples(self, project: str, split: str) -> list[Example]:
        """DeepLoc's signal comes from a network that never saw the project, as it will for users."""

        def replay() -> dict[str, Array]:
            stranger = self.deeploc(next(half for half in HALVES if project not in half))
            example, step = MADE_UP.get(split, (file_example, 1))
            cases = self.cases(project, "train") if split in MADE_UP else self.cases(project, split, NEWEST_FOR_RANKER)
            cases = [c for n, c in enumerate(cases) if n % step == 0 or (split == "reduced" and c.report.traces)]
            return _packed(self._dataset.replay(project).run(cases, partial(example, stranger)))

        return _unpacked(project, _cached(f"examples-{project}-{split}", replay))

    def file_ranker(
        self,
        projects: Sequence[str],
        without: Collection[str] = (),
        splits: Sequence[str] = ("train", "valid"),
        networks: int = 4,
    ) -> Ranker:
        """Calibrated on the last of the splits."""
        from waypost_model.training.ranker_fit import calibrated, fit_ranker

        parts = [[e for name in projects for e in self.examples(name, split)] for split in (*MADE_UP, *splits)]
        examples, names = [example for part in parts for example in part], Names.of(parts[0][0].features, without)
        return calibrated(fit_ranker(examples, names, networks), [e for e in parts[-1] if len(e.is_fixed)])

    def method_examples(self, project: str) -> list[Example]:
        def replay() -> dict[str, Array]:
            runner = self._dataset.replay(project)
            found = runner.run(self.cases(project, "valid"), partial(method_examples, runner.root))
            return _packed([example for examples in found for example in examples])

        return _unpacked(project, _cached(f"methods-{project}", replay))

    def method_ranker(self) -> Ranker:
        from waypost_model.training.ranker_fit import fit_ranker

        examples = [example for project in PROJECTS for example in self.method_examples(project)]
        return fit_ranker(examples, Names.of(examples[0].features), networks=1)

    def _samples_of(self, project: str) -> list[Sample]:
        if project not in self._samples:
            replayed = self._dataset.replay(project).run(self.cases(project, "train"), Sampler(self.words))
            self._samples[project] = [sample for sample in replayed if sample]
        return self._samples[project]

    def _fit_words(self) -> dict[str, Array]:
        documents = list(fit_words.documents(self._dataset))
        random.Random(0).shuffle(documents)
        return skip_gram(documents).to_arrays()


def _digest_of_fitting() -> str:
    modules = ("word_fit", "deeploc_fit", "examples")
    digests = [code_digest(f"waypost_model.training.{module}") for module in modules]
    return f"{identity(repr([digests, Path(__file__).read_text(), Path(fit_words.__file__).read_text()])):016x}"


def _cached(name: str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    path: Path = work_folder() / f"{name}-{_digest_of_fitting()}.npz"
    if not path.exists():
        print("making", name, flush=True)
        np.savez(path, allow_pickle=False, **make())
    with np.load(path) as archive:
        return dict(archive)


def _packed(examples: list[Example]) -> dict[str, Array]:
    """Those without candidates have no features, and so no part in its arrays."""
    feature_sets = [example.features for example in examples if len(example.is_fixed)]
    arrays = {
        f"{part}.{name}": np.concatenate([getattr(features, part)[name].ravel() for features in feature_sets])
        for part, names in Names.of(feature_sets[0])._asdict().items()
        for name in names
    }
    words = [len(next(iter(example.features.word_facts.values()), ())) for example in examples]
    sizes = [(len(example.is_fixed), count, example.fixed) for example, count in zip(examples, words, strict=True)]
    return arrays | {"is_fixed": np.concatenate([example.is_fixed for example in examples]), "sizes": np.array(sizes)}


def _unpacked(project: str, arrays: dict[str, Array]) -> list[Example]:
    is_fixed, sizes = arrays.pop("is_fixed"), arrays.pop("sizes")
    candidates, _, fixed = sizes.T
    shapes = {"signals": sizes[:, :1], "word_facts": sizes[:, 1:2], "word_signals": sizes[:, :2]}
    feature_sets = [Features() for _ in sizes]
    for label, values in arrays.items():
        part, _, name = label.partition(".")
        pieces = np.split(values, shapes[part].prod(axis=1).cumsum()[:-1])
        for features, piece, shape in zip(feature_sets, pieces, shapes[part].tolist(), strict=True):
            getattr(features, part)[name] = piece.reshape(shape)
    labels = np.split(is_fixed, candidates.cumsum()[:-1])
    return [Example(project, *fields) for fields in zip(feature_sets, labels, fixed.tolist(), strict=True)]


if __name__ == "__main__":
    main()

"""Fit the weights that ship in the wheel, on the train and valid splits alone.

Finished stages are kept in the cache and not repeated; `--again` names the first stage to repeat.
"""

import argparse
import random
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

import numpy as np

import fit_words
from dataset import PROJECTS, Dataset, work_folder
from waypost_model.arrays import Array
from waypost_model.embedding.words import WordVectors
from waypost_model.evaluation.cases import Case
from waypost_model.localize.deeploc import DeepLoc
from waypost_model.localize.dossier import Dossier
from waypost_model.localize.model import SHIPPED, Model
from waypost_model.localize.ranker import Names, Ranker
from waypost_model.training.examples import Example, file_example, lookup_example, method_examples, thinned_example
from waypost_model.training.samples import Sample, Sampler
from waypost_model.training.word_fit import skip_gram

STAGES = ("words", "deeploc", "examples", "methods")
NEWEST_TRAIN_CASES = 1200
"""Of each project, so that the three large ones do not drown the rest."""
NEWEST_FOR_RANKER = 2600
MADE_UP = {"thinned": (thinned_example, 4), "names": (lookup_example, 15)}
"""Further examples, each kind made of every so many train cases. All with a stack trace are thinned."""
HALVES = (("aspectj", "swt", "tomcat"), ("activemq", "eclipse-ui", "jdt"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", choices=STAGES)
    dataset, arguments = Dataset.from_arguments(parser)
    for stage in STAGES[STAGES.index(arguments.again) :] if arguments.again else ():
        for path in work_folder().glob(f"{stage}*.npz"):
            path.unlink()
    fitting = Fitting(dataset)
    Model(fitting.words, fitting.deeploc(PROJECTS), fitting.file_ranker(PROJECTS), fitting.method_ranker()).save(
        SHIPPED
    )
    SHIPPED.chmod(0o644)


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
            cases = [c for n, c in enumerate(cases) if n % step == 0 or (split == "thinned" and c.report.traces)]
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
        examples, names = [example for part in parts for example in part], Names.of(parts[0][0].dossier, without)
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
        return fit_ranker(examples, Names.of(examples[0].dossier), networks=1)

    def _samples_of(self, project: str) -> list[Sample]:
        if project not in self._samples:
            replayed = self._dataset.replay(project).run(self.cases(project, "train"), Sampler(self.words))
            self._samples[project] = [sample for sample in replayed if sample]
        return self._samples[project]

    def _fit_words(self) -> dict[str, Array]:
        documents = list(fit_words.documents(self._dataset))
        random.Random(0).shuffle(documents)
        return skip_gram(documents).to_arrays()


def _cached(name: str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    path: Path = work_folder() / f"{name}.npz"
    if not path.exists():
        print("making", name, flush=True)
        np.savez(path, allow_pickle=False, **make())
    with np.load(path) as archive:
        return dict(archive)


def _packed(examples: list[Example]) -> dict[str, Array]:
    """Those without candidates have no dossier, and so no part in its arrays."""
    dossiers = [example.dossier for example in examples if len(example.is_fixed)]
    arrays = {
        f"{part}.{name}": np.concatenate([getattr(dossier, part)[name].ravel() for dossier in dossiers])
        for part, names in Names.of(dossiers[0])._asdict().items()
        for name in names
    }
    words = [len(next(iter(example.dossier.word_facts.values()), ())) for example in examples]
    sizes = [(len(example.is_fixed), count, example.fixed) for example, count in zip(examples, words, strict=True)]
    return arrays | {"is_fixed": np.concatenate([example.is_fixed for example in examples]), "sizes": np.array(sizes)}


def _unpacked(project: str, arrays: dict[str, Array]) -> list[Example]:
    is_fixed, sizes = arrays.pop("is_fixed"), arrays.pop("sizes")
    candidates, _, fixed = sizes.T
    shapes = {"signals": sizes[:, :1], "word_facts": sizes[:, 1:2], "word_signals": sizes[:, :2]}
    dossiers = [Dossier() for _ in sizes]
    for label, values in arrays.items():
        part, _, name = label.partition(".")
        pieces = np.split(values, shapes[part].prod(axis=1).cumsum()[:-1])
        for dossier, piece, shape in zip(dossiers, pieces, shapes[part].tolist(), strict=True):
            getattr(dossier, part)[name] = piece.reshape(shape)
    labels = np.split(is_fixed, candidates.cumsum()[:-1])
    return [Example(project, *fields) for fields in zip(dossiers, labels, fixed.tolist(), strict=True)]


if __name__ == "__main__":
    main()

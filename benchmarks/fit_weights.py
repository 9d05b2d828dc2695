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
from waypost_model.arrays import Array, bounds_of
from waypost_model.embedding.words import WordVectors
from waypost_model.evaluation.cases import Case
from waypost_model.localize.deeploc import DeepLoc
from waypost_model.localize.model import SHIPPED, Model
from waypost_model.localize.ranker import Ranker
from waypost_model.training.examples import Example, file_example, lookup_example, method_examples, thinned_example
from waypost_model.training.samples import Sample, Sampler
from waypost_model.training.word_fit import skip_gram

STAGES = ("words", "deeploc", "examples", "methods")
NEWEST_TRAIN_CASES = 1200
"""Of each project, so that the three large ones do not drown the rest."""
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

    def cases(self, project: str, split: str) -> list[Case]:
        return self._dataset.cases(project, split)[-NEWEST_TRAIN_CASES if split == "train" else 0 :]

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
            cases = self.cases(project, "train" if split in MADE_UP else split)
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
        names = [name for name in parts[0][0].signals if name not in without]
        return calibrated(
            fit_ranker([example for part in parts for example in part], names, networks=networks), parts[-1]
        )

    def method_examples(self, project: str) -> list[Example]:
        def replay() -> dict[str, Array]:
            runner = self._dataset.replay(project)
            found = runner.run(self.cases(project, "valid"), partial(method_examples, runner.root))
            return _packed([example for examples in found for example in examples])

        return _unpacked(project, _cached(f"methods-{project}", replay))

    def method_ranker(self) -> Ranker:
        from waypost_model.training.ranker_fit import fit_ranker

        examples = [example for project in PROJECTS for example in self.method_examples(project)]
        return fit_ranker(examples, list(examples[0].signals))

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
    names = next(example.signals for example in examples if example.signals)
    columns = {name: np.concatenate([e.signals[name] for e in examples if e.signals]) for name in names}
    return columns | {
        "_is_fixed": np.concatenate([example.is_fixed for example in examples]),
        "_bounds": bounds_of([len(example.is_fixed) for example in examples]),
        "_fixed": np.array([example.fixed for example in examples]),
    }


def _unpacked(project: str, arrays: dict[str, Array]) -> list[Example]:
    is_fixed, bounds, fixed = (arrays.pop(name) for name in ("_is_fixed", "_bounds", "_fixed"))
    return [
        Example(project, {name: column[start:end] for name, column in arrays.items()}, is_fixed[start:end], count)
        for start, end, count in zip(bounds.tolist(), bounds[1:].tolist(), fixed.tolist(), strict=False)
    ]


if __name__ == "__main__":
    main()

"""The examples that the shipped rankers are fitted on. Each set is replayed once, and kept until the code changes."""

import pickle
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from dataset import FITTED_REPOSITORIES, PROJECTS, UNSEEN_SETS, Dataset, work_folder
from waypost_model.code_digest import code_digest
from waypost_model.evaluation.cases import Case
from waypost_model.index.segment import identity
from waypost_model.localize.corpus import Corpus
from waypost_model.training.examples import (
    Example,
    code_example,
    crash_example,
    file_example,
    lookup_example,
    method_examples,
    reduced_example,
)

NEWEST_TRAIN_CASES = 1500
"""Of each project, so that the three large ones do not drown the rest."""
NEWEST_FIX_COMMITS = 350
MADE_UP = {
    "reduced": (reduced_example, 5),
    "names": (lookup_example, 14),
    "crashes": (crash_example, 11),
    "code": (code_example, 6),
}
"""Further examples, each kind made of one in so many cases. All the cases that have a stack trace are reduced."""


@dataclass(frozen=True)
class Examples:
    dataset: Dataset

    def of(self, name: str, kind: str) -> list[Example]:
        """`name` is a set of bugs or a fitted repository. The kinds are whole, methods, and those of `MADE_UP`."""
        digest = identity(code_digest("waypost_model.training.examples") + Path(__file__).read_text())
        path = work_folder() / f"examples-{name.rpartition('/')[2]}-{digest:016x}.pickle"
        if not path.exists():
            print("replaying", name, flush=True)
            made = self.dataset.replayed(self._cases(name), partial(_examples_of, self.dataset, name))
            path.write_bytes(pickle.dumps([pair for pairs in made for pair in pairs]))
        return [example for its_kind, example in _read(path) if its_kind == kind]

    def _cases(self, name: str) -> list[Case]:
        if name in FITTED_REPOSITORIES:
            return self.dataset.fix_commits(name, NEWEST_FIX_COMMITS)
        if name in PROJECTS:
            return self.dataset.cases(name, "train")[-NEWEST_TRAIN_CASES:] + self.dataset.cases(name, "valid")
        return self.dataset.cases(name, "valid" if name in UNSEEN_SETS else "train")


@cache
def _read(path: Path) -> list[tuple[str, Example]]:
    examples: list[tuple[str, Example]] = pickle.loads(path.read_bytes())
    return examples


def _examples_of(dataset: Dataset, name: str, case: Case, corpus: Corpus) -> list[tuple[str, Example]]:
    made = [("whole", file_example(case, corpus))]
    if name in UNSEEN_SETS:
        return made
    for kind, (example, one_in) in MADE_UP.items():
        if case.seed % one_in == 0 or (kind == "reduced" and case.report.failures):
            made.append((kind, example(case, corpus)))
    if case.split == "valid":
        made += [("methods", example) for example in method_examples(dataset.clone(case.repo), case, corpus)]
    return made

"""The benchmark data, and the clones that it refers to."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from waypost_model.evaluation.cases import Case, in_split, read_cases
from waypost_model.evaluation.replay import Replay
from waypost_server.workspace.caches import cache_for, cache_home

PAPER_PROJECTS = ("aspectj", "eclipse-ui", "jdt", "swt", "tomcat")
PROJECTS = (*PAPER_PROJECTS, "activemq")


@dataclass(frozen=True)
class Dataset:
    data: Path
    clones: Path
    jdk: Path

    @classmethod
    def from_arguments(cls, parser: argparse.ArgumentParser) -> tuple[Self, argparse.Namespace]:
        parser.add_argument("data", type=Path, help="holds bugs/*.jsonl and the component queries")
        parser.add_argument("clones", type=Path, help="holds a clone of each repository, under its own name")
        parser.add_argument("--jdk", type=Path, default=Path("/usr/lib/jvm/openjdk-17/src.zip"))
        arguments = parser.parse_args()
        return cls(arguments.data, arguments.clones.resolve(), arguments.jdk.resolve()), arguments

    def cases_file(self, project: str) -> Path:
        return self.data / "bugs" / f"{project}.jsonl"

    def cases(self, project: str, split: str) -> list[Case]:
        return in_split(read_cases(self.cases_file(project)), split)

    def clone(self, repository: str) -> Path:
        return self.clones / repository.rpartition("/")[2]

    def root(self, project: str) -> Path:
        return self.clone(self.cases(project, "train")[0].repo)

    def replay(self, project: str) -> Replay:
        return Replay(self.root(project), cache_for(self.root(project)) / "replay")


def work_folder() -> Path:
    """For results that one benchmark leaves to the next."""
    folder = cache_home() / "benchmarks"
    folder.mkdir(parents=True, exist_ok=True)
    return folder

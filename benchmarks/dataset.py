"""The benchmark data, and the clones that it refers to."""

import argparse
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeVar

import msgspec

from waypost_model.evaluation.cases import Case, in_split, read_cases
from waypost_model.evaluation.own_fixes import own_fixes
from waypost_model.evaluation.replay import Replay
from waypost_model.localize.corpus import Corpus
from waypost_server.workspace.caches import cache_for, cache_home

Result = TypeVar("Result")

PAPER_PROJECTS = ("aspectj", "eclipse-ui", "jdt", "swt", "tomcat")
PROJECTS = (*PAPER_PROJECTS, "activemq")
UNSEEN_SETS = ("ghrb", "defects4j")
"""Nothing is fitted on these. They stand for projects that Waypost has never seen, and are used for choosing."""
FITTED_REPOSITORIES = (
    "apache/kafka", "JabRef/jabref", "AntennaPod/AntennaPod", "square/okhttp", "ktorio/ktor", "gatling/gatling",
)  # fmt: skip
"""These mix languages and resources. Their newest fix commits are fitted on, and never measured on."""


@dataclass(frozen=True)
class Dataset:
    data: Path
    clones: Path
    jdk: Path
    jars: Path = Path("/usr/share/java")
    """Debian's `lib*-java` packages put theirs here."""

    @classmethod
    def from_arguments(cls, parser: argparse.ArgumentParser) -> tuple[Self, argparse.Namespace]:
        parser.add_argument("data", type=Path, help="holds bugs/*.jsonl and the component queries")
        parser.add_argument("clones", type=Path, help="holds a clone of each repository, under its own name")
        parser.add_argument("--jdk", type=Path, default=Path("/usr/lib/jvm/openjdk-17/src.zip"))
        arguments = parser.parse_args()
        return cls(arguments.data, arguments.clones.resolve(), arguments.jdk.resolve()), arguments

    @property
    def runtime(self) -> Path:
        """The compiled classes of the JDK on this machine."""
        return Path(shutil.which("java") or "").resolve().parents[1] / "lib" / "modules"

    def cases_file(self, project: str) -> Path:
        return self.data / "bugs" / f"{project}.jsonl"

    def cases(self, project: str, split: str) -> list[Case]:
        return in_split(read_cases(self.cases_file(project)), split)

    def fix_commits(self, repository: str, count: int) -> list[Case]:
        """Return a repository's newest fixes, with their messages in place of reports."""
        return [msgspec.structs.replace(case, repo=repository) for case in own_fixes(self.clone(repository), count, {})]

    def clone(self, repository: str) -> Path:
        return self.clones / repository.rpartition("/")[2]

    def root(self, project: str) -> Path:
        return self.clone(self.cases(project, "train")[0].repo)

    def replay(self, project: str) -> Replay:
        return self.replay_in(self.cases(project, "train")[0].repo)

    def replay_in(self, repository: str) -> Replay:
        return Replay(self.clone(repository), cache_for(self.clone(repository)) / "replay")

    def replayed(self, cases: Sequence[Case], examine: Callable[[Case, Corpus], Result]) -> list[Result]:
        """Replay cases of any repositories. The results are grouped by repository."""
        repositories = dict.fromkeys(case.repo for case in cases)
        return [
            result
            for repository in repositories
            for result in self.replay_in(repository).run([case for case in cases if case.repo == repository], examine)
        ]


def work_folder() -> Path:
    """For results that one benchmark leaves to the next."""
    folder = cache_home() / "benchmarks"
    folder.mkdir(parents=True, exist_ok=True)
    return folder

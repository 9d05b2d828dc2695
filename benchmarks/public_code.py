"""The public repositories that the weights of component search are fitted on, and those that they are measured on."""

import pickle
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from dataset import Dataset, work_folder
from waypost_model.evaluation.trees import tree_changes
from waypost_model.git import git_lines, read_blobs
from waypost_model.parallel import chunks
from waypost_model.text.decoding import decode

Result = TypeVar("Result")
Blobs = Sequence[tuple[str, str]]
"""The path and the blob of some files."""

UTILITY_LIBRARIES = (
    "apache/commons-lang", "apache/commons-io", "apache/commons-collections", "apache/commons-text", "oblac/jodd",
    "codehaus-plexus/plexus-utils", "spring-projects/spring-framework",
)  # fmt: skip
APPLICATIONS = (
    "apache/activemq", "apache/ant", "apache/bookkeeper", "apache/derby", "apache/groovy", "apache/jackrabbit",
    "apache/kafka", "apache/logging-log4j2", "apache/maven", "apache/openjpa", "apache/pdfbox", "apache/pig",
    "apache/shiro", "apache/tika", "apache/tomcat", "apache/wicket", "AntennaPod/AntennaPod",
    "Blankj/AndroidUtilCode", "eclipse-aspectj/aspectj", "freeplane/freeplane", "h2database/h2database",
    "igniterealtime/Openfire", "imagej/ImageJ", "JabRef/jabref", "jfree/jfreechart", "processing/processing4",
    "stanfordnlp/CoreNLP", "zaproxy/zaproxy",
)  # fmt: skip
EXAMPLES = ("eugenp/tutorials", "mkyong/core-java", "TheAlgorithms/Java")
FITTED = (*UTILITY_LIBRARIES, *APPLICATIONS, *EXAMPLES)
MEASURED = ("jenkinsci/jenkins", "apache/zookeeper", "alibaba/nacos", "apache/jmeter")
"""Nothing is fitted on these."""

MOST_FILES = 2500
_FILES_PER_TASK = 500
_LARGEST_FILE = 1_000_000


def java_files(dataset: Dataset, repository: str) -> Blobs:
    """Sample a large repository, unless it is a collection of examples, in which no two folders are alike."""
    tree = tree_changes(dataset.clone(repository), ["HEAD"])[0]
    files = [(path, blob) for path, blob in tree.items() if blob and path.endswith(".java")]
    most = len(files) if repository in EXAMPLES else min(MOST_FILES, len(files))
    return sorted(random.Random(0).sample(files, most))


def tasks_of(dataset: Dataset, repositories: Sequence[str]) -> list[tuple[Path, Blobs]]:
    return [
        (dataset.clone(each), part)
        for each in repositories
        for part in chunks(java_files(dataset, each), _FILES_PER_TASK)
    ]


def texts_of(root: Path, files: Blobs) -> Iterator[tuple[str, str]]:
    for (path, _), data in zip(files, read_blobs(root, [blob for _, blob in files]), strict=True):
        if data and len(data) < _LARGEST_FILE:
            yield path, decode(data)


def sources_record(dataset: Dataset, repositories: Sequence[str], what: str) -> list[str]:
    return [f"{each}: {what} at {git_lines(dataset.clone(each), 'rev-parse', 'HEAD')[0][:12]}" for each in repositories]


def kept(name: str, compute: Callable[[], Result]) -> Result:
    """Keep a slow step's result among the benchmarks' files. Delete that file to have the step run again."""
    file = work_folder() / f"{name}.pickle"
    if not file.exists():
        file.write_bytes(pickle.dumps(compute()))
    result: Result = pickle.loads(file.read_bytes())
    return result

"""The workspaces that are timed. They are copies, made once in the cache, so they can be edited."""

import random
import shutil
import subprocess
import zipfile
from collections.abc import Callable
from pathlib import Path

from dataset import Dataset, work_folder
from waypost_model.evaluation.trees import tree_changes
from waypost_model.git import read_blobs
from waypost_model.languages import is_code
from waypost_model.parallel import chunks

MONOREPO_FILES = 100_000
MONOREPO_PARTS = (
    "eclipse.platform.ui", "tomcat", "activemq", "aspectj", "eclipse.platform.swt", "eclipse.jdt.ui",
    "checkstyle", "spring-boot", "spring-framework", "tutorials", "kafka", "groovy", "openjpa", "wicket", "netty",
    "jackrabbit", "derby", "logging-log4j2", "maven", "nacos", "assertj", "jabref",
)  # fmt: skip
LONG_HISTORY = 500_000


def git(root: Path, *arguments: str | Path, feed: bytes = b"") -> None:
    subprocess.run(["git", "-C", root, *arguments], input=feed, check=True, capture_output=True)


def prepared(name: str, dataset: Dataset) -> Path:
    root = work_folder() / "workspaces" / name
    if not root.exists():
        draft = root.with_name("draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        MAKERS[name](dataset, draft)
        draft.rename(root)
    return root


def write_project_with_jars(root: Path, installed: Path, count: int) -> list[Path]:
    """A Gradle project with a seeded sample of real binary jars."""
    distinct = sorted({jar.resolve() for jar in installed.glob("*.jar") if jar.exists()})
    (root / "libs").mkdir()
    (root / "build.gradle").write_text("dependencies { implementation fileTree('libs') }")
    return [Path(shutil.copy(jar, root / "libs")) for jar in random.Random(0).sample(distinct, count)]


def _checkout(repository: str, commit: str) -> Callable[[Dataset, Path], None]:
    def make(dataset: Dataset, root: Path) -> None:
        git(root, "clone", "--shared", "--no-checkout", dataset.clone(repository), ".")
        git(root, "sparse-checkout", "set", "--no-cone", "*.java", "*.properties", "pom.xml", ".gitignore")
        git(root, "checkout", commit)

    return make


def _jdk(dataset: Dataset, root: Path) -> None:
    zipfile.ZipFile(dataset.jdk).extractall(root)
    git(root, "init")


def _monorepo(dataset: Dataset, root: Path) -> None:
    _jdk(dataset, root)
    room = MONOREPO_FILES - len(list(root.rglob("*.java")))
    for part in MONOREPO_PARTS:
        tree = tree_changes(dataset.clone(part), ["HEAD"])[0]
        for files in chunks([(path, blob) for path, blob in tree.items() if blob and is_code(path)][:room], 2000):
            for (path, _), data in zip(files, read_blobs(dataset.clone(part), [b for _, b in files]), strict=True):
                (root / part / path).parent.mkdir(parents=True, exist_ok=True)
                (root / part / path).write_bytes(data or b"")
            room -= len(files)


def _long_history(dataset: Dataset, root: Path) -> None:
    """Real summaries as messages, on 1,000 small files."""
    messages = [f"Fix {case.summary}".encode() for case in dataset.cases("jdt", "train")]

    def commit(number: int) -> bytes:
        message, name = messages[number % len(messages)], number * 7919 % 1000
        source = b"class C%d { int version = %d; }" % (name, number // 1000 % 2)
        header = b"commit refs/heads/main\ncommitter B <b@example.com> %d +0000\n" % (10**9 + 600 * number)
        change = b"M 644 inline p%d/C%d.java\ndata %d\n%b\n" % (name % 30, name, len(source), source)
        return header + b"data %d\n%b\n" % (len(message), message) + change

    git(root, "init", "--initial-branch=main")
    git(root, "fast-import", feed=b"".join(map(commit, range(LONG_HISTORY))))
    git(root, "checkout", "main")


MAKERS: dict[str, Callable[[Dataset, Path], None]] = {
    "commons-collections": _checkout("commons-collections", "HEAD"),
    "eclipse.platform.ui": _checkout("eclipse.platform.ui", "f08b6927"),
    "jdk": _jdk,
    "monorepo": _monorepo,
    "long-history": _long_history,
}

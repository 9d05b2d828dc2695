"""Component indexes of clones and libraries, made from git's objects and kept among the benchmarks' files."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from dataset import Dataset, work_folder
from public_code import Blobs, texts_of
from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.libraries import Library
from waypost_model.components.extract.sources import extract_components, extract_with_calls
from waypost_model.components.index.component_source import ComponentSource, Origin
from waypost_model.components.index.rows import Components, component_segment
from waypost_model.evaluation.trees import tree_changes
from waypost_model.index.index import Index
from waypost_model.index.segment import Segment
from waypost_model.index.store import IndexState, Store
from waypost_model.languages.declarations import Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.parallel import chunks

_FILES_PER_SEGMENT = 1000
_Reader = Callable[[str, str], list[ParsedComponent]]


@cache
def library_source(location: Path) -> ComponentSource:
    library = Library(location)
    index = _stored(f"library-{library.label}", library.version(), lambda: [library.part(0, 1).segment])
    return ComponentSource(Origin.LIBRARY, library.label, location, index, library.is_jdk)


@cache
def clone_as_library(dataset: Dataset, repository: str) -> ComponentSource:
    """Of Spring only the core is taken, which holds its utilities."""
    root = dataset.clone(repository)
    files = [
        (path, blob)
        for path, blob in _java_blobs(root, "HEAD")
        if not is_test(path) and (root.name != "spring-framework" or path.startswith("spring-core/"))
    ]
    read = partial(extract_components, least=Visibility.PUBLIC)
    return ComponentSource(Origin.LIBRARY, root.name, root, _of_blobs(f"api-{root.name}", root, "HEAD", files, read))


def clone_as_workspace(root: Path, commit: str = "HEAD", with_docs: bool = True) -> ComponentSource:
    read = extract_with_calls if with_docs else without_docs
    index = _of_blobs(f"workspace-{root.name}-{with_docs}", root, commit, _java_blobs(root, commit), read)
    return ComponentSource(Origin.WORKSPACE, Origin.WORKSPACE.value, root, index)


def without_docs(path: str, text: str) -> list[ParsedComponent]:
    return extract_with_calls(path, text.replace("/**", "/* "))


def _java_blobs(root: Path, commit: str) -> Blobs:
    return [(path, blob) for path, blob in tree_changes(root, [commit])[0].items() if blob and path.endswith(".java")]


def _of_blobs(name: str, root: Path, commit: str, files: Blobs, read: _Reader) -> Index:
    def segment(part: Blobs) -> Segment | None:
        parsed = [each for path, text in texts_of(root, part) for each in read(path, text)]
        return component_segment(parsed) if parsed else None

    return _stored(name, commit, lambda: list(map(segment, chunks(files, _FILES_PER_SEGMENT))))


def _stored(name: str, version: str, build: Callable[[], Sequence[Segment | None]]) -> Index:
    store = Store(work_folder() / name, Components, version)
    if not (index := store.load().index).count:
        index = store.save(IndexState(Index.of([each for each in build() if each]).compacted())).index
    return index

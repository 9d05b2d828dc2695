"""One version of a workspace folder: the working tree, or a past commit that is read from git's objects."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from waypost_model.confinement import inside, real_path
from waypost_model.errors import InputError
from waypost_model.evaluation.trees import tree_changes
from waypost_model.git import read_blobs
from waypost_model.history.changes import changed_since
from waypost_model.history.commits import updated_commits
from waypost_model.history.file_history import CommitPaths
from waypost_model.history.log import ancestry
from waypost_model.index.files import FILES
from waypost_model.index.index import Index
from waypost_model.index.messages import MESSAGES
from waypost_model.index.segment import Segment, identities
from waypost_model.index.source_rows import SourceIndexSpec, source_text
from waypost_model.languages.file_kinds import RANKED_PATHSPECS
from waypost_model.localize.corpus import Corpus
from waypost_model.parallel import chunks, in_workers
from waypost_model.progress import Progress, silent
from waypost_model.storage import write_read_only
from waypost_model.text.decoding import decode
from waypost_server.workspace.caches import READ_ONLY_COPIES, cache_for
from waypost_server.workspace.discovery import counted_paths, is_source
from waypost_server.workspace.indexers.files import FILES_PER_BATCH
from waypost_server.workspace.snapshot import FolderSnapshot
from waypost_server.workspace.texts import read_source


@dataclass(frozen=True)
class Version:
    folder: FolderSnapshot
    corpus: Corpus
    commit: str | None = None
    """None stands for the working tree."""
    blobs: dict[str, str] = field(default_factory=dict)
    """The files that differ from the working tree's."""

    def read(self, path: str) -> str:
        if path not in self.blobs:
            return read_source(self.folder.root, path, self.folder.buffers)
        return source_text(read_blobs(self.folder.root, [self.blobs[path]])[0] or b"")

    def file(self, path: str) -> Path:
        """Return a file that an editor can open. One that differs from the working tree's is a read-only copy."""
        copies = (
            cache_for(real_path(self.folder.root)) / READ_ONLY_COPIES / str(self.commit)[:10]
            if path in self.blobs
            else None
        )
        if copies is None or (copy := inside(copies, path)) is None:
            return self.folder.root / path
        with suppress(OSError):
            if not copy.exists():
                write_read_only(copy, self.read(path).encode(errors="replace"))
        return copy

    def changed_since(self, commit: str) -> set[str]:
        if self.commit:
            return set(tree_changes(self.folder.root, [commit, self.commit])[1])
        root, buffers = self.folder.root, self.folder.buffers
        # Git goes by times here, so it also names files that were only touched.
        paths = sorted(filter(str.isprintable, changed_since(root, commit, RANKED_PATHSPECS) | buffers.keys()))
        blobs = read_blobs(root, [f"{commit}:./{path}" for path in paths])
        return {path for path, old in zip(paths, blobs, strict=True) if old is None or decode(old) != self.read(path)}


def version_at(folder: FolderSnapshot, commit: str, progress: Progress = silent) -> Version:
    """Only the files that differ from the working tree's are parsed."""
    tree = {path: blob for path, blob in tree_changes(folder.root, [commit])[0].items() if blob and is_source(path)}
    changed = changed_since(folder.root, commit, RANKED_PATHSPECS) | folder.buffers.keys()
    differing = counted_paths(
        folder.root, sorted(path for path in tree if path in changed or path not in folder.stamps)
    )
    blobs = {path: tree[path] for path in differing}
    corpus = _corpus_at(
        folder.root, folder.corpus, commit, frozenset(tree.keys() - blobs), tuple(blobs.items()), progress
    )
    return Version(folder, corpus, commit, blobs)


@lru_cache(maxsize=1)
def _corpus_at(
    root: Path, today: Corpus, commit: str, same: frozenset[str], blobs: Sequence[tuple[str, str]], progress: Progress
) -> Corpus:
    indexes = []
    for index, spec in ((today.files, FILES), (today.messages, MESSAGES)):
        kept, segments = index.live & np.isin(index.owners, identities(list(same))), []
        batches = chunks([each for each in blobs if spec.takes(each[0])], FILES_PER_BATCH)
        for done, segment in enumerate(in_workers(partial(_parse, root, spec), batches), 1):
            segments += [segment] if segment else []
            progress(f"Reading the {spec.name} of {commit[:10]}", done, len(batches))
        added = Index.of(segments).compacted()
        indexes.append(Index(index.segments + added.segments, np.concatenate([kept, added.live])))
    commits = updated_commits(today.commits, root, {"": ancestry(root, [commit])}, {}, progress)
    return Corpus(indexes[0], indexes[1], commits, CommitPaths(commits))


def _parse(root: Path, spec: SourceIndexSpec, files: Sequence[tuple[str, str]]) -> Segment | None:
    rows = []
    for (path, _), data in zip(files, read_blobs(root, [blob for _, blob in files]), strict=True):
        with suppress(InputError):
            rows += spec.read(path, source_text(data)) if data is not None else []
    return spec.segment(rows) if rows else None

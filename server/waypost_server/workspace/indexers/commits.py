"""The job that keeps the index of commits in step with HEAD and with the tracker exports."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from waypost_model.errors import InputError
from waypost_model.git import GitError, NoRepositoryError, git_lines, is_partial_clone
from waypost_model.history.commits import Commits, commit_store, updated_commits
from waypost_model.history.log import ancestry
from waypost_model.history.tracker import read_exports
from waypost_model.index.index import Index
from waypost_model.index.store import IndexState, Stamp
from waypost_model.progress import Progress
from waypost_server.workspace.events import Event, HistoryChanged, IndexUpdated, InputChanged, SettingsChanged
from waypost_server.workspace.indexers.listing import FileLister
from waypost_server.workspace.job import CachedIndexer, Priority, Steps, signatures
from waypost_server.workspace.settings import SettingsReader


class CommitIndexer(CachedIndexer):
    title = "history"
    priority = Priority.FILES
    root: Path

    def __init__(self, lister: FileLister, settings: SettingsReader, cache: Path) -> None:
        super().__init__(commit_store(cache / "commits", {}))
        self.root, self._lister, self._settings = lister.root, lister, settings
        self._past_reports: Mapping[str, str] = {}
        self._reports_problem = ""

    def reacts_to(self, event: Event) -> bool:
        if isinstance(event, InputChanged):
            return event.file in self.inputs
        return isinstance(event, HistoryChanged | SettingsChanged)

    def run(self, events: Sequence[Event], progress: Progress) -> Steps:
        self._read_reports()
        self.load(events)
        try:
            notes = [self._catch_up(progress), self._reports_problem or self._unused_reports()]
        except GitError as error:
            if not isinstance(error, NoRepositoryError) and not is_partial_clone(self.root):
                raise
            self.state = IndexState()
            notes = [f"No history ({error}): files are ranked by their text alone.", self._reports_problem]
        self.note = " ".join(filter(None, notes))
        yield IndexUpdated(self.root, self)

    def _read_reports(self) -> None:
        exports = self._settings.settings.reports
        if (inputs := signatures(exports)) == self.inputs and not self._reports_problem:
            return
        try:
            self._past_reports, self._reports_problem = read_exports(exports), ""
        except InputError as error:
            self._past_reports, self._reports_problem = {}, f"Past reports are not used: {error}."
        self.use_store(commit_store(self.store.folder, self._past_reports))
        self.inputs = inputs

    def _unused_reports(self) -> str:
        if not self._past_reports or self.index.column(Commits.reports).any():
            return ""
        example = next(iter(self._past_reports))
        return f"Past reports are not used: no commit message has any of their ids, such as {example}."

    def _catch_up(self, progress: Progress) -> str:
        """Return what the user should know about the history."""
        heads = {prefix: head for prefix in self._lister.listing.repositories or [""] if (head := self._head(prefix))}
        if not heads:
            raise NoRepositoryError("no commits yet")
        shallow = {prefix for prefix, (is_shallow, _) in heads.items() if is_shallow == "true"}
        stamps = {f"{prefix}@{head}": Stamp(0, 0, 0) for prefix, head in heads.items()}
        if stamps != self.state.stamps or shallow:  # deepening a shallow clone moves no HEAD
            ids = {
                prefix: ancestry(self.root / prefix, [tip], without_roots=prefix in shallow)
                for prefix, (_, tip) in heads.items()
            }
            has_moved = not {stamp.rpartition("@")[0] for stamp in self.state.stamps} <= heads.keys()
            commits = updated_commits(
                Index() if has_moved else self.index, self.root, ids, self._past_reports, progress
            )
            if commits is not self.index or stamps != self.state.stamps:
                self.state = IndexState(commits, stamps)
        return "This clone is shallow, so history says little; `git fetch --unshallow` ranks better." * bool(shallow)

    def _head(self, prefix: str) -> tuple[str, str] | None:
        """Return whether the repository is shallow, and its HEAD. Before the first commit, return None."""
        answer = git_lines(self.root / prefix, "rev-parse", "--is-shallow-repository", "--revs-only", "HEAD")
        return (answer[0], answer[1]) if len(answer) > 1 else None

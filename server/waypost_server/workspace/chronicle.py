"""Keeping the index of commits in step with HEAD."""

from collections.abc import Mapping
from pathlib import Path

from waypost_model.errors import InputError
from waypost_model.git import GitError, git_lines
from waypost_model.history.commits import edition_for, updated_commits
from waypost_model.history.log import ancestry
from waypost_model.history.tracker import read_exports
from waypost_model.index.store import Stamp, Store, Stored
from waypost_model.progress import Progress
from waypost_server.workspace.chore import CachedChore, Steps


class Chronicle(CachedChore):
    title = "history"

    def __init__(self, root: Path, cache: Path) -> None:
        super().__init__(Store(cache / "commits", edition_for({})))
        self.past_reports: Mapping[str, str] = {}
        self.reports_problem = ""
        self._root = root
        self._repositories: list[str] = []

    def follow(self, repositories: list[str]) -> None:
        self.due |= repositories != self._repositories
        self._repositories = repositories

    def use_reports(self, exports: list[Path]) -> None:
        try:
            self.past_reports, self.reports_problem = read_exports(exports), ""
        except InputError as error:
            self.past_reports, self.reports_problem = {}, f"Past reports are not used: {error}."
        store = Store(self.store.folder, edition_for(self.past_reports))
        if store != self.store:
            self.switch_to(store)
            self.due = True

    def run(self, progress: Progress) -> Steps:
        self.load()
        self.note = ""
        try:
            self._catch_up(progress)
            if self.past_reports and not self.state.index.column("reports").any():
                example = next(iter(self.past_reports))
                unused = f"Past reports are not used: no commit message has any of their ids, such as {example}."
                self.note = f"{self.note} {unused}".lstrip()
        except GitError as error:
            self.state = Stored()
            self.note = f"No history ({error}): files are ranked by their text alone."
        yield from ()

    def _catch_up(self, progress: Progress) -> None:
        heads = {prefix: head for prefix in self._repositories or [""] if (head := self._head(prefix))}
        if not heads:
            raise GitError("no commits yet")
        shallow = {prefix for prefix, (is_shallow, _) in heads.items() if is_shallow == "true"}
        if shallow:
            self.note = "This clone is shallow, so history says little; `git fetch --unshallow` ranks better."
        stamps = {f"{prefix}@{head}": Stamp(0, 0, 0) for prefix, head in heads.items()}
        if stamps == self.state.stamps and not shallow:  # deepening moves no HEAD
            return
        ids = {
            prefix: ancestry(self._root / prefix, [tip], without_roots=prefix in shallow)
            for prefix, (_, tip) in heads.items()
        }
        commits = updated_commits(self.state.index, self._root, ids, self.past_reports, progress)
        if commits is not self.state.index or stamps != self.state.stamps:
            self.state = Stored(commits, stamps)

    def _head(self, prefix: str) -> tuple[str, str] | None:
        """Whether the repository is shallow, and its HEAD; None before the first commit."""
        folder = self._root / prefix
        try:
            answer = git_lines(folder, "rev-parse", "--is-shallow-repository", "--revs-only", "HEAD")
        except GitError as error:
            raise GitError("not a git repository" if "not a git repo" in str(error) else str(error)) from error
        return (answer[0], answer[1]) if len(answer) > 1 else None

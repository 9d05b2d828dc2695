"""The facets that history shows. Git records files, not methods, so a component takes its file's values."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from waypost_model.arrays import Array, Ints
from waypost_model.history.commits import Commits
from waypost_model.history.file_history import FileHistory

_RISKS = ("low", "medium", "high")
_FIXES_FOR_RISK = (1, 4)  # within the history's last year


@dataclass(frozen=True)
class HistoryFacets:
    history: FileHistory

    def of(self, path: str) -> dict[str, str]:
        rows = self.history.files.rows_owned_by(path)
        return {name: str(values[row]) for name, values in self._values.items() for row in rows if values[row]}

    def files(self, name: str, value: str) -> Ints:
        """The identities of the files that have a value."""
        files = self.history.files
        return files.owners[files.live & (self._values[name] == value)] if name in self._values else files.owners[:0]

    @cached_property
    def _values(self) -> dict[str, Array]:
        history = self.history
        changes = history.sum_by_file(np.ones(history.commits.size))
        fixes = history.sum_by_file(history.commits.column(Commits.is_fix) * (history.age < 365))
        risk = np.array(_RISKS)[np.searchsorted(_FIXES_FOR_RISK, fixes, "right")]
        modified = np.where(changes > 1, "yes", "no")
        return {"already_modified": np.where(changes, modified, ""), "risk": np.where(changes, risk, "")}

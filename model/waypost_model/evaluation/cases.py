"""Fixed bugs to replay, one JSON object a line."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated
from zlib import crc32

import msgspec

from waypost_model.errors import InputError
from waypost_model.report.parsing import parse_report
from waypost_model.report.report import Report
from waypost_model.text.decoding import decode

CommitId = Annotated[str, msgspec.Meta(pattern="^[0-9a-fA-F]{7,64}$")]


class Case(msgspec.Struct, frozen=True, kw_only=True):
    id: str | int = ""
    split: str = ""
    reported: datetime
    summary: str
    description: str | None = ""
    repo: str = ""
    before: CommitId
    fix: CommitId | None = None
    files: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]

    @property
    def text(self) -> str:
        return f"{self.summary}\n{self.description or ''}"

    @property
    def report(self) -> Report:
        return parse_report(self.text)

    @property
    def seed(self) -> int:
        """For random draws that must not depend on the order of cases."""
        return crc32(self.text.encode(errors="replace"))

    @property
    def time(self) -> float:
        return self.reported.replace(tzinfo=self.reported.tzinfo or UTC).timestamp()


def read_cases(path: Path) -> list[Case]:
    """The cases of a file, oldest first."""
    cases = []
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
        if not line.strip():
            continue
        try:
            cases.append(msgspec.json.decode(line, type=Case))
        except msgspec.DecodeError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
        if not any(map(str.isalnum, cases[-1].text)):
            raise InputError(f"{path}, line {number}: the report is empty")
    if not cases:
        raise InputError(f"{path} holds no cases")
    return sorted(cases, key=lambda case: case.time)


def in_split(cases: list[Case], split: str) -> list[Case]:
    chosen = [case for case in cases if case.split == split.lower()]
    if not chosen:
        names = ", ".join(sorted({case.split for case in cases} - {""})) or "none"
        raise InputError(f"no case is in the split '{split}'; the splits are: {names}")
    return chosen

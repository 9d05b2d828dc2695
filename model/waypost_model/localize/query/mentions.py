"""The words of a report that may be the names of types or members."""

import re
from dataclasses import dataclass

from waypost_model.report.parsing import code_names
from waypost_model.report.report import Report

MOST_NAMES = 400

_NAME_SEPARATOR = re.compile(r"[.#$(-]|::")
_PROPERTY_FLAG = re.compile(r"(?<!\w)-D(?=\w)")
_THROWN = re.compile(r"(?:Exception|Error)$")


@dataclass(frozen=True, slots=True)
class Mention:
    word: str
    in_summary: bool
    times: int
    qualifier: str
    """What came before it: a package, or for a member its class."""
    looks_like_code: bool

    @property
    def weight(self) -> float:
        """Repeated and unmistakable names count most; the thrown exception is seldom at fault."""
        repetition: float = min(self.times, 9) ** 0.4
        doubt = (1 if self.looks_like_code else 0.5) * (0.3 if _THROWN.search(self.word) else 1)
        return (2 if self.in_summary else 1) * doubt * repetition


def mentions_in(report: Report) -> list[Mention]:
    """In order of first appearance."""
    found: dict[str, Mention] = {}
    for in_summary, text in ((True, report.summary), (False, report.description)):
        for name in code_names(text):
            parts = [part for part in _NAME_SEPARATOR.split(name) if part]
            for place, word in enumerate(parts):
                earlier = found.get(word) or Mention(word, in_summary, 0, "", False)
                found[word] = Mention(
                    word,
                    earlier.in_summary,
                    earlier.times + 1,
                    earlier.qualifier or ".".join(parts[:place]),
                    earlier.looks_like_code or word != name or not word[1:].islower(),
                )
    return list(found.values())[:MOST_NAMES]


def options_in(report: Report) -> list[str]:
    """List what may be the key of a setting, such as `server.max-threads`."""
    names = code_names(_PROPERTY_FLAG.sub("", f"{report.summary}\n{report.description}"))
    return list(dict.fromkeys(name for name in names if "." in name or "-" in name))[:MOST_NAMES]

"""Ordering versions, and choosing one from a range."""

import re
from collections.abc import Iterable
from functools import lru_cache

_PART = re.compile(r"\d+|[a-z]+")
_RANGE = re.compile(r"([\[(\]])\s*([^,\[\]()\s]*)\s*(,?)\s*([^,\[\]()\s]*)\s*([\])\[])")
_RELEASE, _OTHER_WORD, _NUMBER = 0, 1, 2
_QUALIFIERS = {
    "dev": -6, "a": -5, "alpha": -5, "b": -4, "beta": -4, "m": -3, "milestone": -3, "rc": -2, "cr": -2, "snapshot": -1,
    "ga": _RELEASE, "final": _RELEASE, "release": _RELEASE,
}  # fmt: skip
_PARTS_COMPARED = 8

VersionKey = tuple[tuple[int, int, str], ...]


@lru_cache(maxsize=10_000)
def version_key(version: str) -> VersionKey:
    """`1.0-rc1` is below `1.0`, which equals `1.0.0.Final` and is below `1.0.1`."""
    parts = _PART.findall(re.sub(r"(?:\.0)+(?!\.?\d)", "", version.lower()))
    keys = [(_NUMBER, int(p[:18]), "") if p.isdigit() else _word_key(p) for p in parts]
    return (*keys, *[(_RELEASE, 0, "")] * _PARTS_COMPARED)[:_PARTS_COMPARED]


def is_range(version: str) -> bool:
    return version.startswith(("[", "(", "]", "latest.")) or version.endswith("+") or version in ("LATEST", "RELEASE")


def newest_in(wanted: str, versions: Iterable[str]) -> str:
    """`wanted` is a range such as `[1.2,2)`, or Gradle's `1.+`. The answer is empty if no version is in it."""
    return max((each for each in versions if is_in(wanted, each)), key=version_key, default="")


def is_in(wanted: str, version: str) -> bool:
    if not (ranges := _RANGE.findall(wanted)):
        return not wanted.endswith("+") or version.startswith(wanted[:-1])
    key = version_key(version)
    return any(
        (not low or key > version_key(low) or (opening == "[" and key == version_key(low)))
        and (
            not (top := high if comma else low)
            or key < version_key(top)
            or (closing == "]" and key == version_key(top))
        )
        for opening, low, comma, high, closing in ranges
    )


def _word_key(word: str) -> tuple[int, int, str]:
    return (_QUALIFIERS[word], 0, "") if word in _QUALIFIERS else (_OTHER_WORD, 0, word)

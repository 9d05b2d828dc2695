"""Words and identifiers to terms.

A term is the 32-bit hash of a stem. Hashing needs no shared vocabulary, so any process can index any file
by itself, and the result depends on nothing but that file.
"""

import re
import threading
from collections.abc import Callable, Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np
import Stemmer

from waypost_model.arrays import Ints, Keys, Ragged

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can
    could did do does doing don each else for from had has have having he her here his how i if in into is
    it its just me more most my no nor not of on once only or other our out own same she should so some such
    than that the their them then there these they this those through to too until us very was we were what
    when where which while who whom why will with would you your
    boolean class extends false final implements int new null param private protected public return static
    throws true void""".split()  # noqa: SIM905
)
LONGEST_WORD = 120

_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_LINE_BREAK = b"\x01"
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte in b"_\n" or byte > 127 else ord(" ") for byte in range(256))
_stemmers = threading.local()


def terms(text: str) -> Keys:
    """The stemmed parts of each word, in order: `parseURIs` gives `pars`, `uri`."""
    return _PARTS.of(words(text))


def terms_by_line(line_words: list[bytes]) -> Ragged:
    """The terms of each line, from `words_with_line_breaks`."""
    marked = _PARTS.of(line_words)
    breaks = np.flatnonzero(marked == 0)
    bounds = np.concatenate([[0], breaks - np.arange(len(breaks)), [len(marked) - len(breaks)]])
    return Ragged(marked[marked != 0], bounds)


def compounds(some_words: Iterable[bytes]) -> Keys:
    """Each compound as one term, so that `ToolBar` meets `toolbar`."""
    return _COMPOUNDS.of(some_words)


def identifiers(some_words: Iterable[bytes]) -> Keys:
    """The exact spelling of each word that has a capital or an underscore."""
    return _IDENTIFIERS.of(some_words)


def pairs(sequence: Keys) -> Keys:
    """One key for each two neighbouring terms."""
    return pair(sequence[:-1], sequence[1:])


def pair(first: Keys, second: Keys) -> Keys:
    return first * np.uint32(0x9E3779B1) + second


def words(text: str) -> list[bytes]:
    return _spaced(text).split()


def words_with_line_breaks(text: str) -> list[bytes]:
    return _spaced(text).replace(b"\n", b" " + _LINE_BREAK + b" ").split()


def split_identifier(word: str) -> list[str]:
    return [part.lower() for part in _PART.findall(word)]


def stems(word: str) -> list[str]:
    parts = split_identifier(word)
    return [_stem(part) for part in parts if len(part) > 1 and part not in STOP_WORDS]


def key(spelling: str) -> int:
    return crc32(spelling.encode(errors="replace")) or 1  # 0 marks a line break


def keys(spellings: Iterable[str]) -> Keys:
    return np.array([key(spelling) for spelling in spellings], np.uint32)


def joined(sequences: Iterable[Keys | Ints]) -> Keys:
    return np.concatenate([np.empty(0, np.uint32), *sequences], dtype=np.uint32, casting="unsafe")


def _spaced(text: str) -> bytes:
    return text.encode(errors="replace").translate(_WORD_BYTES)


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", maxCacheSize=0)  # not safe to share between threads
    return str(_stemmers.english.stemWord(word))


def _compound(word: str) -> list[str]:
    parts = [] if word.isalpha() and word[1:].islower() else split_identifier(word)
    return [_stem("".join(parts))] if len(parts) > 1 else []


def _identifier(word: str) -> list[str]:
    return [word] if len(word) > 1 and ("_" in word or word != word.lower()) else []


class _Memo(dict[bytes, bytes]):
    """Packed keys by word. Code repeats its words, so most of tokenizing is one lookup and one join."""

    CAPACITY = 200_000

    def __init__(self, spell: Callable[[str], list[str]]) -> None:
        self._spell = spell

    def of(self, some_words: Iterable[bytes]) -> Keys:
        if len(self) > self.CAPACITY:
            self.clear()
        return np.frombuffer(b"".join(map(self.__getitem__, some_words)), "<u4")

    def __missing__(self, word: bytes) -> bytes:
        if word == _LINE_BREAK and self is _PARTS:
            packed = bytes(4)
        elif len(word) > LONGEST_WORD:
            return b""
        else:
            packed = b"".join([key(part).to_bytes(4, "little") for part in self._spell(word.decode())])
        self[word] = packed
        return packed


_PARTS, _COMPOUNDS, _IDENTIFIERS = _Memo(stems), _Memo(_compound), _Memo(_identifier)

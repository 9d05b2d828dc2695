"""Words and identifiers to terms.

A term is the 32-bit hash of a stem. Hashing needs no shared vocabulary, so any process can index any file
by itself, and the result depends on nothing but that file.
"""

import re
import threading
from array import array
from collections.abc import Callable, Collection, Iterable
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
import Stemmer

from waypost_model.arrays import Ints, Keys, Ragged, bounds_of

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
_END = b"\xff"  # which UTF-8 never holds
_WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte in b"_\n" or byte > 127 else ord(" ") for byte in range(256))
_stemmers = threading.local()


class Token(IntEnum):
    TERM = 0
    """A stemmed part of a word: `parseURIs` gives `pars`, `uri`."""
    COMPOUND = 1
    """A word of several parts as one term, so that `ToolBar` meets `toolbar`."""
    IDENTIFIER = 2
    """The exact spelling of a word that has a capital or an underscore."""
    LINE_BREAK = 3


class Tokens:
    """All that a text's words give, from one pass over them."""

    def __init__(self, text: str) -> None:
        line_words = _spaced(text).replace(b"\n", b" " + _LINE_BREAK + b" ").split()
        self._keys, self._kinds = _TOKENS.of(line_words).reshape(-1, 2).T.copy()

    def of(self, kind: Token) -> Keys:
        return self._keys.compress(self._kinds == kind.value)

    def by_line(self, kind: Token) -> Ragged:
        (places,), (breaks,) = ((self._kinds == each.value).nonzero() for each in (kind, Token.LINE_BREAK))
        bounds = np.zeros(len(breaks) + 2, np.int64)
        bounds[1:-1], bounds[-1] = places.searchsorted(breaks), len(places)
        return Ragged(self._keys.take(places), bounds)


def terms(text: str) -> Keys:
    """As `Token.TERM`; quicker where nothing else is wanted."""
    return _TERMS.of(words(text))


def terms_by_line(text: str) -> Ragged:
    return Tokens(text).by_line(Token.TERM)


def compounds(text: str) -> Keys:
    return _COMPOUNDS.of(words(text))


def terms_of_each(texts: Iterable[str]) -> Ragged:
    return _TERMS.of_each(texts)


def compounds_of_each(texts: Iterable[str]) -> Ragged:
    return _COMPOUNDS.of_each(texts)


def keys_of_each(lists: Iterable[Collection[str]]) -> Ragged:
    listed = list(lists)
    return Ragged(keys(chain.from_iterable(listed)), bounds_of(list(map(len, listed))))


def pairs(sequence: Keys) -> Keys:
    """One key for each two neighbouring terms."""
    return pair(sequence[:-1], sequence[1:])


def pairs_within(lines: Ragged) -> tuple[Keys, Ints]:
    """The pairs that do not cross from one line to the next, and the line of each."""
    owners = lines.owners
    (places,) = (owners[:-1] == owners[1:]).nonzero()
    return pairs(lines.values).take(places), owners.take(places)


def pair(first: Keys, second: Keys) -> Keys:
    return first * np.uint32(0x9E3779B1) + second


def words(text: str) -> list[bytes]:
    return _spaced(text).split()


def split_identifier(word: str) -> list[str]:
    return [part.lower() for part in _PART.findall(word)]


def key(spelling: str) -> int:
    return crc32(spelling.encode(errors="replace")) or 1  # 0 stands for no term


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


def _terms_of(parts: list[str]) -> list[int]:
    return [key(_stem(part)) for part in parts if len(part) > 1 and part not in STOP_WORDS]


def _compound_of(word: str, parts: list[str]) -> list[int]:
    return [key(_stem("".join(parts)))] if len(parts) > 1 and not (word.isalpha() and word[1:].islower()) else []


def _tokens_of(word: str) -> list[int]:
    """Keys, each followed by its kind."""
    if word == _LINE_BREAK.decode():
        return [0, Token.LINE_BREAK]
    parts = split_identifier(word)
    tokens = [number for term in _terms_of(parts) for number in (term, Token.TERM)]
    for compound in _compound_of(word, parts):
        tokens += compound, Token.COMPOUND
    if len(word) > 1 and ("_" in word or word != word.lower()):
        tokens += key(word), Token.IDENTIFIER
    return tokens


class WordMemo(dict[bytes, bytes]):
    """Packed numbers by word. Code repeats its words, so most of tokenizing is one lookup and one join."""

    CAPACITY = 200_000

    def __init__(self, numbers_of: Callable[[str], list[int]]) -> None:
        self._numbers_of = numbers_of

    def of(self, some_words: Iterable[bytes]) -> Keys:
        if len(self) > self.CAPACITY:
            self.clear()
        return np.frombuffer(b"".join(map(self.__getitem__, some_words)), np.uint32)

    def of_each(self, texts: Iterable[str]) -> Ragged:
        """Read many texts in one pass. No word's number may be 0, which marks the end of a text."""
        data = (b" %b " % _END).join([*(text.encode(errors="replace") for text in texts), b""])
        numbers = self.of(data.translate(_WORD_BYTES).split())
        ends = np.flatnonzero(numbers == 0)
        return Ragged(numbers.compress(numbers != 0), bounds_of(np.diff(ends, prepend=-1) - 1))

    def __missing__(self, word: bytes) -> bytes:
        if len(word) > LONGEST_WORD:
            return b""
        self[word] = packed = array("I", [0] if word == _END else self._numbers_of(word.decode())).tobytes()
        return packed


_TERMS, _TOKENS = WordMemo(lambda word: _terms_of(split_identifier(word))), WordMemo(_tokens_of)
_COMPOUNDS = WordMemo(lambda word: _compound_of(word, split_identifier(word)))

"""What the text of a method's body shows: its loops, its recursion, and its shape apart from its variables' names."""

import re
from zlib import crc32

import numpy as np

from waypost_model.arrays import Ragged, bounds_of
from waypost_model.languages.calls import calls_in
from waypost_model.languages.jvm import COMMENT_OR_LITERAL

_NOT_CODE = re.compile(COMMENT_OR_LITERAL.decode())
_LOOP_WORD = re.compile(r"(?:for|while)\s*[(/]")
_LOOP_OR_END = re.compile(r"\b(?:for|while)\s*\((?:[^()]++|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))*+\)|[{};]")

_KEYWORDS = frozenset(
    b"""boolean break byte case catch char continue do double else false finally float for if in instanceof int is
    long match new null return short super switch synchronized this throw true try when while""".split()
)
_OPERATORS = b'+-*/%<>=!&|^?["'
_KEPT_BYTES = bytes(byte if chr(byte).isalnum() or byte in b"_(\0" + _OPERATORS else ord(" ") for byte in range(256))
_VARIABLE, _END = b"v", b"\0"


def loop_depth(body: str) -> int:
    if not _LOOP_WORD.search(body):
        return 0
    deepest = waiting = 0  # `waiting` counts the loops whose block or statement has not begun
    blocks = [0]
    for token in _LOOP_OR_END.findall(_NOT_CODE.sub("0", body)):
        if token == "{":
            blocks.append(blocks[-1] + waiting)
        elif token == "}" and len(blocks) > 1:
            blocks.pop()
        waiting = waiting + 1 if len(token) > 1 else 0
        deepest = max(deepest, blocks[-1] + waiting)
    return deepest


def calls_itself(body: str, class_name: str, method: str, arity: int) -> bool:
    first, *rest = body.split(f"{method}(")
    if all(before[-1:] == "." and not before[:-1].endswith(("this", class_name)) for before in [first, *rest][:-1]):
        return False  # it only delegates, or never names itself
    own = re.sub(rf"(?<![\w.])(?:(?:this|{re.escape(class_name)})\.)?{re.escape(method)}\(", "Own.call(", body)
    calls = calls_in(own)
    return ("Own.call", arity) in zip(calls.names, calls.arities, strict=True)


def code_tokens(bodies: list[str]) -> Ragged:
    """Hash each body's calls, types, constants, keywords and operators in order. All variables get the same token."""
    data = (
        " \0 ".join([*(body.replace("\0", "") for body in bodies), ""]).encode(errors="replace").translate(_KEPT_BYTES)
    )
    data = data.replace(b" (", b" ").replace(b"(", b"( ")
    for operator in (bytes([byte]) for byte in _OPERATORS):
        data = data.replace(operator, b" " + operator + b" ")
    words = data.split()
    token_of = {word: _token(word) for word in set(words)}
    tokens = np.fromiter(map(token_of.__getitem__, words), np.int32, len(words))
    tokens = tokens[tokens != -2]
    return Ragged(tokens[tokens >= 0].astype(np.uint16), bounds_of(np.diff(np.flatnonzero(tokens < 0), prepend=-1) - 1))


def _token(word: bytes) -> int:
    """This is -1 for the end of a body, and -2 for a bare parenthesis."""
    if word in (_END, b"("):
        return -1 if word == _END else -2
    if word.rstrip(b"(") in _KEYWORDS:
        word = word.rstrip(b"(")
    elif word[:1].islower() and not word.endswith(b"("):
        word = _VARIABLE
    return crc32(word) & 0xFFFF

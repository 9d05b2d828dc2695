"""Bytes to text."""

import codecs

import webencodings

_WINDOWS_1252 = "windows-1252-bytes"
"""A codec error handler under which the bytes that are not UTF-8 are read as Windows-1252."""


def decode(data: bytes) -> str:
    """Read UTF-8, Windows-1252, a mixture of the two, or UTF-16 with its byte order mark. Lines end in `\\n`."""
    return with_plain_newlines(webencodings.decode(data, "utf-8", _WINDOWS_1252)[0])


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    is_cut_off = error.reason in ("unexpected end of data", "truncated data")
    return "" if is_cut_off else error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_1252, _as_windows_1252)

"""Bytes to text, and text to lines."""

import logging

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> str:
    """Read UTF-8, Windows-1252, or UTF-16 with its byte order mark; lines end in `\\n`."""
    from bs4.dammit import UnicodeDammit  # slow to import, and a warm query may not need it

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return with_plain_newlines(text or "")


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

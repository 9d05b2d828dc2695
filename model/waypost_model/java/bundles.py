"""Message bundles: the `.properties` files where programs keep what they say to users."""

import re
from collections.abc import Iterator

_CONTINUATION = re.compile(r"\\\n[ \t]*")
_ENTRY = re.compile(r"^[ \t]*([^\s#!=:]+)[ \t]*[=:][ \t]*(.+)$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{\d[^}]{0,40}\}|%[\d$.]{0,6}[sdf]|\\[nt]")


def messages(text: str) -> Iterator[tuple[str, str]]:
    """Each key with its message, less placeholders and mnemonics (`Sa&ve`)."""
    for key, message in _ENTRY.findall(_CONTINUATION.sub("", text)):
        yield key, _PLACEHOLDER.sub(" ", message).replace("&", "")

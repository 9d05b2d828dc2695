"""Message bundles: the `.properties` files where programs keep what they say to users."""

import re
from collections.abc import Iterator

_TRANSLATION = re.compile(r"_(?!en[_.])[a-z]{2}(?:_[A-Z]{2})?\.properties$")
_CONTINUATION = re.compile(r"\\\n[ \t]*")
_ENTRY = re.compile(r"^[ \t]*([^\s#!=:]+)[ \t]*[=:][ \t]*(.+)$", re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{\d[^}]{0,40}\}|%[\d$.]{0,6}[sdf]|\\[nt]")


def is_message_bundle(path: str) -> bool:
    """Translations are left out, because they repeat the keys of the bundle that they translate."""
    return path.endswith(".properties") and not is_translation(path)


def is_translation(path: str) -> bool:
    return bool(_TRANSLATION.search(path))


def messages_in(text: str) -> Iterator[tuple[str, str]]:
    """Yield each key with its message, without placeholders and mnemonics (`Sa&ve`)."""
    for key, message in _ENTRY.findall(_CONTINUATION.sub("", text)):
        yield key, _PLACEHOLDER.sub(" ", message).replace("&", "")

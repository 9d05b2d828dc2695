"""Links in running text."""

import re

_URL = re.compile(r"https?://[^\s)\]>|\"]+")


def without_links(text: str) -> str:
    """Of each URL, keep only the last step, which is where a class or a topic is named."""
    return _URL.sub(lambda url: url[0].rstrip("/").rpartition("/")[2].partition("?")[0], text)

"""Undoing what terminals, CI systems and log collectors do to text on its way to the reporter."""

import html
import re
import unicodedata

from waypost_model.text.decoding import with_plain_newlines

TIME = r"\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"

_ESCAPE = re.compile(r"\x1b\[[0-?]{0,40}[ -/]?[@-~]|\x1b\(B|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|[\ufeff\u200b]")
_PREFIX = re.compile(
    rf"""(?:[ \t]*+(?:
        (?:[^\t\n]{{1,80}}\t){{2}}(?=\d{{4}}-\d\d-\d\dT)            # gh run view --log: job and step
      | [A-Z][a-z]{{2}}\ [\ \d]\d\ {TIME}\ \S+\ [^\s:]+:           # journald and syslog
      | \[{TIME}\][A-Za-z\ ]?:\s(?:\ *\[Step\ \d+/\d+\])?           # TeamCity
      | \d{{4}}-\d\d-\d\dT{TIME}\ (?:\d\d[OE]\+?|std(?:out|err)\ [FP])  # GitLab; Kubernetes
      | \[?(?:(?:\d{{4}}[-/])?\d\d[-/]\d\d[T\ ])?{TIME}\]?          # a timestamp
      | \[(?:java|javac|junit|junitlauncher|testng|exec|QUIET|LIFECYCLE|system\.(?:err|out))\]  # Ant and Gradle
      | \[pod/[^\]\s]+\] | \#\#\[\w+\] | [\w.-]{{1,60}}[-_]\d+\ +\| | >  # kubectl, Actions, Compose, quoting
    ))++\ ?""",
    re.VERBOSE,
)
_ESCAPED_FRAME_BREAK = re.compile(
    r"(?:\\r)?(?:\\n|#012|<br ?/?>)(?:\\t|#011| )*+(?=at |Caused by: |Suppressed: |\.\.\. \d)"
)
_ESCAPED_CHARACTER = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|#\d{1,3}|#x[\da-fA-F]{1,2});")
"""A tracker escapes these. Any other entity is what the reporter wrote."""
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")


def normalized(text: str) -> str:
    """Give the same characters whether they came from a terminal, a word processor or a web page."""
    text = without_escapes(text)
    text = _ESCAPED_CHARACTER.sub(lambda found: html.unescape(found[0]), text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return _ESCAPED_FRAME_BREAK.sub("\n", with_plain_newlines(text))


def without_escapes(text: str) -> str:
    """Remove a terminal's colours and titles, and invisible marks."""
    return _ESCAPE.sub("", text) if "\x1b" in text or not text.isascii() else text


def without_prefix(line: str) -> str:
    """Remove what a known tool puts before each line. The line's own indentation stays."""
    prefix = _PREFIX.match(line)
    return line[prefix.end() :] if prefix else line

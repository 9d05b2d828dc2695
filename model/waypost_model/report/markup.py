"""Removing what terminals, logs and trackers wrap around the words of a report."""

import html
import re
import unicodedata

from waypost_model.text.decoding import with_plain_newlines

_TIME = r"\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_ESCAPE = re.compile(r"\x1b\[[0-?]{0,40}[ -/]?[@-~]|\x1b\(B|\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|[\ufeff\u200b]")
_LINE_PREFIX = re.compile(
    rf"""^(?:
        (?:[^\t\n]{{1,80}}\t){{2}}(?=\d{{4}}-\d\d-\d\dT)            # gh run view --log: job and step
      | [A-Z][a-z]{{2}}\ [\ \d]\d\ {_TIME}\ \S+\ [^\s:]+:          # journald and syslog
      | \[{_TIME}\][A-Za-z\ ]?:\s(?:\ *\[Step\ \d+/\d+\])?          # TeamCity
      | (?<=Z\ )\d\d[OE]\+?                                         # GitLab, after its timestamp
      | \[?(?:(?:\d{{4}}-)?\d\d-\d\d[T\ ])?{_TIME}\]?               # a timestamp
      | \d+[ -]+\d+\ [VDIWEF]\ [^:\n]{{1,60}}:                      # logcat, after its timestamp
      | \d+-\d+\ +\S+\ +\S+\ +[VDIWEF]\                             # Android Studio, likewise
      | (?:\d+-\d+/\S+\ )?[VDIWEF]/[^:\n]{{1,60}}:                  # logcat's brief format
      | \[(?:INFO|WARN|WARNING|ERROR|DEBUG|java|junit|exec)\]       # Maven and Ant
      | \[(?:QUIET|LIFECYCLE|system\.(?:err|out))\]                 # Gradle
      | \#\#\[\w+\] | [\w.-]{{1,60}}[-_]\d+\ +\| | > | [ \t]        # Actions, Compose, quoting
    )++""",
    re.MULTILINE | re.VERBOSE,
)
_TEMPLATE_HEADING = (
    r"(?:describe the (?:bug|problem|issue)|(?:bug |problem |issue )?description|summary|what happened"
    r"|(?:steps |how )?to reproduce(?: the (?:bug|problem|issue|behaviou?r))?|reproduction(?: steps)?"
    r"|(?:expected|actual|current|observed)(?: behaviou?r| results?)?|additional (?:context|information)"
    r"|screenshots?|(?:relevant )?logs?(?: output)?|stack ?trace|anything else|bug report)"
)
_NOISE = re.compile(
    rf"""^(?:#+ |\*\*?|h[1-6]\. )(?i:{_TEMPLATE_HEADING})[:?* ]*$|(?x:
        <!--(?s:.{{0,2000}}?)-->                                    # a template's instructions
      | ^[-*]\ \[[\ xX]\]\ .*$                                      # its checklist
      | ^_No\ response_$
      | ^(?:```|~~~)\w*$ | ^h[1-6]\.[ ]
      | \{{(?:code|noformat|quote|panel|color)(?::[^}}\n]{{0,200}})?\}}
      | </?(?:details|summary|pre|code|br|p)\ ?/?> | <img\ [^>\n]{{0,500}}>
      | !\[[^\]\n]{{0,200}}\]\([^)\n]{{0,500}}\)
    )""",
    re.MULTILINE,
)
_ENVIRONMENT_SECTION = re.compile(
    r"^(?:#+ |\*\*)(?:(?:your |system )?environment|system info\w*|(?:[\w.]+ ){0,3}versions?"
    r"|operating system|os|platform)[:?* ]*\n(?:(?!#+ |\*\*|at ).{0,100}(?:\n|$)){0,12}?(?=#+ |\*\*|\Z)",
    re.MULTILINE | re.IGNORECASE,
)
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014", "''\"\"--")
_URL = re.compile(r"https?://[^\s)\]>|\"]+")


def plain_text(text: str) -> str:
    """The same words whether they came from a terminal, a CI log, Jira or GitHub."""
    text = with_plain_newlines(unicodedata.normalize("NFKC", without_escapes(text)))
    text = _LINE_PREFIX.sub("", html.unescape(text))
    text = _ENVIRONMENT_SECTION.sub("", text)
    text = _NOISE.sub("", text)
    return text.translate(_TYPOGRAPHY)


def without_escapes(text: str) -> str:
    """Without a terminal's colours and titles, and without invisible marks."""
    return _ESCAPE.sub("", text)


def without_links(text: str) -> str:
    """Of each URL, keep only the last step: that is where a class or a topic is named."""
    return _URL.sub(lambda url: url[0].rstrip("/").rpartition("/")[2].partition("?")[0], text)

"""Boilerplate: the lines of a report that its issue template wrote, and not its reporter."""

import re
from collections.abc import Collection, Iterable

TEMPLATE_PLACES = (".github", ".gitlab", ".gitea", "docs/issue_template.md", "ISSUE_TEMPLATE.md", "issue_template.md")

_TEMPLATE_PATH = re.compile(r"(?i)(?:\.git\w+/|docs/)?issue_templates?(?:/[^/]+)?\.(?:md|ya?ml)")
_FORM_KEY = re.compile(r"^\s*(?:- )?(?:label|value|placeholder|description): *[|>]?")
_USUAL_HEADING = re.compile(
    r"describe the (?:bug|problem|issue|solution you d like)|(?:bug |problem |issue )?description|summary|what happened"
    r"|(?:steps |how )?to reproduce(?: the (?:bug|problem|issue|behaviou?r))?|reproduction(?: steps)?"
    r"|(?:expected|actual|current|observed)(?: behaviou?r| results?)?|additional (?:context|information)"
    r"|screenshots?|(?:relevant )?logs?(?: output)?|stack ?trace|anything else|bug report|no response"
    r"|(?:your |system )?environment|system info\w*|(?:\w+ ){0,3}versions?|operating system|os|platform"
)
_USUAL_CHECKBOX = re.compile(
    r"(?i)[-*] \[[ x]\] .*\b(?:searched|read|agree|latest|duplicates?|willing|code of conduct)\b"
)
_CHECKBOX = re.compile(r"^\W*\[[xX]\]")
_LONGEST_LINE = 400
_WORD = re.compile(r"\w+")


def is_template(path: str) -> bool:
    return "emplate" in path.lower() and bool(_TEMPLATE_PATH.fullmatch(path))


def lines_of(templates: Iterable[str]) -> frozenset[str]:
    """Collect the lines of Markdown templates and the labels of issue forms, without their markup."""
    return frozenset(_words(_FORM_KEY.sub("", line)) for template in templates for line in template.split("\n"))


def is_boilerplate(line: str, template_lines: Collection[str], is_heading: bool) -> bool:
    """A single word counts only as a heading, since it may as well be the reporter's choice from a list."""
    if len(line) > _LONGEST_LINE:
        return False
    words, is_label = _words(line), is_heading or line[0] in "*_" or line.endswith(":")
    if words in template_lines and (is_label or " " in words):
        return True
    return bool((is_label and _USUAL_HEADING.fullmatch(words)) or _USUAL_CHECKBOX.match(line))


def _words(line: str) -> str:
    return " ".join(_WORD.findall(_CHECKBOX.sub("", line).lower().replace("_", " ")))

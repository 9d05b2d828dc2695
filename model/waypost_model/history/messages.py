"""What a commit's message says: which reports it names, and whether it fixes a bug."""

import re

_NOT_A_PROJECT = (
    r"(?!(?:SHA|UTF|ISO|AES|MD|RFC|JSR|JEP|JDK|CVE|TLS|HTTP|CRC|CP|UCS|IEEE|RSA|JAVA|X|GH|BZ|PR|BUG|ISSUE)-)"
)
_JIRA_KEY = rf"\b{_NOT_A_PROJECT}[A-Z][A-Z0-9_]+-\d+\b"
_ISSUE_ID = re.compile(
    rf"""(?i:\b(?:gh|bz|issues?|bugs?|pr|ticket)[-_\ /:\#]{{0,3}}(\d+)\b)
      | [\w.-]{{1,40}}/[\w.-]{{1,60}}\#\d+                    # another repository's, which is skipped
      | (?:\#|/pull/)(\d+)\b
      | (?:!|merge_requests/)(?P<request>\d+)\b
      | (?i:({_JIRA_KEY}))
      | (?<![\w.-])(\d{{3,}})\b(?!\.\d)""",
    re.VERBOSE,
)
_MERGE_LINE = re.compile(
    r"\AMerged? (?:pull request #\d+ (?:from|in) .*|(?:remote-tracking )?(?:branch|tag|commit)(?:es)? .*"
    r"|in \S+ \(pull request #\d+\)|\S+ into \S+|PR \d+: )\s*"
)
_MERGE_BOILERPLATE = re.compile(r"(?ms)^(?:#? ?Conflicts:.*|See merge request [^\n]*)")
_BACK_MERGE = re.compile(
    r"Merge (?:remote-tracking branch|tag|branch '(?:origin/)?(?:main|master|develop|trunk|v?\d[\w.-]*)')"
)
_LABELS = re.compile(
    rf"(?:\s|[\[(]?(?:{_JIRA_KEY}|#\d+|(?i:gh-)\d+)[\])]?[:,.;\s-]*|\[[^\]\n]{{1,40}}\]|(?i:minor|trivial):)*"
)
_OTHER_WORK = re.compile(
    r"(?i)(?:add(?:s|ed|ing)?|implement\w*|introduc\w+|feat(?:ure)?|support|refactor\w*|renam\w+|bump\w*|upgrad\w+|migrat\w+"
    r"|docs?|document\w*|chore|style|ci|tests?(?=[:(])|perf|clean\w*|polish\w*|deprecat\w+|release|prepare|merge|create)\b"
)
_FIX_WORD = re.compile(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|bz|defect|regression|crash(?:es)?|npe)\b")
_SYMPTOM = re.compile(
    r"(?i)\b(?:leak|deadlock|race condition|incorrect(?:ly)?|wrong|broken|hangs?|prevent|no longer|NullPointer\w*)\b"
)
_COSMETIC = re.compile(
    r"(?i)\bfix\w*:? (?:\w+ ){0,2}(?:typos?|spelling|javadocs?|comments?|checkstyle|indentation|whitespace"
    r"|imports|readme|changelog)\b"
)
_NAMES_TICKET = re.compile(
    rf"^\W{{0,2}}(?:{_JIRA_KEY}|(?i:gh-)\d|\d{{4,7}}\b)|(?i:\b(?:resolve[sd]?|close[sd]?):? (?:#|gh-|\w+-\d|https?:))"
)


def issue_ids(message: str) -> list[str]:
    """List what may be a tracker's ids, as exports are keyed: `417`, `AMQ-7121`, and `!12` for a merge request."""
    found = _ISSUE_ID.finditer(message)
    ids = (f"!{id_['request']}" if id_["request"] else id_[id_.lastindex].upper() for id_ in found if id_.lastindex)
    return list(dict.fromkeys(ids))


def is_fix(message: str, names_report: bool = False) -> bool:
    """The subject decides if it can. Otherwise a commit that belongs to a ticket is taken for a fix."""
    message = without_merge_line(message)
    subject = message.partition("\n")[0]
    action = subject[(labels.end() if (labels := _LABELS.match(subject)) else 0) :]
    if _COSMETIC.search(subject):
        return False
    if _OTHER_WORK.match(action):
        return bool(re.match(r"(?i)add", action) and _FIX_WORD.search(action))
    return (
        names_report
        or any(pattern.search(message) for pattern in (_FIX_WORD, _NAMES_TICKET))
        or bool(_SYMPTOM.search(subject))
    )


def without_merge_line(message: str) -> str:
    """Remove what git or a code host wrote into a merge's message, unless nothing else is there."""
    return _own_words(message) or message


def describes_merged_work(message: str) -> bool:
    return not _BACK_MERGE.match(message) and bool(_own_words(message) or issue_ids(message))


def _own_words(message: str) -> str:
    return _MERGE_BOILERPLATE.sub("", _MERGE_LINE.sub("", message)).strip() if message.startswith("Merge") else message

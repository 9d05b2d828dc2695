"""What Java code does, as far as that shows without a compiler: its loops, its recursion and what it calls."""

import re
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from waypost_model.languages.declarations import text_of
from waypost_model.languages.java.syntax import GRAMMAR, parse_body
from waypost_model.languages.jvm import without_comments

_LOOP_WORD = re.compile(r"(?:for|while)\s*[(/]")
_RECEIVER = re.compile(r"[\w)]\.")
# This is matched on the reversed text, where each call starts with a rare character, which makes the search fast.
_CALL_BACKWARDS = re.compile(r"\((\w+)(?:\.(\w+)|(?:><)? wen\b)")
_VARIABLE = re.compile(r"([A-Z](?<=[ (\t].)\w*+)(?:<[^;(){}=]{0,80}>)? (\w++) ?[=;,):]")
_STATIC_IMPORT = re.compile(r"import static [\w.]*\.([A-Z]\w*)\.(\w+);")
_LOOPS = "[(for_statement) (enhanced_for_statement) (while_statement) (do_statement)] @found"
_CALLS = "(method_invocation) @found"


def loop_depth(body: str) -> int:
    if not _LOOP_WORD.search(body):
        return 0
    deepest = 0
    open_until: list[int] = []
    for start, end in sorted(loop.byte_range for loop in _captures(_LOOPS, body)):
        open_until = [*(other for other in open_until if other > start), end]
        deepest = max(deepest, len(open_until))
    return deepest


def calls_itself(body: str, class_name: str, method: str, arity: int) -> bool:
    own_receivers = ("this", class_name)
    befores = body.split(f"{method}(")[:-1]
    if all(_RECEIVER.fullmatch(before[-2:]) and not before[:-1].endswith(own_receivers) for before in befores):
        return False  # it only delegates, which shows without a parse
    for call in _captures(_CALLS, body):
        name, receiver, arguments = map(call.child_by_field_name, ("name", "object", "arguments"))
        if text_of(name) == method and text_of(receiver) in ("", *own_receivers):
            given = [node for node in arguments.named_children if not node.is_extra] if arguments else []
            if len(given) == arity:
                return True
    return False


def used_names(text: str) -> set[str]:
    """A variable stands for the type that it is declared with."""
    code = without_comments(text)
    types = {variable: type_name for type_name, variable in _VARIABLE.findall(code)}
    used = set(types.values())
    for backwards_name, backwards_receiver in set(_CALL_BACKWARDS.findall(code[::-1])):
        name, receiver = backwards_name[::-1], backwards_receiver[::-1]
        class_name = types.get(receiver, receiver or name)
        if class_name[0].isupper():
            used |= {class_name, f"{class_name}.{name}"}
    for class_name, name in _STATIC_IMPORT.findall(code):
        used |= {class_name, f"{class_name}.{name}"}
    return used


def _captures(pattern: str, body: str) -> list[Node]:
    return QueryCursor(_query(pattern)).captures(parse_body(body)).get("found", [])


@cache
def _query(pattern: str) -> Query:
    """Compiling takes milliseconds, and most commands need no query."""
    return Query(GRAMMAR, pattern)

"""What a hover offers: only components that very likely do the same job. Silence is the usual answer."""

import re

from waypost_model.arrays import Floats
from waypost_model.components.extraction import Extract
from waypost_model.components.search import search
from waypost_model.components.shelf import Caller, Match, Stock
from waypost_model.components.similar import Resemblance, others, resemblance
from waypost_model.embedding.encoder import Encoder
from waypost_model.java.declarations import Kind
from waypost_model.text.terms import terms

MOST_SUGGESTIONS = 5
LEAST_SCORE = 0.8
WITHIN_OF_BEST = 0.25

_TODO = re.compile(r"(?://+|/\*+|^\s*\*)\s*(?:TODO|FIXME|XXX)\b(?:\([^)]*\))?[\s:-]*(.*?)\s*(?:\*/.*)?$")
_ACCESSOR = re.compile(r"\{\s*(?:return\s+[\w.\"-]+|(?:this\.)?\w+\s*=\s*\w+)\s*;\s*\}")


def for_declaration(stock: Stock, given: Extract, caller: Caller, encoder: Encoder | None) -> list[Match]:
    if not _could_be_a_helper(given):
        return []
    allowed = stock.usable(caller) & others(stock, given.component)
    found = resemblance(stock, given, allowed, encoder)
    scores = _scores(stock, given, found)
    kept = scores >= max(LEAST_SCORE, scores.max(initial=0) - WITHIN_OF_BEST)
    return stock.matches(found.rows[kept], scores[kept], MOST_SUGGESTIONS)


def todo_at(line: str, column: int) -> str | None:
    """The words of the TODO comment that the cursor is on."""
    comment = _TODO.search(line)
    return comment[1] if comment and column >= comment.start() else None


def for_todo(stock: Stock, wish: str, caller: Caller, encoder: Encoder | None) -> list[Match]:
    if not 2 <= len(terms(wish)) <= 20:
        return []
    rows, scores = search(stock, wish, stock.usable(caller), encoder)
    return stock.matches(rows, scores, MOST_SUGGESTIONS)


def _could_be_a_helper(given: Extract) -> bool:
    return given.component.kind is not Kind.CONSTRUCTOR and not _ACCESSOR.fullmatch(given.code)


def _scores(stock: Stock, given: Extract, found: Resemblance) -> Floats:
    return found.scores

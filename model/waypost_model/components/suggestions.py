"""What a hover offers: only components that very likely do the same job. Silence is the usual answer."""

import re

import numpy as np

from waypost_model.components.extraction import Extract
from waypost_model.components.rows import WORDS
from waypost_model.components.same_job import Role, role_of, same_job
from waypost_model.components.search import search
from waypost_model.components.similar import others, resemblance
from waypost_model.components.stock import Caller, Match, Stock
from waypost_model.embedding.encoder import Encoder
from waypost_model.index.scoring import match
from waypost_model.java.declarations import Kind
from waypost_model.text.terms import terms

MOST_SUGGESTIONS = 5
WITHIN_OF_BEST = 0.25
LEAST_PURPOSE_COSINE = 0.33
LEAST_TODO_COSINE = 0.6

_TODO = re.compile(r"(?://+|/\*+|^\s*\*)\s*(?:TODO|FIXME|XXX)\b(?:\([^)]*\))?[\s:-]*(.*?)\s*(?:\*/.*)?$")
# Most TODOs ask, complain or name the code to change; only a few describe a job that may be done already.
_REMARK = re.compile(
    r"\?|://|[a-z][A-Z]|(?i:\b(?:should|could|may|currently|ignored|later)\b"
    r"|^(?:this|it|not|consider|maybe|how|why|fix|handle|support|switch|refactor)\b)"
)


def for_declaration(stock: Stock, given: Extract, caller: Caller, encoder: Encoder | None) -> list[Match]:
    if (role := role_of(given)) is None:
        return []
    allowed = stock.usable(caller) & others(stock, given.component)
    found = resemblance(stock, given, allowed, None if role is Role.MEMBER else encoder)
    is_copy, is_equivalent = same_job(given, role, found)
    if encoder and is_equivalent.any():
        # Any two methods on strings are alike by their parameters, so the names must agree without them too.
        cosines = stock.cosines(encoder.vector_of(given.component.purpose), found.rows)
        is_equivalent &= (cosines >= LEAST_PURPOSE_COSINE) | (stock.meaning_rows[found.rows] < 0)
    kept = is_copy | is_equivalent
    kept &= found.scores >= found.scores.max(initial=0, where=kept) - WITHIN_OF_BEST
    return stock.matches(found.rows[kept], found.scores[kept], MOST_SUGGESTIONS)


def todo_at(line: str, column: int) -> str | None:
    """The words of the TODO comment that the cursor is on."""
    comment = _TODO.search(line)
    return comment[1] if comment and column >= comment.start() else None


def for_todo(stock: Stock, wish: str, caller: Caller, encoder: Encoder | None) -> list[Match]:
    asked = np.unique(terms(wish))
    if not 2 <= len(asked) <= 20 or _REMARK.search(wish):
        return []
    rows, scores = search(stock, wish, stock.usable(caller) & stock.kinds_are(Kind.METHOD), encoder)
    kept = match(stock.index, WORDS, asked).presence(np.ones(len(asked)))[rows] >= max(0.75 * len(asked), 3)
    if encoder:
        cosines = stock.cosines(encoder.vector_of(wish), rows)
        general = stock.is_library[rows] | stock.is_curated[rows] | (stock.index.column("is_static")[rows] > 0)
        kept = np.where(stock.meaning_rows[rows] >= 0, cosines >= LEAST_TODO_COSINE + 0.1 * ~general, kept)
    kept &= scores >= scores.max(initial=0) - WITHIN_OF_BEST
    return stock.matches(rows[kept], scores[kept], MOST_SUGGESTIONS)

"""What a hover offers: only components that very likely do the same job. Silence is the usual answer."""

import re

import numpy as np

from waypost_model.components.component import ParsedComponent
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.duplicates.rules import Coupling, coupling_of, same_job
from waypost_model.components.index.component_index import Caller
from waypost_model.components.index.rows import Components
from waypost_model.components.search.pipeline import search
from waypost_model.components.search.results import Result, Scored, top_results
from waypost_model.components.search.similar import others, similarities
from waypost_model.index.bm25 import match
from waypost_model.languages.declarations import Kind
from waypost_model.text.terms import terms

MOST_SUGGESTIONS = 5
WITHIN_OF_BEST = 0.25
LEAST_PURPOSE_COSINE = 0.33
LEAST_TODO_COSINE = 0.6
TODO_MARGIN_FOR_MEMBERS = 0.1
"""An instance method of the workspace seldom does a general job, so it must be this much closer."""
FEWEST_TODO_TERMS, MOST_TODO_TERMS = 2, 20
LEAST_SHARE_OF_TODO_TERMS, FEWEST_SHARED_TODO_TERMS = 0.75, 3

_TODO = re.compile(r"(?://+|/\*+|^\s*\*)\s*(?:TODO|FIXME|XXX)\b(?:\([^)]*\))?[\s:-]*(.*?)\s*(?:\*/.*)?$")
# Most TODOs ask, complain or name the code to change. Only a few describe a job that may be done already.
_REMARK = re.compile(
    r"\?|://|[a-z][A-Z]|(?i:\b(?:should|could|may|currently|ignored|later)\b"
    r"|^(?:this|it|not|consider|maybe|how|why|fix|handle|support|switch|refactor)\b)"
)


def for_declaration(corpus: ComponentCorpus, given: ParsedComponent, caller: Caller) -> list[Result]:
    if (coupling := coupling_of(given)) is None:
        return []
    allowed = corpus.index.usable(caller.inside(given)) & others(corpus.index, given.component)
    found = similarities(corpus, given, allowed, None if coupling is Coupling.MEMBER else corpus.encoder)
    is_copy, is_equivalent = same_job(given, coupling, found)
    if corpus.encoder and is_equivalent.any():
        # Any two methods on strings are alike by their parameters, so the names must agree without them too.
        cosines = corpus.cosines(corpus.encoder.vector_of(given.component.purpose), found.rows)
        is_equivalent &= (cosines >= LEAST_PURPOSE_COSINE) | ~corpus.has_vector[found.rows]
    kept = is_copy | is_equivalent
    kept &= found.scores >= found.scores.max(initial=0, where=kept) - WITHIN_OF_BEST
    return top_results(corpus, Scored(found.rows[kept], found.scores[kept]), MOST_SUGGESTIONS)


def todo_at(line: str, column: int) -> str | None:
    """Return the words of the TODO comment that the cursor is on."""
    comment = _TODO.search(line)
    return comment[1] if comment and column >= comment.start() else None


def for_todo(corpus: ComponentCorpus, todo: str, caller: Caller) -> list[Result]:
    index, asked = corpus.index, np.unique(terms(todo))
    if not FEWEST_TODO_TERMS <= len(asked) <= MOST_TODO_TERMS or _REMARK.search(todo):
        return []
    rows, scores = search(corpus, todo, index.usable(caller) & index.is_kind(Kind.METHOD))
    shared = match(index.rows, Components.WORDS, asked).presence(np.ones(len(asked)))[rows]
    kept = shared >= max(LEAST_SHARE_OF_TODO_TERMS * len(asked), FEWEST_SHARED_TODO_TERMS)
    if corpus.encoder:
        cosines = corpus.cosines(corpus.encoder.vector_of(todo), rows)
        is_general = index.is_library[rows] | index.is_curated[rows] | (index.column(Components.is_static)[rows] > 0)
        is_close = cosines >= LEAST_TODO_COSINE + TODO_MARGIN_FOR_MEMBERS * ~is_general
        kept = np.where(corpus.has_vector[rows], is_close, kept)
    kept &= scores >= scores.max(initial=0) - WITHIN_OF_BEST
    return top_results(corpus, Scored(rows[kept], scores[kept]), MOST_SUGGESTIONS)

"""What the hover offers for a TODO comment that describes a job."""

import re

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask
from waypost_model.components.corpus import ComponentCorpus
from waypost_model.components.duplicates.decision import shipped_trees
from waypost_model.components.duplicates.features import Features
from waypost_model.components.duplicates.wording import coverage
from waypost_model.components.index.component_index import Caller, ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.public_usage import shipped_public_usage
from waypost_model.components.search.callers import public_votes
from waypost_model.components.search.pipeline import search
from waypost_model.components.search.priors import public_uses
from waypost_model.components.search.query import parse_query
from waypost_model.components.search.results import Result, Scored, leaders_of, top_results
from waypost_model.components.search.weights import WEIGHTS
from waypost_model.embedding.lines import unit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.languages.declarations import Kind
from waypost_model.text.terms import split_identifier, terms

CANDIDATES = 15
LEAST_PROBABILITY, LEAST_LEAD = 0.25, 0.1
"""Where the search has no clear winner, even a likely candidate is wrong as often as not. So there is one at most."""
FEWEST_TERMS, MOST_TERMS = 2, 20

_TODO = re.compile(
    r"(?://+|/\*+|^\s*\*)\s*@?(?:TODO|FIXME|XXX)\b(?:\([^)]*\))?[\s:-]*(.*?)\s*(?:\*/.*)?$", re.IGNORECASE
)
# Most TODOs ask, complain or say when. Only a few describe a job that may be done already.
_REMARK = re.compile(
    r"(?i)\?|://|\b(?:should|could|would|may|currently|ignored|later|once|until|"
    r"this (?:is|method|class|code)|we|generated)\b"
    r"|^(?:this|it|not|consider|maybe|how|why|fix|handle|support|switch|refactor|implement|document|test|review)\b"
)


def todo_at(line: str, column: int) -> str | None:
    """Return the words of the TODO comment that the cursor is on."""
    comment = _TODO.search(line)
    return comment[1] if comment and column >= comment.start() else None


def could_be_job(todo: str) -> bool:
    return FEWEST_TERMS <= len(terms(todo)) <= MOST_TERMS and not _REMARK.search(todo)


def for_todo(corpus: ComponentCorpus, todo: str, caller: Caller) -> list[Result]:
    if not could_be_job(todo):
        return []
    allowed = corpus.index.usable(caller)
    rows, features = todo_candidates(corpus.index, todo, allowed)
    if not len(rows):
        return []
    scores = shipped_trees("todos").probabilities(features)
    kept = (scores >= LEAST_PROBABILITY) & (features["lead"] >= LEAST_LEAD)
    return top_results(corpus, Scored(rows[kept], scores[kept]), allowed, 1)


def todo_candidates(index: ComponentIndex, todo: str, allowed: Mask) -> tuple[Ints, Features]:
    """The sentence encoder takes no part, so the decision is the same with it and without."""
    query, allowed = parse_query(todo, None), allowed & ~index.is_kind(Kind.TYPE)
    found = search(index, query, allowed, np.zeros(len(allowed), np.float32), WEIGHTS)
    places = leaders_of(index, found.rows, found.scores, CANDIDATES)
    rows, (scores, cosines, votes) = found.rows[places], np.array([found.scores, found.cosines, found.votes])[:, places]
    if not len(rows):
        return rows, {}
    components = [index.component(row) for row in rows.tolist()]
    covered, least_covered = coverage([todo], [f"{c.description} {c.returns} {c.signature}" for c in components])
    covers_name, least_covering = coverage([each.simple_name for each in components], [todo])
    classes = index.column(Components.class_group)[rows]
    uses, class_uses = np.log1p(public_uses(index, rows))
    return rows, {
        "score": scores,
        "lead": scores - np.where(np.arange(len(rows)), scores[0], scores[1:2].sum()),
        "cosine": cosines,
        "behind_nearest": cosines - cosines.max(),
        "votes": votes,
        "share_of_votes": votes / max(votes.max(), 1e-6),
        "rare_votes": public_votes(index, _towards_rarest_word(todo, query.vector))[rows],
        "class_votes": (classes[:, None] == classes) @ votes,
        "covered": covered,
        "least_covered": least_covered,
        "covers_name": covers_name,
        "least_covering": least_covering,
        "covers_class": coverage([each.class_name for each in components], [todo])[0],
        "public_uses": uses,
        "public_class_uses": class_uses,
        "is_static": index.column(Components.is_static)[rows].astype(float),
        "is_constructor": (index.column(Components.kind)[rows] == Kind.CONSTRUCTOR).astype(float),
        "terms": len(query.terms),
    }


def _towards_rarest_word(todo: str, vector: Floats) -> Floats:
    """In "compute the SHA-256 hash" one word decides, and the others would lead to `hashCode`."""
    rarest = max(split_identifier(todo), key=lambda word: shipped_public_usage().idf(terms(word)).sum())
    return unit(vector + shipped_static_vectors().of_texts([rarest])[0] / 2)

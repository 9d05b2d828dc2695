"""All that the indexes say about one query."""

from dataclasses import dataclass, replace

import numpy as np

from waypost_model.arrays import Floats
from waypost_model.index.files import Files
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.terms import Query
from waypost_model.localize.retrieve.commit_matches import CommitMatches, match_commits
from waypost_model.localize.retrieve.frames import WorkspaceFrame, match_frames
from waypost_model.localize.retrieve.message_matches import BundledMessage, match_messages
from waypost_model.localize.retrieve.name_matches import NameMatches, match_links, match_names
from waypost_model.localize.retrieve.statement_matches import PrintedMessage, match_statements
from waypost_model.localize.retrieve.term_matches import TermMatches, match_terms

MOST_POSTINGS = 600_000


@dataclass(frozen=True)
class QueryContext:
    corpus: Corpus
    query: Query
    terms: TermMatches
    commits: CommitMatches
    names: NameMatches
    frames: list[WorkspaceFrame]
    links: dict[int, int | None]
    """The files that the report points at, each with its line if one is given."""
    messages: list[BundledMessage]
    printed: list[PrintedMessage]

    def zeros(self) -> Floats:
        """Return a zero for each row of the file index."""
        return np.zeros(self.corpus.files.size)


def retrieve(corpus: Corpus, query: Query) -> QueryContext:
    query = _within_budget(query, corpus)
    commits = match_commits(corpus, query)
    return QueryContext(
        corpus,
        query,
        match_terms(corpus.files, query.terms, commits),
        commits,
        match_names(corpus.files, query.mentions),
        match_frames(corpus, query.report),
        match_links(corpus, query.report.links),
        match_messages(corpus, query.pairs),
        match_statements(corpus.files, query.report),
    )


def _within_budget(query: Query, corpus: Corpus) -> Query:
    """In a very large workspace, the commonest terms of a long report take most of the time and say least."""
    frequencies = corpus.files.frequencies(Files.BODY(query.terms.keys))
    order = np.argsort(frequencies / query.terms.whole, kind="stable")
    spent = frequencies[order].cumsum() - frequencies[order]
    return replace(query, terms=query.terms.only(np.sort(order[spent < MOST_POSTINGS])))

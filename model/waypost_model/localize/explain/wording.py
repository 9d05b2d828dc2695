"""Reasons that quote the report: the messages, options, phrases and words that a file shares with it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from waypost_model.arrays import Ints, find
from waypost_model.index.files import Files
from waypost_model.index.index import Hits
from waypost_model.index.messages import Messages
from waypost_model.languages.file_kinds import FileKind
from waypost_model.languages.paths import file_stem
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.text import terms as t

MOST_WORDS = 5
LONGEST_QUOTE = 70
TEXT_SEARCHED = 5000
"""In characters, from the report's start."""

_LEAST_BUNDLE_SIMILARITY = 15
_LEAST_PRINTED_STRENGTH = 0.1
_FEWEST_PAIRS_OF_PHRASE = 2
_MOST_FILES_WITH_OPTION = 5
_WORD = re.compile(r"\S+")
_NO_EVIDENCE = re.compile(
    r"(?i)\b(?:\w+n't|thanks?|thx|please|hello|hi|regards|cheers|sorry|anyone|someone|seems?|maybe|really|just|think"
    r"|something|anything|actually|however|gives?|got)\b|'\w\w?\b"
)


class SharedWording:
    def __init__(self, context: QueryContext) -> None:
        self._context, self._files = context, context.corpus.files
        self._text = f"{context.query.report.summary}\n{context.query.report.description[:TEXT_SEARCHED]}"

    def quotes(self, row: int) -> list[str]:
        """Give the most telling one, if there is any."""
        return list(islice(self._quotes(row), 1))

    def words(self, row: int) -> list[str]:
        hits, strengths = self._context.terms.body.hits, self._context.terms.strengths
        (here,) = (hits.row == row).nonzero()
        keys = hits.key[here]
        order = np.argsort(-strengths[keys] * np.log1p(hits.times[here]), kind="stable")
        words = [self._spellings[key] for key in keys[order].tolist() if key in self._spellings][:MOST_WORDS]
        return [f"shares words with the report: {', '.join(words)}"] if words else []

    def _quotes(self, row: int) -> Iterator[str]:
        context, messages = self._context, self._context.corpus.messages
        is_code = self._files.column(Files.kind)[row] == FileKind.CODE
        for message in context.messages[:2]:
            if row in message.files and message.similarity > _LEAST_BUNDLE_SIMILARITY:
                text, bundle = messages.text(Messages.text, message.row), file_stem(messages.owner(message.row))
                yield f"uses a message like the report's: {_quoted(text)} ({bundle})"
        for printed in context.printed:
            if printed.file == row and printed.strength >= _LEAST_PRINTED_STRENGTH:
                yield f"holds a string like the {'exception' if printed.is_thrown else 'log'}'s {_quoted(printed.text)}"
        options = self._options
        for key in options.key[options.row == row].tolist():
            if np.count_nonzero(options.key == key) <= _MOST_FILES_WITH_OPTION:
                yield f"holds {context.query.options[key]}, which the report names"
        if " " in (phrase := self._phrase(row)):
            yield f"holds {'a string' if is_code else 'a line'} with the report's words {_quoted(phrase)}"

    def _phrase(self, row: int) -> str:
        """Find the longest run of the report's words whose neighbouring pairs all stand in the file's strings."""
        spans, hits = self._pairs
        held = np.sort(hits.key[hits.row == row])
        run = max(np.split(held, np.flatnonzero(np.diff(held) > 1) + 1), key=len)
        return self._text[spans[run[0], 0] : spans[run[-1] + 1, 1]] if len(run) >= _FEWEST_PAIRS_OF_PHRASE else ""

    @cached_property
    def _pairs(self) -> tuple[Ints, Hits]:
        """Where the word of each of the report's terms stands, and which files' strings hold each pair of terms."""
        words = list(_WORD.finditer(self._text))
        terms = t.terms_by_line("\n".join(word[0] for word in words))
        spans = np.array([word.span() for word in words], np.int64).reshape(-1, 2)[terms.owners]
        return spans, self._files.hits(Files.QUOTED(t.pairs(terms.values)))

    @cached_property
    def _options(self) -> Hits:
        return self._files.hits(Files.EXACT(t.keys(self._context.query.options)))

    @cached_property
    def _spellings(self) -> dict[int, str]:
        """For each of the query's terms that a person would take for evidence, a word of the report that gave it."""
        parts = dict.fromkeys(t.split_identifier(_NO_EVIDENCE.sub(" ", self._text)))
        words = [part for part in reversed(parts) if len(part) > 1 and not part.isdigit()]
        terms = t.terms_by_line("\n".join(words))
        places = find(self._context.query.terms.keys, terms.values)
        return {place: words[word] for place, word in zip(places.tolist(), terms.owners.tolist(), strict=True)}


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text[:LONGEST_QUOTE]}{"..." * (len(text) > LONGEST_QUOTE)}"'

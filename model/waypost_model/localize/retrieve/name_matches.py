"""The files that declare a type or a member which the report names, and the files that it links to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from waypost_model.arrays import Floats, Keys
from waypost_model.index.bm25 import Matches, match
from waypost_model.index.files import Files
from waypost_model.index.index import Index
from waypost_model.languages.paths import file_stem
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.query.mentions import MOST_NAMES, Mention
from waypost_model.report.report import SourceLink
from waypost_model.text import terms as t

_POSITION_OF_HALF_WEIGHT = 30
_MOST_NAMESAKES = 200


@dataclass(frozen=True)
class NameMatches:
    """The arrays have a value for each of the query's mentions."""

    keys: Keys
    weights: Floats
    types: Matches
    members: Matches


def match_names(files: Index, mentions: Sequence[Mention]) -> NameMatches:
    keys = t.keys(mention.word for mention in mentions)
    weights = [mention.weight / (1 + place / _POSITION_OF_HALF_WEIGHT) for place, mention in enumerate(mentions)]
    return NameMatches(keys, np.array(weights), match(files, Files.TYPE, keys), match(files, Files.MEMBER, keys))


def match_links(corpus: Corpus, links: Sequence[SourceLink]) -> dict[int, int | None]:
    """A link points at those files of its name whose paths end most like its own."""
    linked: dict[int, int | None] = {}
    for link in links[:MOST_NAMES]:
        _, rows = corpus.by(Files.name).members(t.keys([file_stem(link.path)]))
        shared = {row: _shared_steps(link.path, corpus.files.owner(row)) for row in rows[:_MOST_NAMESAKES].tolist()}
        needed = max([*shared.values(), min(link.path.count("/") + 1, 2)])
        linked |= {row: link.line for row, steps in shared.items() if steps == needed}
    return linked


def _shared_steps(one: str, other: str) -> int:
    steps = list(zip(reversed(one.split("/")), reversed(other.split("/")), strict=False))
    return next((place for place, (a, b) in enumerate(steps) if a != b), len(steps))

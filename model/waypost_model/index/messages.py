"""The index of message bundles: one row for each message, so that a quoted message leads to its key."""

from functools import partial

import numpy as np

from waypost_model.arrays import as_array
from waypost_model.index.schema import Field, NumberColumn, Schema, TextColumn
from waypost_model.index.segment import Row, Segment
from waypost_model.index.source_rows import SourceIndexSpec
from waypost_model.languages.bundles import is_message_bundle, messages_in
from waypost_model.text import terms as t

_MOST_TERMS = 99


class Messages(Schema):
    QUOTED = Field()
    """The distinct pairs of neighbouring terms."""

    key = NumberColumn()
    """The key of the name by which code asks for the message."""
    length = NumberColumn()
    text = TextColumn()


def message_rows(path: str, text: str) -> list[Row]:
    rows = []
    for key, message in messages_in(text):
        terms = t.terms(message)
        if 1 < len(terms) <= _MOST_TERMS:
            pairs = np.unique(t.pairs(terms))
            numbers = {Messages.key: t.key(key), Messages.length: len(pairs)}
            rows.append(Row(path, Messages.QUOTED(pairs), numbers, {Messages.text: as_array(message.encode())}))
    return rows


MESSAGES = SourceIndexSpec("messages", Messages, is_message_bundle, message_rows, partial(Segment.of, Messages))

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from waypost_model.index.index import Index
from waypost_model.index.postings import MOST_COUNT
from waypost_model.index.schema import ListColumn, Schema
from waypost_model.index.segment import Row, segment_of

KEYS = [0, 1, 7, 2**31, 2**32 - 1]
CONTENT = st.none() | st.lists(st.sampled_from(KEYS), max_size=6) | st.just([7] * 300)


class Lists(Schema):
    keys = ListColumn(np.uint32)


@given(st.lists(st.dictionaries(st.sampled_from("abcdefgh"), CONTENT), max_size=8))
def test_after_any_updates_an_index_holds_what_a_dictionary_would(updates):
    index, expected, asked = Index(), {}, np.array([*KEYS, 8], np.uint32)
    for update in updates:
        arrays = {owner: np.array(keys, np.uint32) for owner, keys in update.items() if keys is not None}
        index = index.updated(
            list(update), segment_of(Lists, (Row(o, keys, {}, {Lists.keys: keys}) for o, keys in arrays.items()))
        )
        expected = {owner: keys for owner, keys in (expected | update).items() if keys is not None}

        found = {(index.owner(row), asked[key]): times for key, row, times in zip(*index.hits(asked), strict=True)}
        counted = Counter((owner, key) for owner, keys in expected.items() for key in keys)
        assert found == {place: min(times, MOST_COUNT) for place, times in counted.items()}
        assert index.frequencies(asked).tolist() == [sum(key in keys for keys in expected.values()) for key in asked]
        rows = np.flatnonzero(index.live)[::-1]
        lists = index.lists(Lists.keys, rows)
        assert {index.owner(row): lists[place].tolist() for place, row in enumerate(rows)} == expected

"""Each array operation against the plain loop that it stands for."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from waypost_model import arrays, pairs
from waypost_model.arrays import Ragged

SMALL = st.integers(0, 5)
KEY = st.sampled_from([1, 2, 1 + 2**16, 2 + 2**16, 2**31, 2**32 - 1])  # some share their low bits
LISTS = st.lists(st.lists(SMALL, max_size=4), min_size=1, max_size=5)
PAIRS = st.lists(st.tuples(SMALL, KEY), max_size=12)
GROUPED = st.lists(st.tuples(SMALL, st.integers(-2, 4)), max_size=12)


def ints(values, dtype=np.int64):
    return np.array(values, dtype)


def columns(rows, count=2):
    return ints(rows).reshape(-1, count).T


def as_lists(ragged):
    return [ragged[number].tolist() for number in range(len(ragged.sizes))]


@given(LISTS, st.data())
def test_ragged_lists(lists, data):
    ragged = Ragged.of([ints(each) for each in lists])
    keep = data.draw(st.lists(st.booleans(), min_size=len(lists), max_size=len(lists)))
    taken = data.draw(st.lists(st.integers(0, len(lists) - 1)))
    assert ragged.owners.tolist() == [number for number, each in enumerate(lists) for _ in each]
    assert as_lists(ragged.where(np.array(keep))) == [each for each, kept in zip(lists, keep, strict=True) if kept]
    assert as_lists(ragged.take(ints(taken))) == [lists[number] for number in taken]
    assert as_lists(ragged.truncated(2)) == [each[:2] for each in lists]
    assert as_lists(Ragged.joined([ragged, ragged])) == lists + lists


@given(st.lists(st.tuples(SMALL, SMALL).map(sorted)))
def test_ranges_and_maxima_within_them(spans):
    values, (starts, ends) = np.array([3.0, 1, 4, 1, 5, 2]), columns(spans)
    expected = [(place, number) for place, span in enumerate(spans) for number in range(*span)]
    assert list(zip(*arrays.ranges(starts, ends), strict=True)) == expected
    assert arrays.max_within(values, starts, ends).tolist() == [max(values[start : end + 1]) for start, end in spans]


@given(st.sets(KEY).map(sorted), st.lists(KEY))
def test_finding_values(keys, values):
    expected = [keys.index(value) if value in keys else -1 for value in values]
    keys, values = ints(keys, np.uint32), ints(values, np.uint32)
    assert arrays.find(keys, values).tolist() == expected
    found = list(zip(*arrays.find_all(keys, values), strict=True))
    assert found == [(place, key) for place, key in enumerate(expected) if key >= 0]


@given(GROUPED)
def test_sums_and_maxima_by_group(rows):
    groups, values = columns(rows)
    members = [[value for group, value in rows if group == number] for number in range(6)]
    assert arrays.sum_by(groups, values, 6).tolist() == list(map(sum, members))
    assert arrays.max_by(groups, values, 6).tolist() == [max([0, *each]) for each in members]
    sums = dict(zip(*arrays.sums_of_equal(groups, values), strict=True))
    assert sums == {number: sum(each) for number, each in enumerate(members) if each}


@given(GROUPED)
def test_the_best_of_each_group(rows):
    ordered = sorted(range(len(rows)), key=lambda place: -rows[place][1])
    expected = [[place for place in ordered if rows[place][0] == group][:2] for group in range(6)]
    assert as_lists(arrays.best_of_each(*columns(rows), 2, 6)) == expected


@given(st.lists(st.integers(-1, 6), max_size=60), st.integers(1, 8))
def test_the_best_positive_scores(scores, count):
    expected = sorted((p for p, score in enumerate(scores) if score > 0), key=lambda p: (-scores[p], -p))[:count]
    assert arrays.best(ints(scores), count, -np.arange(len(scores))).tolist() == expected


@given(st.lists(st.tuples(st.integers(-1, 2), st.integers(-1, 1), SMALL)))
def test_a_table_of_sums(cells):
    expected = [[sum(v for r, c, v in cells if (r, c) == (row, column)) for column in range(2)] for row in range(3)]
    assert arrays.table_of(*columns(cells, 3), (3, 2)).tolist() == expected


@given(PAIRS, PAIRS)
def test_pairs(some, others):
    firsts, seconds = columns(some)
    counted = list(zip(*pairs.count_pairs(firsts, seconds.astype(np.uint32)), strict=True))
    assert counted == sorted((*pair, count) for pair, count in Counter(some).items())
    *distinct, positions = pairs.number_pairs(firsts, seconds)
    assert [(distinct[0][place], distinct[1][place]) for place in positions] == some
    assert pairs.occurrences_among(firsts, seconds, *columns(others)).tolist() == list(map(others.count, some))
    assert pairs.stable_order(firsts).tolist() == sorted(range(len(some)), key=lambda place: some[place][0])

"""A report as weighted terms."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from waypost_model.arrays import Floats, Ints, Keys, find
from waypost_model.localize.query.mentions import Mention, mentions_in, options_in
from waypost_model.report.report import Report, Trace
from waypost_model.text import terms as t

MOST_TERMS = 300
MOST_PAIRS = 1500
FRAMES_AS_WORDS = 3
SUMMARY_BOOST = 2

_LEADING_TAGS = re.compile(r"\s*(?:\[[^\]]{1,40}\]\s*)+")


@dataclass(frozen=True)
class WeightedTerms:
    """Distinct terms in sorted order, each with its saturated frequency in the two parts of a report."""

    keys: Keys
    summary: Floats
    description: Floats

    @classmethod
    def of(cls, summary: Keys, description: Keys, most: int) -> Self:
        """Of a long report, the terms that come first are kept."""
        keys, first = np.unique(np.concatenate([summary, description]), return_index=True)
        keys = np.sort(keys[np.argsort(first)[:most]])
        return cls(keys, _weights(keys, summary), _weights(keys, description))

    def only(self, places: Ints) -> "WeightedTerms":
        return WeightedTerms(self.keys[places], self.summary[places], self.description[places])

    @property
    def whole(self) -> Floats:
        return SUMMARY_BOOST * self.summary + self.description


@dataclass(frozen=True)
class Query:
    report: Report
    terms: WeightedTerms
    pairs: WeightedTerms
    """Each key stands for two neighbouring terms."""
    tags: Keys
    """The terms of `[Component]` labels before the summary."""
    mentions: list[Mention]
    options: list[str]


def build_query(report: Report) -> Query:
    # All frames together would outweigh the prose, and where they stand is a signal of its own.
    tops = [frame for trace in _telling_traces(report) for frame in trace.frames[:FRAMES_AS_WORDS]]
    calls = " ".join(dict.fromkeys(f"{frame.file_stem} {frame.method}" for frame in tops))
    description = f"{report.description} {calls}"
    summary_terms, description_terms = t.terms(report.summary), t.terms(description)
    labels = _LEADING_TAGS.match(report.summary)
    return Query(
        report,
        WeightedTerms.of(
            t.joined([summary_terms, t.compounds(report.summary)]),
            _interleaved_compounds(description, description_terms),
            MOST_TERMS,
        ),
        WeightedTerms.of(t.pairs(summary_terms), t.pairs(description_terms), MOST_PAIRS),
        np.unique(t.terms(labels[0] if labels else "")),
        mentions_in(report),
        options_in(report),
    )


def _telling_traces(report: Report) -> list[Trace]:
    """Idle threads and exceptions that were only noted are left out where there is a worse failure."""
    return [trace for each in report.failures if each.weight > report.failures[0].weight / 3 for trace in each.traces]


def _interleaved_compounds(text: str, terms: Keys) -> Keys:
    """Put each compound about where it stood among the terms, so that a cut keeps the start of the text."""
    compounds = t.compounds(text)
    places = np.concatenate([np.linspace(0, 1, len(terms)), np.linspace(0, 1, len(compounds))])
    return np.concatenate([terms, compounds])[np.argsort(places, kind="stable")]


def _weights(keys: Keys, sequence: Keys) -> Floats:
    """A term that occurs once weighs 1, and repeating it approaches 3."""
    places = find(keys, sequence)
    times = np.bincount(places[places >= 0], minlength=len(keys))
    weights: Floats = times * 3 / (times + 2)
    return weights

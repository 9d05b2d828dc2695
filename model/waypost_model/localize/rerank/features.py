"""What a ranker reads about some candidates."""

from dataclasses import dataclass, field

from waypost_model.localize.signals import Signals


@dataclass(frozen=True)
class Features:
    """Candidates are in the order of a rough guess, best first."""

    signals: Signals = field(default_factory=dict)
    """Each has a value for each candidate."""
    word_facts: Signals = field(default_factory=dict)
    """Each has a value for each of the report's key words."""
    word_signals: Signals = field(default_factory=dict)
    """Each is a table of candidates by key words, with values from 0 to 1."""

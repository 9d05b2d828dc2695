"""The probability that the fault is on each line of a suspect. The brief and the suspect commits both start here."""

import re
from collections.abc import Sequence

from waypost_model.localize.pipeline import Suspect

_NOT_CODE = re.compile(r"\s*(?:$|//|/\*|\*[\s/]|\*$)")
_NEAR_WEIGHT, _NEAR_DECAY = 3.0, 0.75
"""A line weighs 1, and up to this much more beside a suspicious one. The extra shrinks with each line of distance."""
_LONGEST_SPAN = 400


def line_chances(suspect: Suspect, lines: Sequence[str]) -> dict[int, float]:
    """Blank lines and comments have none."""
    chances: dict[int, float] = {}
    for place in suspect.locations:
        anchors = place.suspicious_lines or [place.line]
        first, last = max(place.line, anchors[0] - _LONGEST_SPAN), min(place.last_line, anchors[-1] + _LONGEST_SPAN)
        weights = {
            number: 1 + _NEAR_WEIGHT * _NEAR_DECAY ** min(abs(number - anchor) for anchor in anchors)
            for number, text in enumerate(lines[first : last + 1], first)
            if not _NOT_CODE.match(text)
        }
        scale = suspect.probability * place.share / max(sum(weights.values()), 1)
        chances |= {number: max(scale * weight, chances.get(number, 0)) for number, weight in weights.items()}
    return chances

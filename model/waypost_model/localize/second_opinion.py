"""What a language model is asked about a brief, and what is taken from its reply: an order of real suspects."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from waypost_model.errors import WaypostError

MOST_CHOSEN, LONGEST_REASON, LONGEST_REPLY = 5, 400, 100_000

QUESTION = f"""
## Your task

Which of the numbered suspects must be changed to fix this bug? Reply with JSON alone, in this form:
{{"reason": "one sentence on why the first is at fault", "order": [up to {MOST_CHOSEN} suspects' numbers, best first]}}
"""

_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_MOST_ATTEMPTS = 50


class Opinion(NamedTuple):
    places: list[int]
    """Positions among the suspects, from 0."""
    reason: str


def reply_schema(count: int) -> dict[str, object]:
    """A server that knows JSON Schema holds even a small model to this."""
    order = {
        "type": "array",
        "items": {"type": "integer", "enum": list(range(1, count + 1))},
        "minItems": 1,
        "maxItems": MOST_CHOSEN,
    }
    properties = {"reason": {"type": "string", "maxLength": LONGEST_REASON}, "order": order}
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def read_opinion(reply: str, paths: Sequence[str]) -> Opinion:
    """A suspect may be named by its number or its path. Whatever else the model names is dropped."""
    known = {name: place for place, path in enumerate(paths) for name in (path, str(place + 1))}
    text = _THINKING.sub("", reply[-LONGEST_REPLY:])
    for start in [found.start() for found in re.finditer("{", text)][:_MOST_ATTEMPTS]:
        with suppress(ValueError, RecursionError):
            answer = json.JSONDecoder().raw_decode(text, start)[0]
            named = answer.get("order") if isinstance(answer.get("order"), list) else []
            if places := list(dict.fromkeys(known[str(each)] for each in named if str(each) in known)):
                reason = "".join(filter(str.isprintable, " ".join(str(answer.get("reason") or "").split())))
                return Opinion(places[:MOST_CHOSEN], reason[:LONGEST_REASON])
    raise WaypostError("its reply named none of the suspects")

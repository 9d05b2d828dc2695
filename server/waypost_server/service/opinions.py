"""The requests for a second opinion. The user's own model can reorder the brief's suspects, and do nothing else."""

import msgspec

from waypost_model.errors import WaypostError
from waypost_model.localize.second_opinion import read_opinion, reply_schema
from waypost_server.service.briefs import BriefParams, BriefSuspect, brief
from waypost_server.service.session import Session
from waypost_server.workspace.chat_endpoint import users_endpoint


class Chosen(msgspec.Struct):
    path: str
    uri: str
    rank: int
    """Waypost's own, from 1."""


class SecondOpinion(msgspec.Struct):
    model: str
    files: list[Chosen]
    reason: str


class Opined(msgspec.Struct, rename="camel"):
    second_opinion: SecondOpinion | None
    notes: list[str]


class ModelReply(msgspec.Struct):
    """An editor that has asked a model of its own sends this."""

    model: str
    reply: str
    suspects: list[BriefSuspect]


def second_opinion(session: Session, params: BriefParams) -> Opined:
    endpoint, briefed = users_endpoint(), brief(session, params)
    if not briefed.suspects:
        return Opined(None, ["There are no suspects to ask a second opinion on, so nothing was sent."])
    sent = f"The brief, with the report and excerpts of code, was sent to {endpoint}."
    try:
        reply = endpoint.ask(briefed.brief + briefed.question, reply_schema(len(briefed.suspects)))
    except WaypostError as error:
        return _without(str(endpoint), error)
    opined = read_reply(session, ModelReply(str(endpoint), reply, briefed.suspects))
    return Opined(opined.second_opinion, [sent, *opined.notes])


def read_reply(session: Session, params: ModelReply) -> Opined:
    try:
        places, reason = read_opinion(params.reply, [each.path for each in params.suspects])
    except WaypostError as error:
        return _without(params.model, error)
    files = [Chosen(params.suspects[place].path, params.suspects[place].uri, place + 1) for place in places]
    return Opined(SecondOpinion(params.model, files, reason), [])


def _without(model: str, error: WaypostError) -> Opined:
    return Opined(None, [f"There is no second opinion from {model}: {error}. Waypost's own order stands."])

"""Classes, members, files and option names that the report spells out."""

import numpy as np

from waypost_model.arrays import Floats, max_by
from waypost_model.index.bm25 import match
from waypost_model.index.files import Files
from waypost_model.index.segment import identities
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.signals import Signals
from waypost_model.text import terms as t


def signals(context: QueryContext) -> Signals:
    files, mentions, weights = context.corpus.files, context.query.mentions, context.names.weights
    types, members = context.names.types, context.names.members
    in_summary = np.array([mention.in_summary for mention in mentions], float)
    order = np.cumsum(types.frequencies > 0)
    namesakes = np.maximum(types.frequencies, 1) ** 0.5
    qualified = identities([mention.qualifier for mention in mentions])[types.hits.key]
    exact = match(files, Files.EXACT, context.names.keys)
    as_code = np.array([mention.looks_like_code for mention in mentions], float)
    report = context.query.report
    in_prose = t.Tokens(f"{report.summary}\n{report.prose}").of(t.Token.IDENTIFIER)
    linked = context.zeros()
    linked[list(context.links)] = 1
    return {
        "type_named": types.presence(weights / namesakes),
        "type_named_in_summary": types.presence(in_summary * (1 + as_code) / 2),
        "type_named_in_prose": types.presence(weights / namesakes * np.isin(context.names.keys, in_prose)),
        "type_named_first": max_by(types.hits.row, 1 / order[types.hits.key], files.size),
        "type_named_with_package": types.total(qualified == files.column(Files.package)[types.hits.row]),
        "member_named": members.presence(weights / np.maximum(members.frequencies, 1) ** 0.7),
        "member_named_in_summary": members.presence(in_summary * members.idf),
        "member_named_with_type": _member_with_type(context),
        "names_used": exact.bm25(weights * as_code),
        "rare_name_used": exact.presence(weights * as_code / np.maximum(exact.frequencies, 1)),
        "option_named": _option_named(context),
        "linked": linked,
    }


def _member_with_type(context: QueryContext) -> Floats:
    """`Parser.next`, where the file Parser.java does declare `next`."""
    members = context.names.members
    owners = t.keys(mention.qualifier.rpartition(".")[2] for mention in context.query.mentions)
    is_owner = context.corpus.files.column(Files.name)[members.hits.row] == owners[members.hits.key]
    return members.total(is_owner * context.names.weights[members.hits.key])


def _option_named(context: QueryContext) -> Floats:
    """`server.max-threads` in the report, and as a string literal in the file."""
    found = match(context.corpus.files, Files.EXACT, t.keys(context.query.options))
    return found.presence(1 / np.maximum(found.frequencies, 1))

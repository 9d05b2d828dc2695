"""Why a file is suspected, in plain words. Each reason is a fact that the user can check."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from waypost_model.arrays import Floats, Ints, find
from waypost_model.history.commits import Commits
from waypost_model.index.messages import Messages
from waypost_model.languages.paths import file_stem
from waypost_model.localize.explain.similar_fixes import SIMILAR_ENOUGH, past_fix
from waypost_model.localize.signals.candidates import Candidates
from waypost_model.text import terms as t

MOST_REASONS = 4
LEAST_CHANCE_BY_RELATION = 0.02
_RELATIONS = {
    "extends_lead": "declares a subtype of another suspect",
    "extended_by_lead": "extended or implemented by another suspect",
    "changed_with_lead": "has been changed together with another suspect",
    "used_by_named": "used by a class that the report names",
    "used_by_lead": "used by another suspect",
}


def explain(candidates: Candidates, order: Ints, probabilities: Floats, limit: int) -> dict[int, list[str]]:
    """Give the reasons for the first `limit` candidates that have any, by their positions among the candidates."""
    explainer, reasons = _Explainer(candidates), dict[int, list[str]]()
    for place in order.tolist():
        if len(reasons) < limit and (found := explainer.reasons(place, probabilities[place])):
            reasons[place] = found
    return reasons


class _Explainer:
    def __init__(self, candidates: Candidates) -> None:
        self._rows, self._context, self._signals = candidates.rows, candidates.context, candidates.features.signals

    def reasons(self, place: int, chance: float) -> list[str]:
        """For the candidate at `place`, strongest first; none if nothing ties it to the report."""
        row = int(self._rows[place])
        ties = [*self._pointers(row), *self._quotes(row, place), *self._similar_fix(row), *self._words(row)]
        if ties or chance >= LEAST_CHANCE_BY_RELATION:
            ties += list(self._relations(place))[:1]
        return [*ties, *self._activity(row)][:MOST_REASONS] if ties else []

    def _pointers(self, row: int) -> Iterator[str]:
        context = self._context
        if calls := [call for call in context.frames if call.file == row]:
            call = min(calls, key=lambda call: (call.depth, not call.in_root_cause))
            trace = "root cause's stack trace" if call.in_root_cause and call.trace else "stack trace"
            where = call.frame.method + (f", line {call.frame.line}" if call.frame.line else "")
            yield f"{f'frame {call.depth + 1}' if call.depth else 'top frame'} of the {trace} ({where})"
        if row in context.links:
            yield "the report points at this file"
        types, members = context.names.types.hits, context.names.members.hits
        if named := [context.query.mentions[key] for key in types.key[types.row == row]]:
            yield f"the {'summary' if named[0].in_summary else 'report'} names {named[0].word}"
        declared = [context.query.mentions[key] for key in members.key[members.row == row]]
        if names := [mention.word for mention in declared if mention.looks_like_code][:2]:
            yield f"declares {' and '.join(names)}, which the report names"

    def _quotes(self, row: int, place: int) -> Iterator[str]:
        messages = self._context.corpus.messages
        for message in self._context.messages[:2]:
            if row in message.files and message.similarity > 15:
                text = " ".join(messages.text(Messages.text, message.row).split())[:70]
                yield f'uses a message like the report\'s: "{text}" ({file_stem(messages.owner(message.row))})'
                return
        if self._signals["option_named"][place] >= 0.3:
            yield "holds an option or key that the report names"
        elif self._signals["literal"][place] >= 2:
            yield "holds a string that shares a phrase with the report"

    def _similar_fix(self, row: int) -> Iterator[str]:
        corpus = self._context.corpus
        commits = corpus.history.commits_by_file[row][::-1]
        strength = self._context.commits.weighted_similarity[commits]
        if strength.max(initial=0) >= SIMILAR_ENOUGH:
            commit = int(commits[strength.argmax()])
            fix, noun = (
                past_fix(corpus, commit),
                "fix" if corpus.commits.column(Commits.is_fix)[commit] else "commit",
            )
            yield f"changed by a similar {noun}: {fix.commit[:7]} {fix.subject[:80]}"

    def _words(self, row: int) -> Iterator[str]:
        hits = self._context.terms.body.hits
        (here,) = (hits.row == row).nonzero()
        keys = hits.key[here]
        order = np.argsort(-self._context.terms.strengths[keys] * np.log1p(hits.times[here]), kind="stable")
        if words := [self._spellings[key] for key in keys[order].tolist() if key in self._spellings][:5]:
            yield f"shares words with the report: {', '.join(words)}"

    def _relations(self, place: int) -> Iterator[str]:
        for name, reason in _RELATIONS.items():
            if self._signals[name][place] > max(0.05, self._signals[name].max() / 3):
                yield reason

    def _activity(self, row: int) -> Iterator[str]:
        corpus = self._context.corpus
        commits = corpus.history.commits_by_file[row]
        recent = corpus.commits.column(Commits.is_fix)[commits] & (corpus.history.age[commits] < 90)
        if (fixes := int((recent & (corpus.history.commit_size_weight[commits] > 0.2)).sum())) > 1:
            yield f"fixed {fixes} times in the history's last 90 days"

    @cached_property
    def _spellings(self) -> dict[int, str]:
        """For each of the query's terms, a word of the report that gave it."""
        report = self._context.query.report
        parts = dict.fromkeys(t.split_identifier(f"{report.summary} {report.description[:5000]}"))
        spelled = {int(terms[0]): part for part in reversed(parts) if len(terms := t.terms(part))}
        places = find(self._context.query.terms.keys, np.array(list(spelled), np.uint32))
        return dict(zip(places.tolist(), spelled.values(), strict=True))

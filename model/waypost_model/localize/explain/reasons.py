"""Why a file is suspected, in plain words. Each reason names evidence that the user can check."""

from collections.abc import Iterator, Mapping
from itertools import islice

from waypost_model.history.commits import Commits
from waypost_model.index.files import SourceFile
from waypost_model.localize.explain.relations import relations_to
from waypost_model.localize.explain.similar_fixes import SIMILAR_ENOUGH
from waypost_model.localize.explain.wording import SharedWording
from waypost_model.localize.rerank.lists import ResultList
from waypost_model.localize.rerank.ranking import Ranking
from waypost_model.localize.retrieve.context import QueryContext
from waypost_model.localize.retrieve.frames import place_of
from waypost_model.report.report import TraceRole

MOST_REASONS = 4
LEAST_CHANCE_BY_RELATION = 0.02
SUSPECTS_RELATED_TO = 4
RECENT_DAYS = 90

_TRACE_NAMES = {
    TraceRole.THROWN: "stack trace",
    TraceRole.CAUSE: "cause's stack trace",
    TraceRole.SUPPRESSED: "suppressed exception's stack trace",
    TraceRole.THREAD: "thread's stack",
}

Reasons = dict[int, list[str]]
"""By the position among the candidates, in the order of the list."""


def explain(ranking: Ranking, limits: Mapping[ResultList, int]) -> dict[ResultList, Reasons]:
    """Give the reasons for the leading candidates of some lists. One that nothing ties to the report is left out."""
    context, rows = ranking.candidates.context, ranking.candidates.rows
    leaders = rows[ranking.order(ResultList.FILES)[:SUSPECTS_RELATED_TO]].tolist()
    wording, explained = SharedWording(context), {name: Reasons() for name in limits}
    for name, shown in explained.items():
        for place in ranking.order(name).tolist():
            if len(shown) == limits[name]:
                break
            row = int(rows[place])
            ties = [*_frame(context, row), *_names(context, row), *wording.quotes(row), *_similar_fix(context, row)]
            ties += wording.words(row)
            if len(ties) < MOST_REASONS and (ties or ranking.probabilities[place, name] >= LEAST_CHANCE_BY_RELATION):
                ties += islice(relations_to(context.corpus, row, leaders), 1)
            if ties:
                shown[place] = [*ties, *_activity(context, row)][:MOST_REASONS]
    return explained


def _frame(context: QueryContext, row: int) -> Iterator[str]:
    if not (calls := [call for call in context.frames if call.file == row]):
        return
    call = max(calls, key=lambda call: call.closeness)
    trace = ("root " if call.in_root_cause and call.role is TraceRole.CAUSE else "") + _TRACE_NAMES[call.role]
    where = call.frame.method
    if call.frame.line:
        place = place_of(call.frame, SourceFile(context.corpus.files, row))
        where += f", line {call.frame.line}" + (
            "; the line differs in this code" if not place or place.line is None else ""
        )
    yield f"{f'frame {call.depth + 1}' if call.depth else 'top frame'} of the {trace} ({where})"


def _names(context: QueryContext, row: int) -> Iterator[str]:
    if row in context.links:
        yield "the report points at this file" + (f", line {line}" if (line := context.links[row]) else "")
    types, members = context.names.types.hits, context.names.members.hits
    if named := [context.query.mentions[key] for key in types.key[types.row == row]]:
        yield f"the {'summary' if named[0].in_summary else 'report'} names {named[0].word}"
    declared = [context.query.mentions[key] for key in members.key[members.row == row]]
    if names := [mention.word for mention in declared if mention.looks_like_code][:2]:
        yield f"declares {' and '.join(names)}, which the report names"


def _similar_fix(context: QueryContext, row: int) -> Iterator[str]:
    commits, own = context.corpus.commits, context.corpus.history.commits_by_file[row][::-1]
    strength = context.commits.weighted_similarity[own]
    if strength.max(initial=0) >= SIMILAR_ENOUGH:
        commit = int(own[strength.argmax()])
        noun = "fix" if commits.column(Commits.is_fix)[commit] else "commit"
        yield f"changed by a similar {noun}: {commits.owner(commit)[:7]} {commits.text(Commits.subject, commit)[:80]}"


def _activity(context: QueryContext, row: int) -> Iterator[str]:
    commits, history = context.corpus.commits, context.corpus.history
    own = history.commits_by_file[row]
    is_recent_fix = (commits.column(Commits.is_fix)[own] > 0) & (history.age[own] < RECENT_DAYS)
    if len(fixes := own[is_recent_fix & (history.commit_size_weight[own] > 0.2)]) > 1:
        last = commits.owner(int(fixes[-1]))[:7]
        yield f"fixed {len(fixes)} times in the history's last {RECENT_DAYS} days, last in {last}"

"""One case's outcome under a ranker."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from waypost_model.arrays import Floats, Ints
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.metrics import Outcome, ranks_in
from waypost_model.evaluation.truth import changed_lines, fixed_rows, is_changed
from waypost_model.index.files import SPAN_KIND, SourceFile
from waypost_model.languages.declarations import Kind
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.locate.locations import locate
from waypost_model.localize.model import Model
from waypost_model.localize.pipeline import Ranking, rank
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.retrieve.context import retrieve
from waypost_model.localize.signals.deeploc import DeepLoc

FILES_SHOWN = 10

Scorer = Callable[[Case, Corpus], Floats]


def default_outcome(root: Path, model: Model, case: Case, corpus: Corpus) -> Outcome:
    ranking = rank(corpus, case.report, model)
    leading = ranking.candidates.rows[ranking.order]
    rest = _by_score(ranking.candidates.shortlist_scores, corpus)
    order = np.concatenate([leading, rest[~np.isin(rest, leading)]]) if len(leading) else leading
    confidence = float(ranking.probabilities.max(initial=0))
    method_rank = _method_rank(root, model, case, ranking)
    return Outcome(ranks_in(order, fixed_rows(case, corpus)), len(case.files), confidence, method_rank)


def scorer_outcome(scorer: Scorer, case: Case, corpus: Corpus) -> Outcome:
    return Outcome(ranks_in(_by_score(scorer(case, corpus), corpus), fixed_rows(case, corpus)), len(case.files))


def deeploc_scores(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Floats:
    rows, scores = np.flatnonzero(corpus.files.live), np.zeros(corpus.files.size)
    scores[rows] = deeploc.logits(retrieve(corpus, build_query(case.report)), rows)
    return scores


def _by_score(scores: Floats, corpus: Corpus) -> Ints:
    rows = np.flatnonzero(corpus.files.live)
    return rows[np.lexsort((corpus.files.owners[rows], -scores[rows]))]


def _method_rank(root: Path, model: Model, case: Case, ranking: Ranking) -> float | None:
    """The methods shown under the first ten files, ordered by the file's chance times the method's share."""
    context, changes = ranking.candidates.context, changed_lines(root, case)
    index = context.corpus.files
    fixed = [SourceFile(index, row) for row in fixed_rows(case, context.corpus).tolist()]
    if not any(
        is_changed(changes.get(file.path, []), *span)
        for file in fixed
        for span in file.spans[file.spans[:, SPAN_KIND] != Kind.TYPE, -2:].tolist()
    ):
        return None
    places = ranking.order[:FILES_SHOWN]
    files = [SourceFile(index, row) for row in ranking.candidates.rows[places].tolist()]
    located = locate(ranking.candidates, places, model) if len(places) else []
    shown = [
        (-chance * method.share, is_changed(changes.get(file.path, []), method.line, method.last_line))
        for file, chance, methods in zip(files, ranking.probabilities[places], located, strict=True)
        for method in methods
        if (file.spans[:, SPAN_KIND] != Kind.TYPE).any()
    ]
    return next((place for place, (_, changed) in enumerate(sorted(shown), 1) if changed), np.inf)

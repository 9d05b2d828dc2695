"""One case's outcome under a ranker."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from waypost_model.arrays import Floats, Ints, Mask
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.metrics import Outcome, ranks_in
from waypost_model.evaluation.trees import template_lines_at
from waypost_model.evaluation.truth import Hunk, changed_lines, fixed_rows, is_changed
from waypost_model.index.files import SPAN_KIND, Files, SourceFile
from waypost_model.index.index import Index
from waypost_model.index.segment import Segment
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import Model
from waypost_model.localize.pipeline import Depth, Suspect, localize, rank
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.deeploc import DeepLoc
from waypost_model.localize.rerank.lists import ResultList
from waypost_model.localize.retrieve.context import retrieve
from waypost_model.report.parsing import parse_report

FILES_LISTED = 20
FILES_WITH_METHODS = 10

Scorer = Callable[[Case, Corpus], Floats]


@dataclass(frozen=True)
class Judge:
    """By the papers' protocol, tests count, and only the files of the benchmark's own languages are ranked."""

    root: Path
    suffixes: tuple[str, ...]

    @classmethod
    def of(cls, root: Path, cases: Collection[Case]) -> "Judge":
        return cls(root, tuple({Path(path).suffix for case in cases for path in case.files}))

    def by_model(self, model: Model, case: Case, corpus: Corpus, only_traces: bool = False) -> Outcome:
        report = parse_report(case.text, template_lines_at(self.root, case.before))
        ranking = rank(corpus, report.only_failures() if only_traces else report, model)
        rows, shown = ranking.candidates.rows, localize(ranking, model, Depth(FILES_LISTED)).files
        rest = _by_score(ranking.candidates.shortlist_scores, corpus) if len(rows) else rows
        everything = self._in_protocol(_joined(rows[ranking.order(ResultList.ALL)], rest), corpus)
        confidence = ranking.probabilities[np.isin(rows, everything[:1]), ResultList.ALL].sum()

        listed: Ints = np.array([corpus.files.rows_owned_by(suspect.path)[0] for suspect in shown], np.int64)
        listed = _joined(_joined(listed, rows[ranking.order(ResultList.FILES)]), rest[~_is_test(corpus)[rest]])
        production = _production(listed, case, corpus)
        changes = changed_lines(self.root, case)
        return Outcome(
            ranks_in(everything, fixed_rows(case, corpus)),
            len(case.files),
            float(confidence),
            _method_rank(shown, changes) if _changes_a_method(case, corpus, changes) else None,
            _line_rank(shown, changes) if production and any(not is_test(path) for path in changes) else None,
            production and replace(production, confidence=shown[0].probability if shown else 0.0),
        )

    def by_scores(self, scorer: Scorer, case: Case, corpus: Corpus) -> Outcome:
        order = self._in_protocol(_by_score(scorer(case, corpus), corpus), corpus)
        production = _production(order[~_is_test(corpus)[order]], case, corpus)
        return Outcome(ranks_in(order, fixed_rows(case, corpus)), len(case.files), production=production)

    def _in_protocol(self, rows: Ints, corpus: Corpus) -> Ints:
        return rows[_has_suffix(corpus.files.segments, self.suffixes)[rows]]


@lru_cache(maxsize=1)
def _has_suffix(segments: tuple[Segment, ...], suffixes: tuple[str, ...]) -> Mask:
    """Neighbouring cases share their segments."""
    files = Index.of(segments)
    return np.array([files.owner(row).endswith(suffixes) for row in range(files.size)], bool)


def deeploc_scores(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Floats:
    rows, scores = np.flatnonzero(corpus.files.live), np.zeros(corpus.files.size)
    scores[rows] = deeploc.logits(retrieve(corpus, build_query(case.report)), rows)
    return scores


def _production(order: Ints, case: Case, corpus: Corpus) -> Outcome | None:
    """There is none for a fix that touched only tests."""
    fixed, count = fixed_rows(case, corpus), sum(not is_test(path) for path in case.files)
    return Outcome(ranks_in(order, fixed[~_is_test(corpus)[fixed]]), count) if count else None


def _is_test(corpus: Corpus) -> Mask:
    return corpus.files.column(Files.is_test) > 0


def _joined(leading: Ints, rest: Ints) -> Ints:
    return np.concatenate([leading, rest[~np.isin(rest, leading)]])


def _by_score(scores: Floats, corpus: Corpus) -> Ints:
    rows = np.flatnonzero(corpus.files.live)
    return rows[np.lexsort((corpus.files.owners[rows], -scores[rows]))]


def _changes_a_method(case: Case, corpus: Corpus, changes: dict[str, list[Hunk]]) -> bool:
    fixed = (SourceFile(corpus.files, row) for row in fixed_rows(case, corpus).tolist())
    return any(
        is_changed(changes.get(file.path, []), *span)
        for file in fixed
        if not is_test(file.path)
        for span in file.spans[file.spans[:, SPAN_KIND] != Kind.TYPE, -2:].tolist()
    )


def _method_rank(shown: list[Suspect], changes: dict[str, list[Hunk]]) -> float:
    """The methods under the first ten files are ordered by the file's chance times the method's share."""
    methods = [
        (-file.probability * method.share, is_changed(changes.get(file.path, []), method.line, method.last_line))
        for file in shown[:FILES_WITH_METHODS]
        for method in file.locations
        if "." in method.symbol
    ]
    return next((place for place, (_, changed) in enumerate(sorted(methods), 1) if changed), np.inf)


def _line_rank(shown: list[Suspect], changes: dict[str, list[Hunk]]) -> float:
    """Lines count in the order in which they are shown. One next to an insertion counts as changed."""
    lines = (
        is_changed(changes.get(file.path, []), line - 0.5, line + 0.5)
        for file in shown[:FILES_WITH_METHODS]
        for method in file.locations
        for line in method.suspicious_lines
    )
    return next((place for place, changed in enumerate(lines, 1) if changed), np.inf)

"""What the rankers learn from: a replayed bug's candidates, and which of them the fix touched."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from waypost_model.arrays import Ints, Mask
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import changed_lines, fixed_rows, is_changed
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.locate.method_signals import method_signals
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.retrieve.context import QueryContext, retrieve
from waypost_model.localize.retrieve.passage_matches import match_passages
from waypost_model.localize.signals import Signals, key_words
from waypost_model.localize.signals.candidates import compute_signals
from waypost_model.localize.signals.deeploc import DeepLoc
from waypost_model.training.augmentation import bare_name, reduced

MOST_FILES_FOR_METHODS = 3


@dataclass(frozen=True)
class Example:
    project: str
    features: Features
    is_fixed: Mask
    fixed: int
    """How many were fixed, candidates or not."""


def file_example(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Example:
    return _example(
        deeploc, case.repo, retrieve(corpus, build_query(case.report)), fixed_rows(case, corpus), len(case.files)
    )


def reduced_example(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Example:
    return _example(deeploc, case.repo, reduced(case, corpus), fixed_rows(case, corpus), len(case.files))


def lookup_example(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Example:
    context, declaring = bare_name(case, corpus)
    return _example(deeploc, case.repo, context, declaring, len(declaring))


def _example(deeploc: DeepLoc, project: str, context: QueryContext, wanted: Ints, count: int) -> Example:
    candidates = compute_signals(context, deeploc)
    return Example(project, _compact(candidates.features), np.isin(candidates.rows, wanted), count)


def method_examples(root: Path, case: Case, corpus: Corpus) -> list[Example]:
    """One for each file of a focused fix: its methods, and which of them changed."""
    rows = fixed_rows(case, corpus)
    if not 0 < len(rows) <= MOST_FILES_FOR_METHODS:
        return []
    matches, changes = match_passages(retrieve(corpus, build_query(case.report)), rows), changed_lines(root, case)
    signals = method_signals(matches, key_words.facts(matches.context))
    shortlists, examples = signals.shortlists(), []
    for place, file in enumerate(matches.batch.files):
        methods = shortlists[place]
        spans = matches.batch.methods.spans[methods, -2:] - matches.batch.first_lines[place]
        changed = np.array([is_changed(changes.get(file.path, []), *span) for span in spans.tolist()], bool)
        if changed.any():
            examples.append(Example(case.repo, _compact(signals.features_of(methods)), changed, int(changed.sum())))
    return examples


def _compact(features: Features) -> Features:
    def as_type(signals: Signals, kind: type) -> Signals:
        return {name: values.astype(kind) for name, values in signals.items()}

    return Features(
        as_type(features.signals, np.float32),
        as_type(features.word_facts, np.float16),
        as_type(features.word_signals, np.float16),
    )

"""What the rankers learn from: a replayed bug's candidates, and which of them the fix touched."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from waypost_model.arrays import Array, Ints
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import changed_lines, fixed_rows, is_changed
from waypost_model.index.files import Files
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.locate.method_signals import method_signals
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.rerank.lists import ResultList, members_of_lists
from waypost_model.localize.retrieve.context import QueryContext, retrieve
from waypost_model.localize.retrieve.passage_matches import match_passages
from waypost_model.localize.signals import Signals, key_words
from waypost_model.localize.signals.candidates import compute_signals
from waypost_model.localize.signals.shortlist import CANDIDATES
from waypost_model.training.augmentation import reduced
from waypost_model.training.made_up import bare_name, crash, with_example_code

MOST_FILES_FOR_METHODS = 3
OUTSIDE = -1


@dataclass(frozen=True)
class Example:
    project: str
    features: Features
    labels: Array
    """A table of candidates by lists: 1 if it is wanted there, 0 if it is not, or `OUTSIDE` the list."""


def file_example(case: Case, corpus: Corpus) -> Example:
    return _example(case.repo, retrieve(corpus, build_query(case.report)), fixed_rows(case, corpus))


def reduced_example(case: Case, corpus: Corpus) -> Example:
    return _example(case.repo, reduced(case, corpus), fixed_rows(case, corpus))


def lookup_example(case: Case, corpus: Corpus) -> Example:
    return _example(case.repo, *bare_name(case, corpus))


def crash_example(case: Case, corpus: Corpus) -> Example:
    return _example(case.repo, *crash(case, corpus))


def code_example(case: Case, corpus: Corpus) -> Example:
    return _example(case.repo, with_example_code(case, corpus), fixed_rows(case, corpus))


def _example(project: str, context: QueryContext, wanted: Ints) -> Example:
    """A test is the code to fix only where the fix touched nothing else."""
    candidates, is_test = compute_signals(context), context.corpus.files.column(Files.is_test) > 0
    labels = np.repeat(np.isin(candidates.rows, wanted)[:, None], len(ResultList), axis=1).astype(np.int8)
    if len(labels):
        labels[is_test[candidates.rows] & ~is_test[wanted].all(), ResultList.FILES] = 0
        labels[~members_of_lists(candidates.features.signals)] = OUTSIDE
    return Example(project, _compact(candidates.features), labels)


def method_examples(root: Path, case: Case, corpus: Corpus) -> list[Example]:
    """One for each file of a focused fix: its methods, and which of them changed."""
    rows = fixed_rows(case, corpus)
    if not 0 < len(rows) <= MOST_FILES_FOR_METHODS:
        return []
    matches, changes = match_passages(retrieve(corpus, build_query(case.report)), rows), changed_lines(root, case)
    signals = method_signals(matches, key_words.facts(matches.context))
    shortlists, examples = signals.shortlists(CANDIDATES), []
    for place, file in enumerate(matches.batch.files):
        methods = shortlists[place]
        spans = matches.batch.methods.spans[methods, -2:] - matches.batch.first_lines[place]
        changed = np.array([is_changed(changes.get(file.path, []), *span) for span in spans.tolist()], np.int8)
        if changed.any():
            examples.append(Example(case.repo, _compact(signals.features_of(methods)), changed[:, None]))
    return examples


def _compact(features: Features) -> Features:
    def as_type(signals: Signals, kind: type) -> Signals:
        return {name: values.astype(kind) for name, values in signals.items()}

    return Features(
        as_type(features.signals, np.float32),
        as_type(features.word_facts, np.float16),
        as_type(features.word_signals, np.float16),
    )

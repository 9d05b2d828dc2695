"""What the rankers learn from: a replayed bug's candidates, and which of them the fix touched."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from waypost_model.arrays import Ints, Mask
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.truth import changed_lines, fixed_rows, is_changed
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.deeploc import DeepLoc
from waypost_model.localize.dossier import Dossier
from waypost_model.localize.evidence import gather
from waypost_model.localize.inquiry import Inquiry
from waypost_model.localize.methods import MethodEvidence
from waypost_model.localize.reading import Reading
from waypost_model.localize.signals import Signals, key_words
from waypost_model.training.thinning import bare_name, thinned

MOST_FILES_FOR_METHODS = 3


@dataclass(frozen=True)
class Example:
    project: str
    dossier: Dossier
    is_fixed: Mask
    fixed: int
    """How many were fixed, candidates or not."""


def file_example(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Example:
    return _example(deeploc, case.repo, Inquiry(corpus, case.report), fixed_rows(case, corpus), len(case.files))


def thinned_example(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Example:
    return _example(deeploc, case.repo, thinned(case, corpus), fixed_rows(case, corpus), len(case.files))


def lookup_example(deeploc: DeepLoc, case: Case, corpus: Corpus) -> Example:
    inquiry, declaring = bare_name(case, corpus)
    return _example(deeploc, case.repo, inquiry, declaring, len(declaring))


def _example(deeploc: DeepLoc, project: str, inquiry: Inquiry, wanted: Ints, count: int) -> Example:
    evidence = gather(inquiry, deeploc)
    return Example(project, _compact(evidence.dossier), np.isin(evidence.candidates, wanted), count)


def method_examples(root: Path, case: Case, corpus: Corpus) -> list[Example]:
    """One for each file of a focused fix: its methods, and which of them changed."""
    rows = fixed_rows(case, corpus)
    if not 0 < len(rows) <= MOST_FILES_FOR_METHODS:
        return []
    reading, changes = Reading(Inquiry(corpus, case.report), rows), changed_lines(root, case)
    evidence = MethodEvidence(reading, key_words.facts(reading.inquiry))
    shortlists, examples = evidence.shortlists(), []
    for place, file in enumerate(reading.pages.files):
        methods = shortlists[place]
        spans = reading.pages.method_spans[methods, -2:] - reading.pages.first_lines[place]
        changed = np.array([is_changed(changes.get(file.path, []), *span) for span in spans.tolist()], bool)
        if changed.any():
            examples.append(Example(case.repo, _compact(evidence.dossier(methods)), changed, int(changed.sum())))
    return examples


def _compact(dossier: Dossier) -> Dossier:
    def as_type(signals: Signals, kind: type) -> Signals:
        return {name: values.astype(kind) for name, values in signals.items()}

    return Dossier(
        as_type(dossier.signals, np.float32),
        as_type(dossier.word_facts, np.float16),
        as_type(dossier.word_signals, np.float16),
    )

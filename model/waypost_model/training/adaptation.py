"""Fitting the shipped model to one repository's past fixes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from waypost_model.arrays import Keys
from waypost_model.errors import InputError
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.metrics import summarize, summarize_production
from waypost_model.evaluation.outcomes import Judge
from waypost_model.evaluation.replay import Replay
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import Model, shipped_model
from waypost_model.text.terms import terms
from waypost_model.training.examples import file_example
from waypost_model.training.samples import Sampler
from waypost_model.training.word_fit import documents_of, skip_gram

FEWEST_CASES = 60
MOST_CASES = 1500
MOST_FOR_DEEPLOC = 500
LEAST_GAIN = 0.005
"""In mean reciprocal rank."""
MOST_TERMS = 3_000_000


@dataclass(frozen=True)
class Adaptation:
    model: Model
    before: dict[str, float]
    after: dict[str, float]

    @property
    def is_better(self) -> bool:
        return self.after["mrr"] >= self.before["mrr"] + LEAST_GAIN and self.after["acc1"] >= self.before["acc1"]


def adapt(replay: Replay, cases: Sequence[Case], in_use: Model, seed: int) -> Adaptation:
    """The older cases train the word vectors, DeepLoc and the ranker. The newest judge."""
    require_enough(cases)
    from waypost_model.training.deeploc_fit import fit_deeploc
    from waypost_model.training.ranker_fit import adapt_ranker, calibrated

    older, newest = cases[: int(0.75 * len(cases))], cases[int(0.75 * len(cases)) :]
    shipped, progress = shipped_model(), replay.progress
    (code,) = replay.run(older[-1:], _documents)
    words = skip_gram([*code, *(terms(case.text) for case in older)], shipped.words, seed, progress)

    samples = [sample for sample in replay.run(older[-MOST_FOR_DEEPLOC:], Sampler(words, seed)) if sample]
    if not samples:
        raise InputError("none of the older cases' files exist at their `before` commits")
    deeploc = fit_deeploc(samples, words, shipped.deeploc, seed, progress).exported()
    examples = replay.run(older, file_example)
    if not any((example.labels > 0).any() for example in examples):
        raise InputError("no case's report leads anywhere near the files of its fix")
    ranker = adapt_ranker(shipped.files, examples, seed, progress)
    trained = replace(shipped, words=words, deeploc=deeploc, files=calibrated(ranker, examples))

    judge = Judge.of(replay.root, cases)
    outcomes = [replay.run(newest, partial(judge.by_model, model)) for model in (in_use, trained)]
    measure = summarize_production if any(outcome.production for outcome in outcomes[0]) else summarize
    before, after = map(measure, outcomes)
    return Adaptation(trained, before, after)


def require_enough(cases: Sequence[Case]) -> None:
    if len(cases) < FEWEST_CASES:
        raise InputError(f"too little history: {len(cases)} usable fixes, and training needs {FEWEST_CASES}")


def _documents(case: Case, corpus: Corpus) -> list[Keys]:
    share = MOST_TERMS // max(corpus.files.count, 1)
    return [document[:share].copy() for document in documents_of(corpus.files)]

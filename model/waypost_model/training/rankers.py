"""The rankers that `waypost evaluate` can name, ready to judge cases."""

from collections.abc import Callable, Sequence
from functools import partial

from waypost_model.evaluation.baselines import BugLocator, bm25
from waypost_model.evaluation.cases import Case
from waypost_model.evaluation.metrics import Outcome
from waypost_model.evaluation.outcomes import Judge, deeploc_scores
from waypost_model.evaluation.replay import Replay
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import Model
from waypost_model.localize.rerank.deeploc import DeepLoc
from waypost_model.training.samples import Sampler

MOST_EARLIER_CASES = 1500

Evaluator = Callable[[Case, Corpus], Outcome]


def evaluator_for(name: str, model: Model, replay: Replay, known: Sequence[Case], judged: Sequence[Case]) -> Evaluator:
    """`known` holds the `judged` cases and any others, oldest first."""
    judge = Judge.of(replay.root, known)
    if name == "bm25":
        return partial(judge.by_scores, bm25)
    if name == "buglocator":
        return partial(judge.by_scores, BugLocator.knowing(known))
    if name == "deeploc":
        splits = {case.split for case in judged}
        earlier = [case for case in known if case.split not in splits and case.time <= judged[0].time]
        return partial(judge.by_scores, partial(deeploc_scores, _fitted(model, replay, earlier)))
    return partial(judge.by_model, model)


def _fitted(model: Model, replay: Replay, cases: Sequence[Case]) -> DeepLoc:
    if not cases:
        return model.deeploc
    from waypost_model.training.deeploc_fit import fit_deeploc

    samples = [sample for sample in replay.run(cases[-MOST_EARLIER_CASES:], Sampler(model.words)) if sample]
    if not samples:
        return model.deeploc
    return fit_deeploc(samples, model.words, model.deeploc, progress=replay.progress).exported()

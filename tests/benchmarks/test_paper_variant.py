import numpy as np

from paper_inputs import Pairer
from waypost_model.evaluation.cases import read_cases
from waypost_model.evaluation.replay import Replay
from waypost_model.localize.model import shipped_model


def test_the_papers_variant_learns(project, habits, cache):
    from paper_variant import PaperOptions, fit_paper_variant

    replay, cases = Replay(project.root, cache), read_cases(habits)
    pairer = Pairer(shipped_model().words, cases[:200])
    variant = fit_paper_variant(replay.run(cases[:200], pairer.random_files), PaperOptions((2, 3), 16, epochs=12))
    outcomes = variant.judge(replay.run(cases[200:], pairer.all_files))
    assert np.mean([outcome.first <= 10 for outcome in outcomes]) > 0.8  # chance is a half

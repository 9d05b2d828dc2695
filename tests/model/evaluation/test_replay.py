import numpy as np
import pytest

from support import COUPON, COUPON_REPORT, SHOP, assert_refused, case, cases_file
from waypost_model.evaluation.cases import read_cases
from waypost_model.evaluation.metrics import Outcome, calibration_error, summarize
from waypost_model.evaluation.replay import Replay
from waypost_model.localize.model import shipped_model
from waypost_model.localize.pipeline import Depth, localize, rank


def replayed(project, cache, *cases):
    def examine(one, corpus):
        return localize(rank(corpus, one.report, shipped_model()), shipped_model(), Depth(10)).files

    return Replay(project.root, cache).run(read_cases(cases_file(project, *cases)), examine)


def fix_coupon(shop):
    shop.put(COUPON, (shop.root / COUPON).read_text().replace("!today.isBefore", "today.isAfter"))
    return shop.commit("Fix coupon expiring on its last day")


@pytest.mark.parametrize("ranker", ["default", "bm25", "buglocator", "deeploc"])
def test_each_ranker_replays_from_git_objects_alone(shop, ranker):
    bug = case(shop, shop.git("rev-parse", "HEAD"))
    path = cases_file(shop, bug | {"fix": fix_coupon(shop)}, bug | {"files": ["Gone.java"]})
    (shop.root / COUPON).unlink()
    measures = shop.json("evaluate", "--cases", path, "--split", "test", "--ranker", ranker)
    assert [measures[name] for name in ("cases", "acc1", "acc10", "map", "mrr")] == [2, 0.5, 0.5, 0.5, 0.5]
    assert shop.git("status", "--porcelain") == f"D {COUPON}"


def test_a_replay_ranks_exactly_as_the_workspace_does(shop, cache):
    (suspects,) = replayed(shop, cache, case(shop, fix_coupon(shop)))
    files = shop.localize(COUPON_REPORT).files
    assert [(s.path, round(s.probability, 4), s.reasons) for s in suspects] == [
        (f.path, f.score, f.reasons) for f in files
    ]


def test_a_commit_made_after_the_report_cannot_change_a_ranking(shop, cache):
    bug = case(shop, shop.git("rev-parse", "HEAD"))
    shipping = shop.root / SHOP / "checkout/Shipping.java"
    original = shipping.read_text()
    for text in (original + "// later\n", original):
        shipping.write_text(text)
        later = shop.commit("Fix coupon counts as expired on its last day")
    early, same_code_later, reported_later = replayed(shop, cache, bug, bug | {"before": later}, case(shop, later))
    assert early == same_code_later != reported_later


def test_an_earlier_commit_on_another_branch_is_not_history(shop, cache):
    start = shop.git("rev-parse", "HEAD")
    shop.git("checkout", "-b", "side")
    side = fix_coupon(shop)
    alone = replayed(shop, cache / "alone", case(shop, start))[0]
    assert replayed(shop, cache, case(shop, start), case(shop, side))[0] == alone


def test_without_cases_it_replays_its_own_fixes_down_to_the_method(shop):
    fix_coupon(shop)
    measures = shop.json("evaluate")
    assert (measures["cases"], measures["acc1"], measures["method_acc1"]) == (1, 1, 1)
    assert "real reports score lower" in measures["notes"][0]


def test_bad_cases_are_refused_with_their_cause(shop):
    good = case(shop, shop.git("rev-parse", "HEAD"))
    assert_refused(shop.run("evaluate", "--cases", cases_file(shop, good, {"summary": "x"})), "line 2")
    assert_refused(shop.run("evaluate", "--cases", cases_file(shop, good | {"before": "--output=x"})), "line 1")
    assert_refused(
        shop.run("evaluate", "--cases", cases_file(shop, good | {"before": "f" * 40})), "not in the repository"
    )
    assert_refused(shop.run("evaluate", "--cases", cases_file(shop, good), "--split", "valid"), "the splits are: test")


def test_measures_by_hand():
    measures = summarize([Outcome([1, 4], 3), Outcome([6], 1), Outcome([], 1)])
    expected = {"cases": 3, "acc1": 1 / 3, "acc5": 1 / 3, "acc10": 2 / 3, "map": (1.5 / 3 + 1 / 6) / 3, "mrr": 7 / 18}
    assert measures == pytest.approx(expected | {"acc20": 2 / 3}, abs=1e-4)
    assert calibration_error(np.array([0.9, 0.9, 0.2, 0.2]), np.array([1, 0, 0, 0])) == pytest.approx(0.3)

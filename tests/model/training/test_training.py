import subprocess
import sys

import numpy as np

from lsp_support import editor
from support import COUPON_REPORT, Project, assert_refused, case, cases_file
from waypost_model.evaluation.cases import read_cases
from waypost_model.evaluation.replay import Replay
from waypost_model.localize.model import shipped_model
from waypost_model.localize.query.terms import build_query
from waypost_model.localize.rerank.features import Features
from waypost_model.localize.rerank.ranker import Names
from waypost_model.localize.retrieve.context import retrieve
from waypost_model.training.examples import Example
from waypost_model.training.samples import Sampler


def test_numpy_and_keras_give_the_same_scores(shop, cache):
    from waypost_model.training.deeploc_fit import Network, fit_deeploc

    words, rows = shipped_model().words, np.arange(9)

    class AllFiles(Sampler):
        def negatives(self, inquiry, generator):
            return rows

    cases = read_cases(cases_file(shop, case(shop, shop.git("rev-parse", "HEAD"))))
    ((sample, inquiry),) = Replay(shop.root, cache).run(
        cases, lambda c, corpus: (AllFiles(words)(c, corpus), retrieve(corpus, build_query(c.report)))
    )
    resumed = Network(words)
    resumed.resume(shipped_model().deeploc.weights)
    for network in (resumed, fit_deeploc([sample] * 16, words)):
        expected = network(network.batch([sample])).numpy()[0, : len(rows)]
        np.testing.assert_allclose(np.sort(network.exported().logits(inquiry, rows)), np.sort(expected), atol=0.03)


async def test_training_is_adopted_where_better_and_a_running_server_picks_it_up(project, habits):
    async with editor(project.root) as session:
        await session.ready()
        assert (await session.paths("Invoice cannot save the invoice"))[0] == "Invoice.java"
        trained = project.json("train", "--cases", habits)
        assert trained["adopted"]
        assert trained["after"]["acc1"] > trained["before"]["acc1"]
        assert (await session.paths("Invoice cannot save the invoice"))[0] == "Rule0.java"
        again = project.json("train", "--cases", habits)
        assert (again["adopted"], again["after"]) == (False, trained["after"])
        project.run("train", "--forget")
        assert (await session.paths("Invoice cannot save the invoice"))[0] == "Invoice.java"


def test_a_ranker_fitted_from_nothing_learns_which_signal_matters():
    from waypost_model.training.ranker_fit import fit_ranker

    generator = np.random.default_rng(0)

    def example():
        is_fixed = np.arange(40) == generator.integers(40)
        signals = {"noise": generator.random(40), "clue": is_fixed + generator.random(40) / 2}
        return Example(
            "p", Features(signals, {"fact": np.ones(3)}, {"word": generator.random((40, 3))}), is_fixed[:, None] * 1
        )

    learned, held_out = [example() for _ in range(640)], [example() for _ in range(20)]
    ranker = fit_ranker(learned, Names.of(learned[0].features), seeds=[0])
    assert all(each.labels[ranker.logits(each.features).argmax(), 0] for each in held_out)


def test_too_little_history_is_said(shop):
    assert_refused(shop.run("train"), "too little history")


def without_tensorflow(project: Project, *arguments):
    script = "import sys; sys.modules['tensorflow'] = sys.modules['keras'] = None; import waypost_server.__main__"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=False)


def test_only_training_needs_tensorflow_and_it_gives_the_install_command(project, habits):
    assert without_tensorflow(project, "localize", "--text", COUPON_REPORT).returncode == 0
    assert without_tensorflow(project, "evaluate", "--cases", habits, "--limit", 2).returncode == 0
    assert_refused(without_tensorflow(project, "train", "--cases", habits), 'pip install ".[train]"', status=1)


def test_training_refits_the_facet_vectors_on_the_teams_catalog(project):
    """This team uses Kotlin as it does Scala, and Ruby otherwise. The shipped vectors know none of them."""
    uses = {"Ruby": "high,linux,void", "Kotlin": "low,android,derived", "Scala": "low,android,derived"}
    rows = (f"https://example.com/{n}{language},{language},{use}" for n in range(300) for language, use in uses.items())
    project.put(".waypost/catalog.csv", "\n".join(["location,language,risk,os,return_type", *rows]))
    assert project.json("train") == {"adopted": False, "catalogEntries": 900}
    project.put(".waypost/catalog.csv", "location,language\nhttps://example.com/a,Ruby\nhttps://example.com/b,Kotlin")
    assert project.json("catalog", "lookup", "--facet", "language=Scala")["nearest"][0]["name"] == "b"
    project.run("train", "--forget")
    assert project.json("catalog", "lookup", "--facet", "language=Scala")["nearest"][0]["name"] == "a"

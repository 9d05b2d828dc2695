"""How often the commit that caused a bug is among the suspect commits, beside plain `git blame`."""

import argparse
import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from dataset import Dataset
from named_culprits import fixes_with_culprits
from provenance import digest_of_code_and_weights, record_sources
from public_code import kept, sources_record
from tables import print_table
from waypost_model.arrays import Floats, Mask
from waypost_model.evaluation.cases import Case
from waypost_model.git import git_lines, read_blobs
from waypost_model.history.blame import IGNORE_REVS_FILE, ignored_revisions
from waypost_model.localize import suspect_commits as engine
from waypost_model.localize.corpus import Corpus
from waypost_model.localize.model import shipped_model
from waypost_model.localize.pipeline import Depth, localize, rank
from waypost_model.text.decoding import decode

FITTED = ("spring-projects/spring-framework", "eclipse-platform/eclipse.platform.ui", "apache/kafka")
MEASURED = ("netty/netty", "jenkinsci/jenkins", "spring-projects/spring-boot")
WEIGHT_DECAY = 0.3


class Candidates(NamedTuple):
    signals: list[dict[str, float]]
    is_guilty: Mask
    by_blame: list[bool]
    """For each of the first three suspicious lines, whether `git blame` names the culprit."""

    def values(self, names: Sequence[str]) -> Floats:
        return np.array([[each[name] for name in names] for each in self.signals]).reshape(-1, len(names))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="fit the weights, on other repositories than those measured")
    dataset, arguments = Dataset.from_arguments(parser)
    found = {name: candidates_in(dataset, name) for name in (FITTED if arguments.fit else MEASURED)}
    every = [each for cases in found.values() for each in cases]
    if arguments.fit:
        engine.WEIGHTS_FILE.write_text(json.dumps(fitted_weights(every), indent=2) + "\n")
        what = f"{len(every)} fixes whose message names the commit that caused the bug."
        record_sources(
            engine.WEIGHTS_FILE, "guilty_commits", what, sources_record(dataset, FITTED, "its commits"), "--fit"
        )
    rows = [[name, len(cases), *figures(cases, engine.weights())] for name, cases in (found | {"All": every}).items()]
    print_table(["", "Fixes", "First", "First 3", "First 5", "Blame of the first line", "Blame of 3 lines"], rows)


def candidates_in(dataset: Dataset, repository: str) -> list[Candidates]:
    def replayed() -> list[Candidates]:
        culprits = fixes_with_culprits(root, repository)
        return dataset.replay_in(repository).run(list(culprits), partial(_candidates, root, culprits))

    root = dataset.clone(repository)
    return kept(f"culprits-{root.name}-{digest_of_code_and_weights()}", replayed)


def figures(cases: Sequence[Candidates], weights: dict[str, float]) -> list[float]:
    ranked = [each.is_guilty[np.argsort(-each.values(list(weights)) @ list(weights.values()))] for each in cases]
    by_blame = [float(np.mean([any(each.by_blame[:count]) for each in cases])) for count in (1, 3)]
    return [*(float(np.mean([each[:count].any() for each in ranked])) for count in (1, 3, 5)), *by_blame]


def fitted_weights(cases: Sequence[Candidates]) -> dict[str, float]:
    """Make the culprit as likely as can be under a softmax over each fix's candidates."""
    names = list(next(each.signals[0] for each in cases if each.signals))
    usable = [(each.values(names), each.is_guilty) for each in cases if each.is_guilty.any()]

    def loss(weights: Floats) -> float:
        losses = (logsumexp(values @ weights) - logsumexp(values[is_guilty] @ weights) for values, is_guilty in usable)
        return float(sum(losses) + WEIGHT_DECAY * weights @ weights)

    return dict(zip(names, minimize(loss, np.zeros(len(names))).x.round(2).tolist(), strict=True))


def _candidates(root: Path, culprits: dict[Case, set[str]], case: Case, corpus: Corpus) -> Candidates:
    def read(path: str) -> str:
        return decode(read_blobs(root, [f"{case.before}:{path}"])[0] or b"")

    ranking = rank(corpus, case.report, shipped_model())
    suspects = localize(ranking, shipped_model(), Depth(engine.FILES_CONSIDERED, engine.METHODS_PER_FILE)).files
    repository = engine.Repository(root, case.before, read, ignored_revisions(root, read(IGNORE_REVS_FILE)))
    context = ranking.candidates.context
    evidence = engine.gather_evidence(context, suspects, repository) if suspects else []
    lines = [(file.path, line + 1) for file in suspects for each in file.locations for line in each.suspicious_lines]
    blames = (git_lines(root, "blame", "--porcelain", f"-L{n},{n}", case.before, "--", path) for path, n in lines[:3])
    return Candidates(
        [engine.signals(context, each) for each in evidence],
        np.array([corpus.commits.owner(each.row) in culprits[case] for each in evidence], bool),
        [blamed[0][:40] in culprits[case] for blamed in blames],
    )


if __name__ == "__main__":
    main()

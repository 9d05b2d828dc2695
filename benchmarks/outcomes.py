"""The outcomes of replayed bugs: kept between runs, and printed by project."""

from collections.abc import Callable, Mapping, Sequence

import msgspec
import numpy as np

from dataset import PAPER_PROJECTS, work_folder
from provenance import digest_of_code_and_weights
from waypost_model.evaluation.metrics import Outcome, summarize

MEASURES = {"acc1": "Acc@1", "acc5": "Acc@5", "acc10": "Acc@10", "map": "MAP", "mrr": "MRR"}
PUBLISHED = {
    project: dict(zip(MEASURES, row, strict=True))
    for project, row in {
        "aspectj": (0.45, 0.71, 0.80, 0.42, 0.51),
        "eclipse-ui": (0.45, 0.70, 0.79, 0.43, 0.53),
        "jdt": (0.43, 0.65, 0.77, 0.44, 0.53),
        "swt": (0.39, 0.66, 0.77, 0.40, 0.49),
        "tomcat": (0.54, 0.72, 0.81, 0.56, 0.62),
    }.items()
}
"""DeepLoc, by Xiao, Keung, Bennin and Mi (2019)."""

Figures = Mapping[str, Mapping[str, float]]
"""By project and measure."""


def kept(name: str, judge: Callable[[], list[Outcome]]) -> list[Outcome]:
    """Outcomes are measured again after any change of the code or the weights."""
    path = work_folder() / f"outcomes-{name}-{digest_of_code_and_weights()}.msgpack"
    if not path.exists():
        path.write_bytes(msgspec.msgpack.encode(judge()))
    return msgspec.msgpack.decode(path.read_bytes(), type=list[Outcome])


def figures(outcomes: Mapping[str, Sequence[Outcome]]) -> Figures:
    return {project: summarize(found) for project, found in outcomes.items()}


def mean_of_five(by_project: Figures, measures: Sequence[str] = tuple(MEASURES)) -> list[float]:
    return [float(np.mean([by_project[project][name] for project in PAPER_PROJECTS])) for name in measures]


def acc1_and_means(by_project: Figures) -> list[float]:
    return [*(by_project[project]["acc1"] for project in PAPER_PROJECTS), *mean_of_five(by_project)]


ACC1_AND_MEANS = [*(f"{project} Acc@1" for project in PAPER_PROJECTS), *(f"mean {name}" for name in MEASURES.values())]

"""Fit the hover's decision for methods: on known helpers, on ordinary methods, and on model-labelled pairs of those."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from boosting import Table, fit_trees
from corpora import clone_as_library, clone_as_workspace, library_source
from dataset import Dataset
from known_duplicates import STUB, Equivalents, Helper, copies_of, general_helpers, known_helpers
from provenance import record_sources
from public_code import FITTED, UTILITY_LIBRARIES, kept, sources_record
from review import excerpt, method_key, pair_key, random_methods, review_entry
from waypost_model.arrays import Array, Floats, Mask
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.duplicates.decision import as_matrix, decision_file
from waypost_model.components.duplicates.eligibility import could_be_duplicate, is_stub
from waypost_model.components.duplicates.features import method_features
from waypost_model.components.duplicates.methods import candidates_for
from waypost_model.components.duplicates.precedents import (
    SHIPPED_PRECEDENTS,
    Precedents,
    shipped_precedents,
    short_name,
)
from waypost_model.components.index.component_index import Caller, ComponentIndex
from waypost_model.components.index.component_source import ComponentSource, Origin
from waypost_model.components.index.rows import component_segment
from waypost_model.components.search.similar import Example, others
from waypost_model.index.index import Index
from waypost_model.index.segment import identity
from waypost_model.parallel import chunks, in_workers

LABELS = Path(__file__).with_name("labels") / "fitted.jsonl"
WORKSPACES = (
    "apache/ant", "apache/tomcat", "apache/pig", "apache/tika", "igniterealtime/Openfire", "freeplane/freeplane",
    "JabRef/jabref", "zaproxy/zaproxy", "apache/bookkeeper", "apache/maven", "apache/pdfbox", "apache/activemq",
)  # fmt: skip
METHODS_PER_WORKSPACE, COPIES = 800, 700
SHARE_AS_STUBS = 0.12
CANDIDATES_KEPT = 15
LABELLED_WEIGHT, BESIDE_HELPER_WEIGHT = 10.0, 0.3
"""Beside a helper's known equivalents there are often unknown ones, so the other candidates weigh less."""
TREES, DEPTH = 300, 5
RISING = """
    meaning meaning_with_class name_terms name_meaning name_in_purpose doc_terms name_covered least_covered covers_name
    least_covering votes code_terms code_meaning same_tokens same_token_pairs body_says_it types inputs_fit output_fits
    overall lead head_terms body_words public_uses public_class_uses
    precedent precedent_name precedent_body precedent_share behind_precedent
"""
FALLING = "is_opposite lacks_receiver other_overrides own_members unusual_types"


class Candidates(NamedTuple):
    """One method, with its candidates' features."""

    project: str
    evidence: str
    given: ParsedComponent
    others: list[Component]
    origins: list[str]
    is_known: Mask
    names: list[str]
    values: Floats

    def key(self, place: int) -> tuple[str, str, str]:
        return pair_key(self.project, self.given.component, self.others[place])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--review", type=Path, help="write the likeliest pairs that have no label yet to this file")
    parser.add_argument("--review-helpers", type=Path, help="only write general-looking helpers to this file")
    dataset, arguments = Dataset.from_arguments(parser)
    if arguments.review_helpers:
        entries = (
            f"### {json.dumps([project, method_key(each.component)])}\n{excerpt(each)}\n"
            for project, each in general_helpers(dataset)
        )
        arguments.review_helpers.write_text("".join(entries))
        return
    known = originals(dataset)
    Precedents.of([Example.of(each.given) for each in known], [each.equivalents for each in known]).save(
        SHIPPED_PRECEDENTS
    )
    examples = [
        *kept("ordinary-methods", partial(ordinary_examples, dataset)),
        *kept("helpers", partial(helper_examples, dataset)),
        *kept("copies", partial(copy_examples, dataset)),
    ]
    labels = {tuple(each[:3]): each[3] for each in map(json.loads, LABELS.read_text().splitlines())}
    table = _table(examples, labels)
    trees, held_out = fit_trees(table, RISING.split(), FALLING.split(), TREES, DEPTH)
    trees.save(decision_file("methods"))
    counts = ", ".join(f"{count:,} {name}" for name, count in Counter(each.evidence for each in examples).items())
    what = f"Methods by the evidence for them ({counts}), and {len(labels):,} model-labelled pairs."
    sources = ["OpenJDK 17: the exported sources of src.zip", "Guava: the API of Debian's jar"]
    sources += sources_record(dataset, FITTED, "its code and commits")
    record_sources(decision_file("methods"), "fit_duplicates", what, sources)
    about = f"Vectors of the names and bodies of {len(known):,} helpers, and their equivalents, partly model-labelled."
    record_sources(SHIPPED_PRECEDENTS, "fit_duplicates", about, sources)
    print(what)
    if arguments.review:
        arguments.review.write_text("".join(_to_review(dataset, examples, held_out, labels)))


@cache
def libraries(dataset: Dataset) -> ComponentIndex:
    compiled = [library_source(dataset.jdk), library_source(dataset.jars / "guava.jar")]
    return ComponentIndex([*compiled, *(clone_as_library(dataset, each) for each in UTILITY_LIBRARIES)])


@cache
def helpers(dataset: Dataset) -> list[Helper]:
    return kept("known-helpers", lambda: known_helpers(dataset, Equivalents(libraries(dataset))))


def originals(dataset: Dataset) -> list[Helper]:
    return [each for each in helpers(dataset) if each.evidence != "renamed"]


def helper_examples(dataset: Dataset) -> list[Candidates]:
    parts = in_workers(partial(_of_helpers, dataset), chunks(helpers(dataset), 200))
    return [each for part in parts for each in part]


def copy_examples(dataset: Dataset) -> list[Candidates]:
    """In real code a copy mostly keeps its name, which would teach that the name decides."""
    own = [each for each in originals(dataset) if not (each.given.own_members or is_stub(each.given))]
    rows = Index.of([component_segment([each.given for each in own])])
    index = ComponentIndex([ComponentSource(Origin.WORKSPACE, Origin.WORKSPACE.value, Path(), rows)])
    found = (_candidates(index, each, rows.live, _precedents_for(dataset, each)) for each in copies_of(own, COPIES))
    return [each for each in found if each]


def ordinary_examples(dataset: Dataset) -> list[Candidates]:
    libraries(dataset)
    return [each for part in in_workers(partial(_of_workspace, dataset), WORKSPACES) for each in part]


def _of_helpers(dataset: Dataset, some: Sequence[Helper]) -> list[Candidates]:
    index, generator, found = libraries(dataset), random.Random(0), []
    for helper in some:
        present = [each.is_jdk or (each.label != helper.project and generator.random() < 0.7) for each in index.sources]
        allowed = np.array(present)[index.source_numbers] & others(index, helper.given.component)
        found.append(_candidates(index, helper, allowed, _precedents_for(dataset, helper)))
    return [each for each in found if each]


def _of_workspace(dataset: Dataset, repository: str) -> list[Candidates]:
    root, generator, found = dataset.clone(repository), random.Random(0), []
    index = ComponentIndex([clone_as_workspace(root), *libraries(dataset).sources])
    for given in random_methods(root, index.sources[0].components, seed=0):
        is_stubbed, has_libraries = generator.random() < SHARE_AS_STUBS, generator.random() < 0.5
        if not could_be_duplicate(given):
            continue
        caller = Caller(root, given.component.path, given.component.package).inside(given)
        allowed = index.usable(caller) & others(index, given.component) & (has_libraries | (index.source_numbers < 2))
        if is_stubbed:  # a finished method's neighbours and copies were not there when it was a stub
            given, allowed = (
                replace(given, code=STUB, own_members=()),
                allowed & (index.rows.owners != identity(caller.path)),
            )
        helper = Helper(given, frozenset(), "ordinary", root.name)
        found.append(_candidates(index, helper, allowed, _precedents_for(dataset, helper)))
        if len(found) == METHODS_PER_WORKSPACE:
            break
    return [each for each in found if each]


@cache
def _projects_and_names(dataset: Dataset) -> Array:
    return np.array([(each.project, each.given.component.simple_name) for each in originals(dataset)]).T


def _precedents_for(dataset: Dataset, helper: Helper) -> Precedents:
    """A user's method is not among the precedents, so neither is an example's project, nor the source of its name."""
    projects, names = _projects_and_names(dataset)
    lent_its_name = (names == helper.given.component.simple_name) & (helper.evidence == "renamed")
    return shipped_precedents().only((projects != helper.project) & ~lent_its_name)


def _candidates(index: ComponentIndex, helper: Helper, allowed: Mask, precedents: Precedents) -> Candidates | None:
    found = candidates_for(index, helper.given, allowed)
    if not len(found.rows):
        return None
    features, names = method_features(found, precedents), np.array(list(map(short_name, found.components)))
    best_overload = np.where(names[:, None] == names, found.types, 0).max(axis=1)
    is_known = np.isin(names, list(helper.equivalents)) & (found.types >= best_overload - 0.1)
    is_kept = is_known | (np.argsort(np.argsort(-features["overall"])) < CANDIDATES_KEPT)
    origins = [index.sources[number].label for number in index.source_numbers[found.rows[is_kept]]]
    values, components = as_matrix(features, list(features))[is_kept], list(compress(found.components, is_kept))
    return Candidates(
        helper.project, helper.evidence, helper.given, components, origins, is_known[is_kept], list(features), values
    )


def _table(examples: list[Candidates], labels: dict[tuple[str, ...], bool]) -> Table:
    targets, weights = (
        np.concatenate(each) for each in zip(*(_targets(each, labels) for each in examples), strict=True)
    )
    groups = [each.given.component.simple_name for each in examples for _ in each.others]
    return Table(examples[0].names, np.concatenate([each.values for each in examples]), targets, weights, groups)


def _targets(found: Candidates, labels: dict[tuple[str, ...], bool]) -> tuple[Mask, Floats]:
    column = dict(zip(found.names, found.values.T, strict=True))
    if found.evidence != "ordinary":
        known = {short_name(each) for each, is_known in zip(found.others, found.is_known, strict=True) if is_known}
        is_overload = np.array([short_name(each) in known for each in found.others])
        beside = BESIDE_HELPER_WEIGHT * bool(known or found.evidence == "model-labelled helper") * ~is_overload
        return found.is_known, np.where(found.is_known, max(found.is_known.sum(), 1) ** -0.5, beside)
    given = [labels.get(found.key(place)) for place in range(len(found.others))]
    is_labelled, is_useful = np.array([each is not None for each in given]), np.array(list(map(bool, given)))
    # A label is for the overload that was shown. A look-alike without a label is not known to be a negative.
    names = np.array([each.name for each in found.others])
    is_shown = column["overall"] == np.where(names[:, None] == names, column["overall"], -np.inf).max(axis=1)
    is_unsure = _is_look_alike(column) | is_useful.any() & (column["name_terms"] > 0.8)
    return is_useful, np.where(is_labelled, LABELLED_WEIGHT * is_shown / max(is_labelled.sum(), 1) ** 0.5, ~is_unsure)


def _is_look_alike(column: dict[str, Floats]) -> Mask:
    is_copy = (column["same_token_pairs"] > 0.7) & (column["code_terms"] > 0.7)
    is_twin = (column["name_terms"] > 0.99) & (column["types"] > 0.9) & (column["lacks_receiver"] == 0)
    is_alike: Mask = is_copy | is_twin
    return is_alike


def _to_review(
    dataset: Dataset, examples: list[Candidates], held_out: Floats, labels: dict[tuple[str, ...], bool]
) -> Iterator[str]:
    """List each ordinary method's likeliest candidate, the likeliest first. A look-alike counts as fairly likely."""
    pairs = []
    for found, chances in zip(
        examples, np.split(held_out, np.cumsum([len(each.others) for each in examples])), strict=False
    ):
        chances = chances + 0.1 * _is_look_alike(dict(zip(found.names, found.values.T, strict=True)))
        if (
            found.evidence == "ordinary"
            and found.key(place := int(chances.argmax())) not in labels
            and chances[place] > 0.08
        ):
            pairs.append((chances[place], found, place))
    for _, found, place in sorted(pairs, key=lambda pair: -pair[0]):
        yield review_entry(
            dataset.clone(found.project), found.key(place), found.given, found.origins[place], found.others[place]
        )


if __name__ == "__main__":
    main()

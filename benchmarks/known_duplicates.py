"""Helpers whose equivalent in a library is known, from labels that public code holds already."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from dataset import Dataset
from mining import mined
from replacements import Replacement, replacements, wrapped_by
from review import method_key
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.duplicates.eligibility import could_be_duplicate, is_stub
from waypost_model.components.duplicates.precedents import short_name
from waypost_model.components.extract.sources import extract_named_on
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.types import is_everyday_type, type_fit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.git import read_blobs
from waypost_model.languages.declarations import Kind, Visibility
from waypost_model.languages.file_kinds import is_test
from waypost_model.text.decoding import decode
from waypost_model.text.terms import STOP_WORDS, split_identifier

LEAST_FIT_OF_TWIN, LEAST_FIT_OF_REPLACEMENT = 0.9, 0.75
LEAST_COSINE_OF_ONE_WORD_TWIN = 0.45
MOST_PER_NAME = 6
"""Or the overloads of a few methods, one for each primitive type, would be most of the examples."""
SHORTEST_COPY = 90
STUB = "{}"
LABELS = Path(__file__).with_name("labels") / "helpers.jsonl"

_EMPTY_WORDS = frozenset(
    {"returns", "given", "specified", "gets", "get", "checks", "check", "tests", "whether", "method"}
)


class Helper(NamedTuple):
    given: ParsedComponent
    equivalents: frozenset[str]
    """Each is `Class.method`."""
    evidence: str
    project: str


class Equivalents:
    """The methods of the libraries, by their simple names."""

    def __init__(self, libraries: ComponentIndex) -> None:
        self._by_name = defaultdict[str, list[tuple[str, Component]]](list)
        for row in np.flatnonzero(libraries.is_kind(Kind.METHOD) & (libraries.column(Components.is_deprecated) == 0)):
            component = libraries.component(int(row))
            self._by_name[component.simple_name].append(
                (libraries.sources[libraries.source_numbers[row]].label, component)
            )

    def twins(self, given: ParsedComponent, project: str, name: str = "") -> frozenset[str]:
        """A twin has the same name and takes the same types. One word alone must also agree with what the body does."""
        component, table = given.component, shipped_static_vectors()
        fitting = [
            other
            for library, other in self._by_name.get(name or component.simple_name, ())
            if library != project and component.parameter_types
            if (fit := type_fit(component.parameter_types, component.returns, other)).score >= LEAST_FIT_OF_TWIN
            if not fit.lacks_receiver
        ]
        if fitting and not name and len(split_identifier(component.simple_name)) == 1:
            own, *others = table.of_texts([component.summary or given.code[:300], *(each.summary for each in fitting)])
            fitting = [
                f for f, vector in zip(fitting, others, strict=True) if vector @ own >= LEAST_COSINE_OF_ONE_WORD_TWIN
            ]
        return frozenset(map(short_name, fitting))

    def of(self, replacement: Replacement) -> frozenset[str]:
        """Return the method that is named and its twins, if a library has it and it takes about the same types."""
        given, name = replacement.given.component, replacement.name.rpartition(".")[2]
        named = (
            other
            for library, other in self._by_name.get(name, ())
            if short_name(other) == replacement.name and library != replacement.project
        )
        if all(
            type_fit(given.parameter_types, given.returns, other).score < LEAST_FIT_OF_REPLACEMENT for other in named
        ):
            return frozenset()
        return self.twins(replacement.given, replacement.project, name) | {replacement.name}

    def with_twins(self, given: ParsedComponent, project: str, names: Sequence[str]) -> frozenset[str]:
        return frozenset(names).union(*(self.twins(given, project, name.rpartition(".")[2]) for name in names))


def known_helpers(dataset: Dataset, equivalents: Equivalents) -> list[Helper]:
    methods = _main_methods(dataset)
    wrappers = (Replacement(each, name, "wrapper", project) for project, each in methods for name in wrapped_by(each))
    named = _thinned(
        [
            Helper(r.given, found, r.evidence, r.project)
            for r in (*replacements(dataset), *wrappers)
            if (found := equivalents.of(r))
        ]
    )
    named = [
        each._replace(given=replace(each.given, code=STUB, own_members=())) if _delegates(each) else each
        for each in named
    ]
    twins = [
        Helper(each, found, "twin", project)
        for project, each in methods
        if each.component.is_static and not is_stub(each) and (found := equivalents.twins(each, project))
    ]
    twins = [_with_members(dataset, each) for each in _thinned(twins) if not _delegates(each)]
    twins = [each for each in twins if not each.given.own_members]  # such a twin mostly shares only its name
    labels = {tuple(each[:2]): each[2] for each in map(json.loads, LABELS.read_text().splitlines())}
    labelled = [
        _with_members(
            dataset, Helper(each, equivalents.with_twins(each, project, names), "model-labelled helper", project)
        )
        for project, each in general_helpers(dataset)
        if (names := labels.get((project, method_key(each.component)))) is not None
    ]
    with_bodies = [*twins, *(each for each in labelled if each.equivalents)]
    return list(_varied([*named, *twins, *labelled, *_renamed(with_bodies, [*named, *with_bodies])]))


def general_helpers(dataset: Dataset) -> list[tuple[str, ParsedComponent]]:
    """List, in a random order, the short static or private methods that take and return only the JDK's types."""
    found = {
        each.code: (project, each)
        for project, each in _main_methods(dataset)
        if (each.component.is_static or each.component.visibility is Visibility.PRIVATE) and 40 < len(each.code) < 550
        if each.component.facets["parameter_types"] != "none" and "user defined" not in each.component.facets.values()
        if all(
            is_everyday_type(name) or name.endswith(("Stream", "Reader", "Writer", "Date", "Time"))
            for name in each.component.parameter_types
        )
        if each.code.count(";") > 1 or "?" in each.code or "&&" in each.code or "||" in each.code
    }
    return random.Random(0).sample(list(found.values()), len(found))


def copies_of(helpers: Sequence[Helper], count: int) -> Iterator[Helper]:
    """Copy some helpers under another's name. A copy does the job of each helper that shares an equivalent with it."""
    generator = random.Random(0)
    for helper in generator.sample([each for each in helpers if len(each.given.code) >= SHORTEST_COPY], count):
        alike = [each.given.component for each in helpers if each is helper or each.equivalents & helper.equivalents]
        own = helper.given.component
        names = {each.simple_name for each in alike} - {own.simple_name}
        name = generator.choice(sorted(names) or [generator.choice(helpers).given.component.simple_name])
        component = msgspec.structs.replace(own, name=f"Copy.{name}", package="", path="Copy.java", summary="")
        code = _edited(helper.given.code, generator)
        given = replace(helper.given, component=component, doc="", code=code)
        yield Helper(given, frozenset(map(short_name, alike)), "copy", helper.project)


def _edited(code: str, generator: random.Random) -> str:
    """Copies drift, so most lose a line of their body."""
    lines = code.split("\n")
    if len(lines) > 5 and generator.random() < 0.7:
        del lines[generator.randrange(1, len(lines) - 1)]
    return "\n".join(lines)


def _main_methods(dataset: Dataset) -> list[tuple[str, ParsedComponent]]:
    methods = ((part.project.partition("/")[0], each) for part in mined(dataset) for each in part.components)
    return [
        (project, each) for project, each in methods if could_be_duplicate(each) and not is_test(each.component.path)
    ]


def _delegates(helper: Helper) -> bool:
    return any(f".{name.rpartition('.')[2]}(" in helper.given.code for name in helper.equivalents)


def _thinned(helpers: list[Helper]) -> list[Helper]:
    by_name = defaultdict[str, dict[tuple[str, str], Helper]](dict)
    for each in random.Random(0).sample(helpers, len(helpers)):
        by_name[min(each.equivalents)].setdefault((each.project, each.given.component.name), each)
    return [each for found in by_name.values() for each in list(found.values())[:MOST_PER_NAME]]


def _with_members(dataset: Dataset, helper: Helper) -> Helper:
    component = helper.given.component
    (data,) = read_blobs(dataset.clone(helper.project), [f"HEAD:{component.path}"])
    return helper._replace(given=extract_named_on(component.path, decode(data or b""), component.line)[-1])


def _renamed(helpers: Sequence[Helper], others: Sequence[Helper]) -> Iterator[Helper]:
    """Twins share a name, as home-made helpers seldom do. So each also takes the names that others gave the job."""
    generator, donors = random.Random(0), defaultdict[str, set[str]](set)
    for each in others:
        for name in each.equivalents:
            donors[name].add(each.given.component.simple_name)
    for helper in helpers:
        own, taken = helper.given.component, {name.rpartition(".")[2] for name in helper.equivalents}
        names = sorted({name for each in helper.equivalents for name in donors[each]} - taken - {own.simple_name})
        names = generator.sample(names, min(len(names), 2))
        if len(words := [word for word in split_identifier(own.summary) if word not in STOP_WORDS | _EMPTY_WORDS]) > 1:
            names.append(words[0].removesuffix("s") + "".join(map(str.title, words[1 : generator.choice((2, 3))])))
        for name in names:
            component = msgspec.structs.replace(own, name=f"{own.class_qualified_name}.{name}")
            yield helper._replace(given=replace(helper.given, component=component), evidence="renamed")


def _varied(helpers: Sequence[Helper]) -> Iterator[Helper]:
    """Home-made helpers have less Javadoc than libraries, and are not always static."""
    generator = random.Random(0)
    for helper in helpers:
        given, keeps_doc, is_static = helper.given, generator.random() < 0.45, generator.random() < 0.7
        component = msgspec.structs.replace(
            given.component, summary=given.component.summary * keeps_doc, is_static=is_static
        )
        yield helper._replace(given=replace(given, component=component, doc=given.doc * keeps_doc))

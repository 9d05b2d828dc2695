"""Helpers whose equivalent in a library is known, from labels that public code holds already."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from dataset import Dataset
from mining import mined
from replacements import Replacement, replacements, wrapped_by
from waypost_model.components.component import Component, ParsedComponent
from waypost_model.components.duplicates.eligibility import could_be_duplicate, is_stub
from waypost_model.components.extract.sources import extract_named_on
from waypost_model.components.index.component_index import ComponentIndex
from waypost_model.components.index.rows import Components
from waypost_model.components.types import type_fit
from waypost_model.embedding.static import shipped_static_vectors
from waypost_model.git import read_blobs
from waypost_model.languages.declarations import Kind
from waypost_model.languages.file_kinds import is_test
from waypost_model.text.decoding import decode
from waypost_model.text.terms import split_identifier

LEAST_FIT_OF_TWIN, LEAST_FIT_OF_REPLACEMENT = 0.9, 0.65
LEAST_COSINE_OF_ONE_WORD_TWIN = 0.45
MOST_PER_NAME = 6
"""Or the overloads of a few methods, one for each primitive type, would be most of the examples."""
STUB = "{}"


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


def short_name(component: Component) -> str:
    return f"{component.class_name}.{component.simple_name}"


def known_helpers(dataset: Dataset, equivalents: Equivalents) -> list[Helper]:
    methods = [(part.project.partition("/")[0], each) for part in mined(dataset) for each in part.components]
    methods = [
        (project, each) for project, each in methods if could_be_duplicate(each) and not is_test(each.component.path)
    ]
    wrappers = (Replacement(each, name, "wrapper", project) for project, each in methods if (name := wrapped_by(each)))
    named = [
        Helper(r.given, found, r.evidence, r.project)
        for r in (*replacements(dataset), *wrappers)
        if (found := equivalents.of(r))
    ]
    twins = [
        Helper(each, found, "twin", project)
        for project, each in methods
        if each.component.is_static and not is_stub(each) and (found := equivalents.twins(each, project))
    ]
    twins = [_with_members(dataset, each) for each in _thinned(twins) if not _delegates(each)]
    named = [
        each._replace(given=replace(each.given, code=STUB, own_members=())) if _delegates(each) else each
        for each in _thinned(named)
    ]
    return list(_varied([*named, *twins, *_renamed(twins, named)]))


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


def _renamed(twins: Sequence[Helper], named: Sequence[Helper]) -> Iterator[Helper]:
    """Twins share a name, as home-made helpers seldom do. So each also takes the names that others gave the same job."""
    generator, donors = random.Random(0), defaultdict[str, dict[str, ParsedComponent]](dict)
    for each in named:
        for name in each.equivalents:
            donors[name][each.given.component.simple_name] = each.given
    for twin in twins:
        own = twin.given.component
        found = {
            name: donor
            for each in sorted(twin.equivalents)
            for name, donor in donors[each].items()
            if name != own.simple_name
        }
        for name in generator.sample(list(found), min(len(found), 3)):
            component = msgspec.structs.replace(
                own, name=f"{own.class_qualified_name}.{name}", summary=found[name].component.summary
            )
            yield twin._replace(
                given=replace(twin.given, component=component, doc=found[name].doc), evidence="renamed twin"
            )


def _varied(helpers: Sequence[Helper]) -> Iterator[Helper]:
    """Home-made helpers have less Javadoc than libraries, and are not always static."""
    generator = random.Random(0)
    for helper in helpers:
        given, keeps_doc, is_static = helper.given, generator.random() < 0.45, generator.random() < 0.7
        component = msgspec.structs.replace(
            given.component, summary=given.component.summary * keeps_doc, is_static=is_static
        )
        yield helper._replace(given=replace(given, component=component, doc=given.doc * keeps_doc))

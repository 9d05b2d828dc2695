"""Which methods a change adds. One that was only moved, renamed or edited is not new."""

from collections import Counter
from collections.abc import Iterable, Mapping

from waypost_model.components.catalog.anchors import anchor_for, has_distinctive_body
from waypost_model.components.component import ParsedComponent
from waypost_model.components.extract.sources import extract_components
from waypost_model.languages.declarations import Kind


def added_methods(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, list[int]]:
    """Both map the changed paths to their texts. Return the lines on which each file names a new method."""
    old, new = _methods(before), _methods(after)
    for identify in (_place, _header, _body):
        gone = Counter(map(identify, old))
        kept = gone & Counter(map(identify, new))
        old, new = (_without(methods, map(identify, methods), kept.copy()) for methods in (old, new))
    lines: dict[str, list[int]] = {}
    for method in new:
        lines.setdefault(method.component.path, []).append(method.component.line)
    return lines


def _methods(texts: Mapping[str, str]) -> list[ParsedComponent]:
    extracted = (each for path, text in sorted(texts.items()) for each in extract_components(path, text))
    return [each for each in extracted if each.component.kind is Kind.METHOD]


def _without(methods: list[ParsedComponent], keys: Iterable[object], matched: Counter[object]) -> list[ParsedComponent]:
    left = []
    for method, key in zip(methods, keys, strict=True):
        matched[key] -= 1
        if matched[key] < 0:
            left.append(method)
    return left


def _place(method: ParsedComponent) -> object:
    return method.component.path, method.component.symbol, method.component.parameter_types


def _header(method: ParsedComponent) -> object:
    return method.component.simple_name, method.component.parameter_types


def _body(method: ParsedComponent) -> object:
    return anchor_for(method, ()).fingerprint if has_distinctive_body(method, ()) else id(method)

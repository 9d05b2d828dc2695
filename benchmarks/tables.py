"""Benchmarks print Markdown, ready for docs/."""

from collections.abc import Iterable, Sequence


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(_cell, row))} |")
    print(flush=True)


def _cell(value: object) -> str:
    return f"{value:.3f}".removeprefix("0") if isinstance(value, float) else str(value)

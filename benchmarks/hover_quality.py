"""The hover: does it name a home-made helper's equivalent, and how often does it speak on real code?"""

import argparse
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dataset import Dataset
from tables import print_table
from waypost_model.components.component import Component
from waypost_model.components.extract.sources import extract_components
from waypost_model.components.index.rows import Components, component_in
from waypost_model.languages.declarations import Kind
from waypost_server.service.found_components import FoundComponent
from waypost_server.service.params import DocumentPosition
from waypost_server.service.positions import Position
from waypost_server.service.reuse import suggest
from waypost_server.service.session import BatchSession, Session

HELPERS = Path(__file__).with_name("helpers")
SAMPLE = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the sample of Tomcat's methods; 0 was used for tuning")
    parser.add_argument("--read", type=int, default=0, metavar="N", help="print the first N hovers on Tomcat")
    dataset, arguments = Dataset.from_arguments(parser)
    libraries = [str(dataset.jdk), str(dataset.clone("commons-lang"))]
    with tempfile.TemporaryDirectory() as empty:
        session = BatchSession(Path(empty), {"libraries": libraries}, waits_for_download=True)
        session.snapshot()
    rows = []
    for file in [HELPERS / "Tuning.java", HELPERS / "HeldOut.java"][: 1 + bool(arguments.seed)]:
        outcomes = [
            any(found.short_name in wanted for found in shown) for wanted, shown in helper_hovers(session, file)
        ]
        rows.append([file.name, len(outcomes), np.mean(outcomes)])
    print_table(["", "helpers", "equivalent listed"], rows)

    session = BatchSession(dataset.clone("tomcat"), {"libraries": libraries[:1]})
    fired = ((place, method, shown) for place, method, shown in random_hovers(session, arguments.seed) if shown)
    spoke = 0
    for number, (place, method, shown) in enumerate(fired, 1):
        spoke += place < SAMPLE
        if number <= arguments.read:
            print(f"{number}. {method.class_name}: {method.signature}  {method.summary[:90]}")
            print(*(f"     {found.short_name}: {found.signature}  {found.summary[:70]}" for found in shown), sep="\n")
        elif place >= SAMPLE:
            break
    print(f"It speaks on {spoke} of {SAMPLE} random methods of Tomcat.")


def helper_hovers(session: Session, file: Path) -> Iterator[tuple[list[str], list[FoundComponent]]]:
    text = file.read_text()
    for extract in extract_components(file.name, text)[1:]:
        label = text.split("\n")[extract.component.first_line - 1]
        yield label.partition("=")[2].split(), _hover(session, file, extract.component)


def random_hovers(session: Session, seed: int) -> Iterator[tuple[int, Component, list[FoundComponent]]]:
    root, index = session.roots[0], session.snapshot().components.index.sources[0].components
    rows = np.flatnonzero(index.live & (index.column(Components.kind) == Kind.METHOD))
    order = rows[np.argsort(index.column(Components.group)[rows], kind="stable")].tolist()
    random.Random(seed).shuffle(order)
    for place, row in enumerate(order):
        method = component_in(index, row)
        yield place, method, _hover(session, root / method.path, method)


def _hover(session: Session, file: Path, method: Component) -> list[FoundComponent]:
    return suggest(session, DocumentPosition(file.absolute().as_uri(), Position(method.line, len(method.lead))))


if __name__ == "__main__":
    main()

"""Keeping the catalog's entries searchable."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from waypost_model.components.catalog import Catalog
from waypost_model.components.component import Component
from waypost_model.components.extraction import Extract
from waypost_model.components.rows import component_row
from waypost_model.errors import WaypostError
from waypost_model.index.indexing import segment_of
from waypost_model.index.snapshot import Index
from waypost_model.progress import Progress
from waypost_server.workspace.catalog_file import CatalogFile, Located
from waypost_server.workspace.chore import Chore, Steps


class Curator(Chore):
    title = "catalog"

    def __init__(self, root: Path, buffers: Mapping[str, str]) -> None:
        self.index = Index()
        self.catalog = Catalog([])
        self.followed: set[str] = set()
        """The Java files that entries point into."""
        self._root, self._buffers = root, buffers

    def run(self, progress: Progress) -> Steps:
        file = CatalogFile(self._root, self._buffers)
        try:
            sheet = file.read()
        except WaypostError as error:
            self.index, self.catalog, self.note = Index(), Catalog([]), f"The catalog is not used: {error}."
            return
        located = [file.locate(entry) for entry in sheet.entries]
        extracts = [curated(found) for found in located]
        segment = segment_of(component_row(extract, extract.component.path) for extract in extracts)
        self.index = Index.of([segment] if segment else [])
        self.catalog = Catalog([found.entry for found in located])
        self.followed = {place[0] for found in located if (place := found.entry.java_line)}
        self.note = f"A row of the catalog is left out: {sheet.problems[0]}." if sheet.problems else ""
        yield from ()


def curated(located: Located) -> Extract:
    """An entry as a component: what the team declared, over what its code shows."""
    entry, extract = located.entry, located.extract
    if extract is None:
        path, line = entry.java_line or (entry.location, 0)
        extract = Extract(Component(entry.name, signature=entry.signature, path=path, line=line))
    derived = extract.component.facets
    declared = tuple(name for name, value in entry.facets.items() if derived.get(name) != value)
    summary = entry.summary or extract.component.summary
    facets = derived | dict(entry.facets)
    component = replace(extract.component, name=entry.name, summary=summary, facets=facets, declared=declared)
    return Extract(component, f"{extract.doc} {facets.get('domain', '')}", extract.code)

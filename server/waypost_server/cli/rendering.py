"""Answers as text for people."""

from collections.abc import Iterator, Mapping

from waypost_server.cli.terminal import clickable, printable, styled
from waypost_server.service.catalog import Entries, Listed, LookedUp
from waypost_server.service.components import FoundComponent
from waypost_server.service.status import Status

MOST_KINDS = 8
MOST_SKIPPED = 20


def component_lines(components: list[FoundComponent]) -> Iterator[str]:
    if not components:
        yield "No component matches."
    for rank, component in enumerate(components, 1):
        yield f"{rank:2}. {styled(component.name, bold=True)}  {styled(f'({component.provenance})', dim=True)}"
        yield from (f"    {printable(text)}" for text in (component.signature, component.summary) if text)
        yield f"    {styled(clickable(component.uri, component.range.start.line), fg='cyan')}"


def catalog_lines(answer: Entries | LookedUp) -> Iterator[str]:
    yield printable(answer.message)
    yield from _entry_lines(answer.entries if isinstance(answer, Entries) else answer.matches)
    if isinstance(answer, LookedUp) and answer.nearest:
        yield from ["", "Nearest:", *_entry_lines(answer.nearest)]


def _entry_lines(entries: list[Listed]) -> Iterator[str]:
    for entry in entries:
        missing = styled("  (missing)", fg="red") if entry.missing else ""
        yield f"{styled(entry.name, bold=True)}  {styled(entry.location, fg='cyan')}{missing}"
        if entry.summary:
            yield f"    {printable(entry.summary)}"
        if entry.differs:
            yield f"    differs: {styled(_facet_list(entry.differs), fg='yellow')}"
        elif entry.facets:
            yield f"    {styled(_facet_list(entry.facets), dim=True)}"


def status_lines(status: Status) -> Iterator[str]:
    for folder in status.folders:
        yield styled(folder.root, bold=True)
        yield f"  {folder.files:,} source files, {folder.resources:,} resources and build files"
        if kinds := [f"{count:,} {kind}" for kind, count in folder.unranked.items()]:
            yield printable(f"  not ranked: {', '.join(kinds[:MOST_KINDS])}{', ...' * (len(kinds) > MOST_KINDS)}")
        yield f"  {folder.commits:,} commits, {folder.components:,} components"
        yield f"  catalog entries: {folder.catalog:,}; ranker: {'trained here' if folder.trained else 'as shipped'}"
    for library in status.libraries:
        yield f"{styled(library.name, bold=True)}: {library.components:,} components ({printable(library.location)})"
    if status.skipped:
        yield f"Skipped ({len(status.skipped)}):"
        yield from (printable(f"  {file.path}: {file.reason}") for file in status.skipped[:MOST_SKIPPED])
    if len(status.skipped) > MOST_SKIPPED:
        yield "  ... --json lists the rest"
    yield ("Ready." if status.ready else printable(f"Pending: {', '.join(status.pending)}. Run `waypost index`."))


def _facet_list(facets: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in facets.items())

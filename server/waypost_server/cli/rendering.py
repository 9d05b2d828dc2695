"""Answers as text for people."""

from collections.abc import Iterator, Mapping

from waypost_server.cli.terminal import clickable, printable, styled
from waypost_server.service.catalog import Entries, Listed, LookedUp
from waypost_server.service.components import Found
from waypost_server.service.found_components import FoundComponent
from waypost_server.service.reuse import Checked
from waypost_server.service.status import Status

MOST_KINDS = 8
MOST_OVERLOADS = 8
MOST_SKIPPED = 20


def component_lines(answer: Found) -> Iterator[str]:
    if answer.hint:
        yield answer.hint
    for rank, component in enumerate(answer.components, 1):
        yield from _component_lines(f"{rank:2}. ", component)
        if rank == 1:
            yield from (styled(f"    also {each.signature}", dim=True) for each in component.overloads[:MOST_OVERLOADS])


def duplicate_lines(answer: Checked) -> Iterator[str]:
    for each in answer.duplicates:
        place = styled(clickable(each.uri, each.range.start.line), bold=True)
        yield f"{place}: {printable(each.signature)} may exist already"
        for component in each.components:
            yield from _component_lines(f"{component.score:6.0%}  ", component)
        yield ""
    yield answer.verdict


def _component_lines(label: str, component: FoundComponent) -> Iterator[str]:
    indent, more = " " * len(label), len(component.overloads)
    signature = component.signature + f"  (+{more} overload{'s' * (more > 1)})" * bool(more)
    yield f"{label}{styled(component.name, bold=True)}  {styled(f'({component.provenance})', dim=True)}"
    yield from (indent + printable(text) for text in (signature, component.summary) if text)
    yield indent + styled(clickable(component.uri, component.range.start.line), fg="cyan")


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
    if status.unresolved:
        yield f"Not resolved ({len(status.unresolved)}):"
        yield from (printable(f"  {each.dependency}: {each.reason}") for each in status.unresolved[:MOST_SKIPPED])
    if status.skipped:
        yield f"Skipped ({len(status.skipped)}):"
        yield from (printable(f"  {file.path}: {file.reason}") for file in status.skipped[:MOST_SKIPPED])
    if max(len(status.skipped), len(status.unresolved)) > MOST_SKIPPED:
        yield "  ... --json lists the rest"
    ready = "Ready, without what is not resolved." if status.unresolved else "Ready."
    yield (ready if status.ready else printable(f"Pending: {', '.join(status.pending)}. Run `waypost index`."))


def _facet_list(facets: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in facets.items())

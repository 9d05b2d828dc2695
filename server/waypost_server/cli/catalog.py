"""`waypost catalog`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from waypost_server.cli import options
from waypost_server.cli.terminal import print_json, printable, progress_bars

if TYPE_CHECKING:
    from waypost_server.answers.catalog import Entries, LookedUp
    from waypost_server.workspace.catalog_file import CatalogFile


@click.group()
def catalog() -> None:
    """Keep the team's curated components, in .waypost/catalog.csv."""


@catalog.command()
@options.facets
@options.root
@options.limit
@options.as_json
def lookup(facets: dict[str, str], root: Path, limit: int, as_json: bool) -> None:
    """Show the entries that have all these facets, or else the nearest ones."""
    from waypost_server.answers import catalog

    _print(catalog.lookup(root, catalog.current(_file(root)), facets, limit), as_json)


@catalog.command()
@click.argument("location")
@click.option("--name", default="", help="Default: the Java name, or the location's last part.")
@click.option("--summary", default="", help="What it does. Default: its Javadoc's first sentence.")
@options.facets
@options.root
@options.as_json
def add(location: str, name: str, summary: str, facets: dict[str, str], root: Path, as_json: bool) -> None:
    """Add a component. LOCATION is a path or a URL; a Java FILE:LINE fills in its own facets."""
    from waypost_model.components.catalog import Entry
    from waypost_model.components.history_facets import HistoryFacets
    from waypost_server.answers import catalog
    from waypost_server.workspace.workspace import Workspace

    def history() -> HistoryFacets:
        with progress_bars() as progress:
            return HistoryFacets(Workspace([root]).finish(progress, only_localization=True).folders[0].corpus.past)

    entry = Entry(name, catalog.relative_location(root, Path.cwd(), location), facets, summary=summary)
    _print(catalog.add(_file(root), entry, history), as_json)


@catalog.command()
@click.argument("entry")
@options.root
@options.as_json
def remove(entry: str, root: Path, as_json: bool) -> None:
    """Remove the ENTRY with this name or location."""
    from waypost_server.answers import catalog

    _print(catalog.remove(_file(root), catalog.relative_location(root, Path.cwd(), entry)), as_json)


@catalog.command("list")
@click.option("--limit", type=click.IntRange(1), help="Most entries. Default: all.")
@options.root
@options.as_json
def list_entries(limit: int | None, root: Path, as_json: bool) -> None:
    """Show the entries."""
    from waypost_server.answers import catalog

    _print(catalog.list_entries(_file(root), limit), as_json)


@catalog.command("import")
@click.argument("file", type=options.EXISTING_FILE)
@options.root
@options.as_json
def import_csv(file: Path, root: Path, as_json: bool) -> None:
    """Add the rows of a CSV FILE: all of them, or none if one is wrong."""
    from waypost_server.answers import catalog

    _print(catalog.import_csv(_file(root), file), as_json)


@catalog.command("export")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
@options.root
@options.as_json
def export_csv(file: Path, root: Path, as_json: bool) -> None:
    """Write the entries as CSV, to FILE or to standard output."""
    from waypost_server.answers import catalog

    if file != Path("-"):
        _print(catalog.export_csv(_file(root), file.absolute()), as_json)
    elif as_json:
        print_json({"csv": catalog.as_csv(_file(root))})
    elif sys.stdout.isatty():
        click.echo("\n".join(map(printable, catalog.as_csv(_file(root)).splitlines())))
    else:
        click.echo(catalog.as_csv(_file(root)).encode(), nl=False)


def _file(root: Path) -> "CatalogFile":
    from waypost_server.workspace.catalog_file import CatalogFile

    return CatalogFile(root, {})


def _print(answer: "Entries | LookedUp", as_json: bool) -> None:
    from waypost_server.answers.catalog import Entries
    from waypost_server.cli.rendering import entry_lines

    if as_json:
        print_json(answer)
        return
    lines = [
        printable(answer.message),
        *entry_lines(answer.entries if isinstance(answer, Entries) else answer.matches),
    ]
    if not isinstance(answer, Entries) and answer.nearest:
        lines += ["", "Nearest:", *entry_lines(answer.nearest)]
    click.echo("\n".join(lines))

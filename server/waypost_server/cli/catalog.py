"""`waypost catalog`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from waypost_server.cli import options
from waypost_server.cli.asking import ask
from waypost_server.cli.terminal import print_json, printable

if TYPE_CHECKING:
    from waypost_server.service.catalog import Entries, LookedUp


@click.group()
def catalog() -> None:
    """Keep the team's curated components, in .waypost/catalog.csv."""


@catalog.command()
@options.facets
@options.root
@options.limit
@options.as_json
def lookup(facets: options.Facets, root: Path, limit: int, as_json: bool) -> None:
    """Show the entries that have all these facets, or else the nearest ones."""
    from waypost_server.service.catalog import CatalogParams, lookup

    _print(ask(root, lookup, CatalogParams(facets=facets, limit=limit)), as_json)


@catalog.command()
@click.argument("location")
@click.option("--name", default="", help="Default: the name in the code, or the location's last part.")
@click.option("--summary", default="", help="What it does. Default: its Javadoc's first sentence.")
@options.facets
@options.root
@options.as_json
def add(location: str, name: str, summary: str, facets: options.Facets, root: Path, as_json: bool) -> None:
    """Add a component. LOCATION is a path or a URL; a Java FILE:LINE fills in its own facets."""
    from waypost_server.service.catalog_edits import CatalogAdd, add

    _print(ask(root, add, CatalogAdd(_from_here(root, location), name, summary, facets=facets)), as_json)


@catalog.command()
@click.argument("entry")
@click.option("--name", help="Its new name.")
@click.option("--summary", help="Its new summary.")
@click.option("--location", help="Where its code is now, as for a missing entry.")
@options.facets
@options.root
@options.as_json
def edit(
    entry: str,
    name: str | None,
    summary: str | None,
    location: str | None,
    facets: options.Facets,
    root: Path,
    as_json: bool,
) -> None:
    """Change the ENTRY with this name or location, and record where its code is now.

    `--facet NAME=` clears a facet.
    """
    from waypost_server.service.catalog_edits import CatalogChange, edit

    params = CatalogChange(
        _from_here(root, entry), name, summary, location and _from_here(root, location), facets=facets
    )
    _print(ask(root, edit, params), as_json)


@catalog.command()
@click.argument("entry")
@options.root
@options.as_json
def remove(entry: str, root: Path, as_json: bool) -> None:
    """Remove the ENTRY with this name or location."""
    from waypost_server.service.catalog_edits import EntryParams, remove

    _print(ask(root, remove, EntryParams(_from_here(root, entry))), as_json)


@catalog.command("list")
@click.option("--limit", type=click.IntRange(1), help="Most entries. Default: all.")
@options.root
@options.as_json
def list_entries(limit: int | None, root: Path, as_json: bool) -> None:
    """Show the entries."""
    from waypost_server.service.catalog import CatalogParams, list_entries

    _print(ask(root, list_entries, CatalogParams(limit=limit)), as_json)


@catalog.command("import")
@click.argument("file", type=options.EXISTING_FILE)
@options.root
@options.as_json
def import_csv(file: Path, root: Path, as_json: bool) -> None:
    """Add the rows of a CSV FILE: all of them, or none if one is wrong."""
    from waypost_server.service.catalog import CatalogTransfer
    from waypost_server.service.catalog_edits import import_csv

    _print(ask(root, import_csv, CatalogTransfer(file.absolute().as_uri())), as_json)


@catalog.command("export")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), default="-")
@options.root
@options.as_json
def export_csv(file: Path, root: Path, as_json: bool) -> None:
    """Write the entries as CSV, to FILE or to standard output."""
    from waypost_server.service.catalog import CatalogTransfer, as_csv, export_csv

    if file != Path("-"):
        _print(ask(root, export_csv, CatalogTransfer(file.absolute().as_uri())), as_json)
    elif as_json:
        print_json({"csv": ask(root, as_csv, root)})
    elif sys.stdout.isatty():
        click.echo("\n".join(map(printable, ask(root, as_csv, root).splitlines())))
    else:
        click.echo(ask(root, as_csv, root).encode(), nl=False)


def _from_here(root: Path, location: str) -> str:
    from waypost_server.service.catalog_edits import relative_location

    return relative_location(root, Path.cwd(), location)


def _print(answer: "Entries | LookedUp", as_json: bool) -> None:
    from waypost_server.cli.rendering import catalog_lines

    print_json(answer) if as_json else click.echo("\n".join(catalog_lines(answer)))

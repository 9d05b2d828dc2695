"""Options that several commands share."""

from pathlib import Path

import click

from waypost_server.service.limits import DEFAULT_LIMIT, LARGEST_LIMIT

Facets = dict[str, str | int]

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _root(context: click.Context, parameter: click.Parameter, given: Path | None) -> Path:
    from waypost_server.workspace.discovery import enclosing_root

    return (given or enclosing_root(Path.cwd())).resolve()


def _facets(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> Facets:
    from waypost_model.components.facets import checked_facets

    for text in given:
        if "=" not in text:
            raise click.BadParameter(f"'{text}' is not of the form NAME=VALUE")
    pairs = ((text.partition("=")[0], text.partition("=")[2]) for text in given)
    return dict(checked_facets(pairs, may_clear=context.command.name == "edit"))


root = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=_root,
    help="The workspace. Default: the enclosing repository, else the current folder.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, as the language server sends it.")
limit = click.option(
    "--limit",
    type=click.IntRange(1, LARGEST_LIMIT),
    default=DEFAULT_LIMIT,
    show_default=True,
    help="Most results.",
)
facets = click.option(
    "--facet",
    "facets",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_facets,
    help="A facet's value; repeatable.",
)
libraries = click.option(
    "--library",
    "libraries",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="A jar, a source folder or a JDK to search too; repeatable.",
)
reports = click.option(
    "--reports",
    multiple=True,
    type=EXISTING_FILE,
    help="An export of your tracker's past reports; repeatable.",
)

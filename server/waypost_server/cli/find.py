"""`waypost find`."""

from pathlib import Path

import click

from waypost_server.cli import options
from waypost_server.cli.asking import ask
from waypost_server.cli.terminal import print_json, print_notes


@click.command()
@click.argument("query", nargs=-1)
@click.option("--like", metavar="FILE:LINE", help="A method or type that the components should resemble.")
@click.option(
    "--in",
    "where",
    multiple=True,
    type=click.Choice(["workspace", "tests", "jdk", "libraries", "catalog"], case_sensitive=False),
    help="Where to look. Repeatable. Default: everywhere but in tests.",
)
@options.facets
@options.libraries
@options.root
@options.limit
@options.as_json
def find(
    query: tuple[str, ...],
    like: str | None,
    where: tuple[str, ...],
    facets: options.Facets,
    libraries: tuple[Path, ...],
    root: Path,
    limit: int,
    as_json: bool,
) -> None:
    """Find components of the workspace, its libraries and the JDK.

    \b
    waypost find read a file into a string
    waypost find "List<String> split(String, char)"
    waypost find --like src/util/Text.java:42
    waypost find sort --facet recursion=recursive
    """
    from waypost_model.components.index.component_index import Where
    from waypost_server.cli.rendering import component_lines
    from waypost_server.service.components import FindComponents, find_components
    from waypost_server.service.params import DocumentPosition
    from waypost_server.service.positions import Position

    example = None
    if like is not None:
        file, line = _file_and_line(like, root)
        example = DocumentPosition(file.as_uri(), Position(line))
    params = FindComponents(" ".join(query), example, facets, where=list(map(Where, where)), limit=limit)
    answer = ask(root, find_components, params, libraries=libraries)
    print_notes(answer.notes)
    print_json(answer) if as_json else click.echo("\n".join(component_lines(answer)))


def _file_and_line(place: str, root: Path) -> tuple[Path, int]:
    name, _, line = place.rpartition(":")
    if not (name and line.isdecimal() and int(line) > 0):
        raise click.BadParameter(f"'{place}' is not of the form FILE:LINE", param_hint="--like")
    for file in (Path(name), root / name):
        if file.is_file():
            return file.resolve(), int(line) - 1
    raise click.BadParameter(f"there is no file {name}", param_hint="--like")

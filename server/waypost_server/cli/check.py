"""`waypost check`."""

from pathlib import Path

import click

from waypost_server.cli import options
from waypost_server.cli.asking import ask
from waypost_server.cli.terminal import print_json, print_notes


@click.command()
@click.argument("rev", required=False)
@click.option("--strict", is_flag=True, help="Exit with 1 if any exists already.")
@options.libraries
@options.root
@options.as_json
def check(rev: str | None, strict: bool, libraries: tuple[Path, ...], root: Path, as_json: bool) -> int:
    """List the methods added since REV that exist already. By default, those that are not committed yet.

    \b
    waypost check
    waypost check origin/main --strict
    """
    from waypost_server.cli.rendering import duplicate_lines
    from waypost_server.service.reuse import CheckReuse, check_reuse

    answer = ask(root, check_reuse, CheckReuse(rev), libraries=libraries)
    print_notes(answer.notes)
    print_json(answer) if as_json else click.echo("\n".join(duplicate_lines(answer)))
    return int(strict and bool(answer.duplicates))

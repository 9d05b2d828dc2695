"""The `waypost` command. Each command imports the engine only when it runs, which keeps `--help` instant."""

import os
import sys
from pathlib import Path

import click

from waypost_model import __version__
from waypost_model.errors import InputError, WaypostError
from waypost_model.process import tune
from waypost_server.cli import catalog, check, find, indexing, localize, training
from waypost_server.cli.terminal import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, "--version", prog_name="waypost", message="%(prog)s %(version)s")
def waypost() -> None:
    """Find the files that a bug report points to, and the components that already do a job.

    \b
    waypost localize report.txt
    waypost find "read a file into a string"
    """


for command in (
    localize.localize,
    training.evaluate,
    training.train,
    find.find,
    check.check,
    catalog.catalog,
    *indexing.COMMANDS,
):
    waypost.add_command(command)


def main() -> None:
    tune()
    sys.stdin = sys.stdin or Path(os.devnull).open()  # noqa: SIM115 - a closed one reads as empty
    os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112 - or Windows would run a repository's git.exe
    try:
        sys.exit(waypost.main(prog_name="waypost", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except InputError as error:
        _fail(str(error), 2)
    except WaypostError as error:
        _fail(str(error), 1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except click.Abort:
        _fail("interrupted", 130)


def _fail(message: str, status: int) -> None:
    click.echo(f"waypost: {printable(message)}", err=True)
    sys.exit(status)

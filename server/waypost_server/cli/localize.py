"""`waypost localize`."""

from pathlib import Path
from typing import BinaryIO, Literal, NoReturn

import click

from waypost_server.cli import options
from waypost_server.cli.asking import ask
from waypost_server.cli.terminal import print_json, print_notes


class _ReportFile(click.File):
    def fail(self, message: str, param: click.Parameter | None = None, ctx: click.Context | None = None) -> NoReturn:
        super().fail(f"{message}. To give the report itself, use --text.", param, ctx)


@click.command()
@click.argument("report", type=_ReportFile("rb"), required=False)
@click.option("--text", help="The report itself, instead of a file.")
@click.option("--in", "included", metavar="GLOB", multiple=True, help="Rank only these files. Repeatable.")
@click.option("--exclude", "excluded", metavar="GLOB", multiple=True, help="Leave these files out. Repeatable.")
@click.option("--ranker", type=click.Choice(["default", "deeploc"]), default="default", help="deeploc is the paper's.")
@options.root
@options.reports
@options.limit
@options.as_json
def localize(
    report: BinaryIO | None,
    text: str | None,
    included: tuple[str, ...],
    excluded: tuple[str, ...],
    ranker: Literal["default", "deeploc"],
    root: Path,
    reports: tuple[Path, ...],
    limit: int,
    as_json: bool,
) -> None:
    """Rank the files that a bug report points to.

    REPORT is a file, or - for standard input. Its first line is the summary. It may be plain text, Markdown,
    a log with stack traces, an issue's JSON from GitHub or Jira, or a JUnit XML result.
    """
    from waypost_model.report.parsing import LONGEST_REPORT
    from waypost_model.text.decoding import decode
    from waypost_server.cli.bug_rendering import localization_lines
    from waypost_server.service.localization import LocalizeBug, localize_bug

    if (report is None) == (text is None):
        raise click.UsageError("give one report: a file, - for standard input, or --text")
    text = decode(report.read(4 * LONGEST_REPORT + 4)) if report else text or ""
    params = LocalizeBug(text, list(included), list(excluded), ranker, limit=limit)
    answer = ask(root, localize_bug, params, reports=reports)
    print_notes(answer.notes)
    print_json(answer) if as_json else click.echo("\n".join(localization_lines(answer)).rstrip())

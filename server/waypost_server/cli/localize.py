"""`waypost localize`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

import click

from waypost_server.cli import options
from waypost_server.cli.asking import batch_session
from waypost_server.cli.terminal import print_json, print_lines, print_notes, printable
from waypost_server.service.limits import DEFAULT_BUDGET, DEFAULT_LIMIT, LARGEST_BUDGET, LARGEST_LIMIT, SMALLEST_BUDGET

if TYPE_CHECKING:
    from waypost_server.service.localization import LocalizeBug
    from waypost_server.service.session import Session


class _ReportFile(click.File):
    def fail(self, message: str, param: click.Parameter | None = None, ctx: click.Context | None = None) -> NoReturn:
        super().fail(f"{message}. To give the report itself, use --text.", param, ctx)


@click.command()
@click.argument("report", type=_ReportFile("rb"), required=False)
@click.option("--text", help="The report itself, instead of a file.")
@click.option("--in", "included", metavar="GLOB", multiple=True, help="Rank only these files. Repeatable.")
@click.option("--exclude", metavar="GLOB", multiple=True, help="Leave these files out. Repeatable.")
@click.option("--at", metavar="REV", help="Rank the code of this version, such as the release that a trace is from.")
@click.option("--since", metavar="REV", help="It worked at REV, so what changed since comes first.")
@click.option("--commits", is_flag=True, help="Also list the commits that most likely brought the bug in.")
@click.option("--brief", is_flag=True, help="Print Markdown with code excerpts, for a coding agent or a colleague.")
@click.option(
    "--budget",
    metavar="TOKENS",
    type=click.IntRange(SMALLEST_BUDGET, LARGEST_BUDGET),
    help=f"The brief's size. Default: {DEFAULT_BUDGET}.",
)
@click.option("--second-opinion", is_flag=True, help="Send the brief to your own model, at WAYPOST_MODEL_URL.")
@click.option("--ranker", type=click.Choice(["default", "deeploc"]), default="default", help="deeploc is the paper's.")
@click.option(
    "--limit",
    type=click.IntRange(1, LARGEST_LIMIT),
    help=f"Most files. Default: {DEFAULT_LIMIT}, or all that fit a brief.",
)
@options.root
@options.reports
@options.as_json
def localize(
    report: BinaryIO | None, text: str | None, root: Path, reports: tuple[Path, ...], as_json: bool, **flags: Any
) -> None:
    """Rank the files that a bug report points to.

    REPORT is a file, or - for standard input. Its first line is the summary. It may be plain text, Markdown,
    a log with stack traces, an issue's JSON from GitHub or Jira, or a JUnit XML result.
    """
    from waypost_model.report.parsing import LONGEST_REPORT
    from waypost_model.text.decoding import decode
    from waypost_server.service.localization import LocalizeBug, localize_bug
    from waypost_server.workspace.chat_endpoint import users_endpoint

    if (report is None) == (text is None):
        raise click.UsageError("give one report: a file, - for standard input, or --text")
    params = LocalizeBug(decode(report.read(4 * LONGEST_REPORT + 4)) if report else text or "", **flags)
    if params.budget and not (params.brief or params.second_opinion):
        raise click.UsageError("--budget is the size of a brief, so it needs --brief or --second-opinion")
    if params.second_opinion:
        print_notes([f"The brief, with the report and excerpts of code, goes to {users_endpoint()}."])
    with batch_session(root, reports=reports) as session:
        if as_json:
            answer = localize_bug(session, params)
            print_notes(answer.notes)
            print_json(answer)
        else:
            _print_in_turn(session, params)


def _print_in_turn(session: "Session", params: "LocalizeBug") -> None:
    """The list is printed before anything that takes seconds is started."""
    from msgspec.structs import replace

    from waypost_server.cli import bug_rendering
    from waypost_server.service.briefs import brief
    from waypost_server.service.commits import suspect_commits
    from waypost_server.service.localization import localize_bug
    from waypost_server.service.opinions import second_opinion

    if params.brief:
        print_lines(map(printable, brief(session, params).brief.split("\n")))
    else:
        answer = localize_bug(session, replace(params, commits=False, second_opinion=False))
        print_notes(answer.notes)
        print_lines(bug_rendering.localization_lines(answer))
        if params.commits:
            print_lines(bug_rendering.commit_lines(suspect_commits(session, params).suspect_commits))
    if params.second_opinion:
        opined = second_opinion(session, params)
        print_lines(bug_rendering.opinion_lines(opined.second_opinion)) if opined.second_opinion else print_notes(
            opined.notes
        )

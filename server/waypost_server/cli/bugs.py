"""`waypost localize`, `evaluate` and `train`."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from waypost_model.errors import InputError
from waypost_model.progress import Progress
from waypost_server.cli import options
from waypost_server.cli.terminal import print_json, print_notes, progress_bars

if TYPE_CHECKING:
    from waypost_model.evaluation.replay import Replay

OWN_FIXES_TO_REPLAY = 200
EASIER = "Commit messages stand in for reports. They are written after the fix, so real reports score lower."

_cases = click.option("--cases", "cases_file", type=options.EXISTING_FILE, help="Fixed bugs, as JSON lines.")


@click.command()
@click.argument("report", type=click.File("rb"), required=False)
@click.option("--text", help="The report itself, instead of a file.")
@options.root
@options.reports
@options.limit
@options.as_json
def localize(
    report: BinaryIO | None,
    text: str | None,
    root: Path,
    reports: tuple[Path, ...],
    limit: int,
    as_json: bool,
) -> None:
    """Rank the files that a bug report points to.

    REPORT is a file, or - for standard input. Its first line is the summary. It may be plain text, Markdown,
    a log with stack traces, an issue's JSON from GitHub or Jira, or a JUnit XML result.
    """
    from waypost_model.text.decoding import decode
    from waypost_model.text.report import LONGEST_REPORT, parse_report
    from waypost_server.answers.localization import localize_bug
    from waypost_server.cli.bug_rendering import localization_lines
    from waypost_server.workspace.workspace import Workspace

    if (report is None) == (text is None):
        raise click.UsageError("give one report: a file, - for standard input, or --text")
    parsed = parse_report(decode(report.read(4 * LONGEST_REPORT + 4)) if report else text or "")
    with progress_bars() as progress:
        snapshot = Workspace([root], {"reports": options.absolute(reports)}).finish(progress, only_localization=True)
    answer = localize_bug(snapshot, parsed, limit)
    print_notes(answer.notes)
    print_json(answer) if as_json else click.echo("\n".join(localization_lines(answer)).rstrip())


@click.command()
@_cases
@click.option("--split", help="Only the cases of this split, such as test.")
@click.option("--ranker", type=click.Choice(["default", "deeploc", "buglocator", "bm25"]), default="default")
@click.option("--limit", type=click.IntRange(1), help="Only the newest N cases.")
@options.root
@options.reports
@options.as_json
def evaluate(
    cases_file: Path | None,
    split: str | None,
    ranker: str,
    limit: int | None,
    root: Path,
    reports: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Replay past bugs, and measure how high the fixed files rank.

    Each bug sees only the code and the commits of its own time, read from git's objects. Without --cases, the
    repository's own newest fixes are replayed.
    """
    from waypost_model.evaluation.cases import in_split, read_cases
    from waypost_model.evaluation.metrics import summarize
    from waypost_model.evaluation.own_fixes import own_fixes
    from waypost_model.localize.model import shipped_model
    from waypost_model.training.rankers import judge_for
    from waypost_server.cli.bug_rendering import measure_lines
    from waypost_server.workspace.models import ModelSource

    with progress_bars() as progress:
        known = read_cases(cases_file) if cases_file else []
        replay = _replay(root, reports, progress)
        known = known or own_fixes(root, limit or OWN_FIXES_TO_REPLAY, replay.past_reports)
        if not known:
            raise InputError("the history has no fix of a Java file to replay; give --cases")
        cases = (in_split(known, split) if split else known)[-(limit or 0) :]
        model = ModelSource(replay.cache.parent).model
        measures = summarize(replay.run(cases, judge_for(ranker, model, replay, known, cases)))
    notes = [] if cases_file else [EASIER]
    if model is not shipped_model() and ranker in ("default", "deeploc"):
        notes.append("This is the model that `waypost train` made; cases that it learned from flatter it.")
    print_notes(notes)
    answer = {**measures, "ranker": ranker, "notes": notes}
    print_json(answer) if as_json else click.echo("\n".join(measure_lines({ranker: measures})))


@click.command()
@_cases
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option("--forget", is_flag=True, help="Go back to the shipped weights.")
@options.root
@options.reports
@options.as_json
def train(
    cases_file: Path | None, seed: int, forget: bool, root: Path, reports: tuple[Path, ...], as_json: bool
) -> None:
    """Fit the ranking to this repository's past fixes.

    It learns from the older fixes, is checked on the newest, and is adopted only if it ranks those better.
    Cases in a split named test are left alone. It needs the `train` extra.
    """
    from waypost_model.evaluation.cases import read_cases
    from waypost_model.evaluation.own_fixes import own_fixes
    from waypost_model.training.adaptation import MOST_CASES, adapt
    from waypost_server.cli.bug_rendering import measure_lines
    from waypost_server.workspace.caches import cache_for
    from waypost_server.workspace.models import ModelSource, trained_model_path

    cache = cache_for(root)
    if forget:
        trained_model_path(cache).unlink(missing_ok=True)
        click.echo("The shipped weights are in use.")
        return
    with progress_bars() as progress:
        replay = _replay(root, reports, progress)
        cases = read_cases(cases_file) if cases_file else own_fixes(root, MOST_CASES, replay.past_reports)
        cases = [case for case in cases if case.split != "test"][-MOST_CASES:]
        result = adapt(replay, cases, ModelSource(cache).model, seed)
    if result.is_better:
        result.model.save(trained_model_path(cache))
    print_notes([] if cases_file else [EASIER])
    rows = {"before": result.before, "after": result.after}
    verdict = "Adopted: it ranks the newest fixes better." if result.is_better else "Not adopted: it is no better."
    answer = {**rows, "adopted": result.is_better}
    print_json(answer) if as_json else click.echo("\n".join([*measure_lines(rows), verdict]))


def _replay(root: Path, reports: tuple[Path, ...], progress: Progress) -> "Replay":
    from waypost_model.evaluation.replay import Replay
    from waypost_model.git import GitError, git_lines
    from waypost_model.history.tracker import read_exports
    from waypost_server.workspace.caches import cache_for
    from waypost_server.workspace.settings import paths_from, read_settings

    try:
        if not git_lines(root, "rev-parse", "--revs-only", "HEAD"):
            raise GitError("it has no commits")
    except GitError as error:
        raise InputError(f"{root} has no history to replay: {error}") from error
    settings, _ = read_settings(root, {"reports": options.absolute(reports)})
    return Replay(root, cache_for(root) / "replay", read_exports(paths_from(root, settings.reports)), progress)

"""`waypost evaluate` and `train`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from waypost_model.errors import InputError
from waypost_model.progress import Progress, silent
from waypost_server.cli import options
from waypost_server.cli.asking import as_overrides
from waypost_server.cli.terminal import print_json, print_notes, printable, progress_bars

if TYPE_CHECKING:
    from waypost_model.evaluation.cases import Case
    from waypost_model.evaluation.replay import Replay

OWN_FIXES_TO_REPLAY = 200
EASIER = "Commit messages stand in for reports. They are written after the fix, so real reports score lower."

_cases = click.option("--cases", "cases_file", type=options.EXISTING_FILE, help="Fixed bugs, as JSON lines.")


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
    from waypost_model.evaluation.metrics import summarize, summarize_production
    from waypost_model.evaluation.own_fixes import own_fixes
    from waypost_model.training.rankers import evaluator_for
    from waypost_server.cli.bug_rendering import measure_lines
    from waypost_server.workspace.trained_models import model_for

    with progress_bars() as progress:
        known = read_cases(cases_file) if cases_file else []
        replay = _replay(root, reports, progress)
        known = known or own_fixes(root, limit or OWN_FIXES_TO_REPLAY, replay.past_reports)
        if not known:
            raise InputError("the history has no fix of a source file to replay; give --cases")
        cases = (in_split(known, split) if split else known)[-(limit or 0) :]
        model = model_for(root)
        outcomes = replay.run(cases, evaluator_for(ranker, model.weights, replay, known, cases))
    measures, production = summarize(outcomes), summarize_production(outcomes)
    notes = list(filter(None, ["" if cases_file else EASIER, model.note]))
    if model.is_trained and ranker in ("default", "deeploc"):
        notes.append("This is the model that `waypost train` made; cases that it learned from flatter it.")
    print_notes(notes)
    answer = {**measures, "production": production, "ranker": ranker, "notes": notes}
    print_json(answer) if as_json else click.echo(
        "\n".join(measure_lines({"production": production, "with tests": measures}))
    )


@click.command()
@_cases
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option("--dry-run", is_flag=True, help="Only say whether there is enough to train on. This needs no extra.")
@click.option("--forget", is_flag=True, help="Go back to the shipped weights.")
@options.root
@options.reports
@options.as_json
def train(
    cases_file: Path | None,
    seed: int,
    dry_run: bool,
    forget: bool,
    root: Path,
    reports: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Fit the ranking to this repository's past fixes, and the facet vectors to its catalog.

    It learns from the older fixes, is checked on the newest, and is adopted only if it ranks those better.
    Cases in a split named test are left alone. It needs the `train` extra.
    """
    from waypost_model.training.adaptation import adapt
    from waypost_server.cli.bug_rendering import measure_lines
    from waypost_server.workspace import trained_models

    if forget:
        trained_models.forget(root)
        click.echo("The shipped weights are in use.")
        return
    if dry_run:
        count = len(_training_cases(_replay(root, reports, silent), cases_file))
        print_json({"cases": count}) if as_json else click.echo(
            f"It would learn from {count:,} fixes, in some minutes."
        )
        return
    entries = _refit_facet_vectors(root, seed)
    if entries:
        print_notes([f"The facet vectors are refitted on the catalog's {entries:,} entries."])
    try:
        with progress_bars() as progress:
            replay = _replay(root, reports, progress)
            cases = _training_cases(replay, cases_file)
            result = adapt(replay, cases, trained_models.model_for(root).weights, seed)
    except InputError as error:
        if cases_file or not entries:
            raise
        verdict = f"The ranking is not trained: {error}."
        print_json({"adopted": False, "catalogEntries": entries}) if as_json else click.echo(printable(verdict))
        return
    if result.is_better:
        trained_models.adopt(root, result.model)
    print_notes([] if cases_file else [EASIER])
    rows = {"before": result.before, "after": result.after}
    verdict = "Adopted: it ranks the newest fixes better." if result.is_better else "Not adopted: it is no better."
    answer = {**rows, "adopted": result.is_better, "catalogEntries": entries}
    print_json(answer) if as_json else click.echo("\n".join([*measure_lines(rows), verdict]))


def _training_cases(replay: "Replay", cases_file: Path | None) -> list["Case"]:
    from waypost_model.evaluation.cases import read_cases
    from waypost_model.evaluation.own_fixes import own_fixes
    from waypost_model.training.adaptation import MOST_CASES, require_enough

    cases = read_cases(cases_file) if cases_file else own_fixes(replay.root, MOST_CASES, replay.past_reports)
    require_enough(cases := [case for case in cases if case.split != "test"][-MOST_CASES:])
    return cases


def _refit_facet_vectors(root: Path, seed: int) -> int:
    """Return the number of entries that they were fitted on, which is 0 if the catalog is too small."""
    from waypost_model.components.catalog.facet_vectors import shipped_facet_vectors
    from waypost_model.training.facet_fit import FEWEST_ENTRIES, fit_facet_vectors
    from waypost_server.workspace.catalog_file import read_catalog
    from waypost_server.workspace.trained_models import adopt

    rows = [entry.facets for entry in read_catalog(root).entries if len(entry.facets) > 1]
    if len(rows) < FEWEST_ENTRIES:
        return 0
    adopt(root, fit_facet_vectors(rows, shipped_facet_vectors(), seed))
    return len(rows)


def _replay(root: Path, reports: tuple[Path, ...], progress: Progress) -> "Replay":
    from waypost_model.evaluation.replay import Replay
    from waypost_model.git import GitError, git_lines
    from waypost_model.history.tracker import read_exports
    from waypost_server.workspace.caches import cache_for
    from waypost_server.workspace.settings import read_settings

    try:
        if not git_lines(root, "rev-parse", "--revs-only", "HEAD"):
            raise GitError("it has no commits")
    except GitError as error:
        raise InputError(f"{root} has no history to replay: {error}") from error
    settings = read_settings(root, as_overrides(reports=reports))
    print_notes(settings.problems)
    return Replay(root, cache_for(root) / "replay", read_exports(settings.reports), progress)

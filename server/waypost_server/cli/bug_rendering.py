"""Localizations and their measures, as text for people."""

from collections.abc import Iterator, Mapping

from waypost_server.cli.terminal import clickable, printable, styled
from waypost_server.service.commits import SuspectCommit
from waypost_server.service.localization import Localized, SuspectFile
from waypost_server.service.opinions import SecondOpinion

FILES_IN_DETAIL = 3
_PREVIEW_WIDTH = 90
_MEASURES = {
    "acc1": "Acc@1", "acc5": "Acc@5", "acc10": "Acc@10", "acc20": "Acc@20", "map": "MAP", "mrr": "MRR",
    "method_acc1": "method@1", "method_acc10": "method@10", "line_acc10": "line@10", "ece": "ECE",
}  # fmt: skip


def localization_lines(answer: Localized) -> Iterator[str]:
    if answer.hint:
        yield styled(answer.hint, fg="yellow")
    for rank, file in enumerate(answer.files, 1):
        yield from _file_lines(rank, file)
    if answer.tests:
        yield styled("Tests to run or extend", bold=True)
        for test in answer.tests:
            yield f"  {clickable(test.uri, test.focus.start.line if test.focus else 0)}"
            yield f"    {styled(test.reasons[0], dim=True)}"
        yield ""
    if answer.similar_fixes:
        yield styled("Similar past fixes", bold=True)
    for fix in answer.similar_fixes:
        yield f"  {styled(fix.commit[:10], fg='yellow')} {fix.date} {printable(fix.subject[:100])}"
        names = ", ".join(path.rpartition("/")[2] for path in fix.files[:5])
        yield f"    {styled(names + (', ...' if len(fix.files) > 5 else ''), dim=True)}"


def commit_lines(commits: list[SuspectCommit]) -> Iterator[str]:
    yield from ["", styled("Suspect commits" if commits else "No commit is a suspect.", bold=True)]
    for each in commits:
        commit, author = styled(each.commit[:10], fg="yellow"), styled(each.author, fg="cyan")
        yield f"  {commit} {each.date} {author}  {printable(each.subject[:100])}"
        yield f"    {styled('; '.join(each.reasons), dim=True)}"


def opinion_lines(opinion: SecondOpinion) -> Iterator[str]:
    yield from ["", styled(f"Second opinion, from {opinion.model}", bold=True), f"  {printable(opinion.reason)}"]
    for rank, file in enumerate(opinion.files, 1):
        yield f"  {rank}. {printable(file.path)}  {styled(f'(number {file.rank} for Waypost)', dim=True)}"


def measure_lines(rows: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    shown = [name for name in _MEASURES if any(name in row for row in rows.values())]
    yield styled(f"{'':12}{'cases':>6}" + "".join(f"{_MEASURES[name]:>10}" for name in shown), bold=True)
    for title, row in rows.items():
        yield f"{title:12}{row['cases']:6}" + "".join(
            f"{row[name]:10.3f}" if name in row else " " * 10 for name in shown
        )


def _file_lines(rank: int, file: SuspectFile) -> Iterator[str]:
    place = clickable(file.uri, file.focus.start.line if file.focus else 0)
    chance = f"{file.score:.0%}" if file.score >= 0.005 else "<1%"
    yield f"{rank:2}. {styled(f'{chance:>4}', fg='green')}  {styled(place, bold=True)}"
    in_detail = rank <= FILES_IN_DETAIL
    for reason in file.reasons[: None if in_detail else 1]:
        yield f"{'':10}- {printable(reason)}"
    for location in file.locations[: None if in_detail else 1]:
        span = f"lines {location.range.start.line + 1}-{location.range.end.line + 1}"
        yield f"{'':10}{styled(location.symbol, fg='cyan')} {styled(span, dim=True)}"
        for line in location.lines[:1] if in_detail else ():
            yield styled(f"{line.range.start.line + 1:16}  {line.text[:_PREVIEW_WIDTH]}", dim=True)
    yield ""

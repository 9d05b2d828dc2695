import argparse
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import speed
from dataset import Dataset, work_folder
from speed.client import Server, forget, median_and_p95, rounded, run, seconds, until
from speed.features import Figures, Trial, by_length
from speed.workspaces import MAKERS, prepared, write_project_with_jars
from tables import print_table
from waypost_model.embedding.encoder import TOKENIZER_FILE
from waypost_server.workspace.caches import cache_home

PEERS = ("semble==0.7.0", "tokenizers<1", "tantivy==0.27.0", "tree-sitter", "tree-sitter-java")
SAMPLES, JARS = 100, 100


def main() -> None:
    parser = argparse.ArgumentParser(description=speed.__doc__)
    parser.add_argument("--part", choices=("libraries", *MAKERS), action="append")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    dataset, arguments = Dataset.from_arguments(parser)
    columns: dict[str, dict[str, str]] = {}
    for part in arguments.part or ("libraries", *MAKERS):
        for label, value in _figures(dataset, part, arguments.alone):
            columns.setdefault(part, {})[label] = value if isinstance(value, str) else rounded(value)
            print(f"{part}: {label} {columns[part][label]}", file=sys.stderr, flush=True)
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    print_table(["", *columns], [[label, *(c.get(label, "") for c in columns.values())] for label in labels])


def _figures(dataset: Dataset, part: str, alone: bool) -> Figures:
    if part == "libraries":
        yield from _libraries(dataset)
        return
    root, reports = prepared(part, dataset), [case.text for case in dataset.cases("eclipse-ui", "test")[-SAMPLES:]]
    if part == "long-history":
        yield from _long_history(root, dataset.jdk, reports)
        return
    trial = Trial(root, dataset.jdk, reports, _questions(dataset))
    if part != "monorepo":
        yield from trial.first_find()
    yield from trial.figures()
    if part == "eclipse.platform.ui":
        yield from trial.endurance()
    for peer in () if alone else ("semble", "tantivy", "tree-sitter")[part == "monorepo" :]:  # semble would swap
        yield from _peer(peer, root, reports)


def _questions(dataset: Dataset) -> list[str]:
    lines = (dataset.data / "api-queries.jsonl").read_text().splitlines()
    return [json.loads(line)["query"] for line in lines[::9][:SAMPLES]]


def _libraries(dataset: Dataset) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        root, questions = Path(folder), _questions(dataset)
        find = partial(run, root, "find", questions[0], "--library", dataset.jdk)
        forget(dataset.jdk)
        yield "the JDK: `find` from cold, s", seconds(find)
        yield "the JDK: `find` as a process, s", seconds(find)
        jars = write_project_with_jars(root, dataset.jars, JARS)
        yield f"{JARS} jars, MB", sum(jar.stat().st_size for jar in jars) / 2**20
        yield f"{JARS} jars: `find` from cold, s", seconds(find)
        forget(root, dataset.jdk, *jars)
        yield f"{JARS} jars and the JDK: `find` from cold, s", seconds(find)
        yield f"{JARS} jars: `find` as a process, s", seconds(find)
        with Server(root, dataset.jdk) as server:
            until(server.is_ready)
            times = [seconds(partial(server.ask, "waypost/findComponents", query=query)) for query in questions]
            yield f"{JARS} jars: `findComponents`, ms", median_and_p95(times)
        forget(root, *jars)


def _long_history(root: Path, jdk: Path, reports: list[str]) -> Figures:
    forget(root)
    yield "`localize` from cold, s", seconds(partial(run, root, "localize", "--text", reports[0]))
    with Server(root, jdk) as server:
        until(server.is_ready)
        yield "`localizeBug`, ms", median_and_p95(seconds(partial(server.localize, report)) for report in reports)
        yield "peak memory, MB", server.megabytes("VmHWM")


def _peer(name: str, root: Path, reports: list[str]) -> Figures:
    home = work_folder() / "peers"
    command: list[str | Path] = [home / "bin/python", "-P", Path(__file__).with_name("peers.py")]
    if not (home / "model").exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
        subprocess.run([home / "bin/pip", "install", "--quiet", *PEERS], check=True)
        subprocess.run([*command, "model", cache_home() / "encoder" / TOKENIZER_FILE, home / "model"], check=True)
    measured = json.loads(
        subprocess.check_output([*command, name, root, home / "model"], input=json.dumps(reports).encode())
    )
    yield f"{name}: from cold, s", measured["cold"]
    if measured["queries"]:
        yield from by_length(f"{name}: query", reports, measured["queries"])
        yield f"{name}: peak memory, MB", measured["megabytes"]


main()

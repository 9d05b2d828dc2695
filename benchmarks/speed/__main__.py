import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import speed
from dataset import Dataset, work_folder
from speed.client import Server, median_and_p95, rounded, run, seconds, until
from speed.features import Figures, Trial
from speed.workspaces import MAKERS, prepared
from tables import print_table
from waypost_model.embedding.encoder import TOKENIZER_FILE
from waypost_server.workspace.caches import cache_for, cache_home

PEERS = ("semble==0.7.0", "tokenizers<1", "tantivy==0.27.0", "tree-sitter", "tree-sitter-java")
SAMPLES = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=speed.__doc__)
    parser.add_argument("--part", choices=("library", *MAKERS), action="append")
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    dataset, arguments = Dataset.from_arguments(parser)
    columns: dict[str, dict[str, str]] = {}
    for part in arguments.part or ("library", *MAKERS):
        for label, value in _figures(dataset, part, arguments.alone):
            columns.setdefault(part, {})[label] = value if isinstance(value, str) else rounded(value)
            print(f"{part}: {label} {columns[part][label]}", file=sys.stderr, flush=True)
    labels = dict.fromkeys(label for column in columns.values() for label in column)
    print_table(["", *columns], [[label, *(c.get(label, "") for c in columns.values())] for label in labels])


def _figures(dataset: Dataset, part: str, alone: bool) -> Figures:
    if part == "library":
        yield from _library(dataset.jdk)
        return
    root, reports = prepared(part, dataset), [case.text for case in dataset.cases("eclipse-ui", "test")[::13]]
    if part == "long-history":
        yield from _long_history(root, dataset.jdk, reports)
        return
    lines = (dataset.data / "api-queries.jsonl").read_text().splitlines()
    trial = Trial(root, dataset.jdk, reports, [json.loads(line)["query"] for line in lines[::9][:SAMPLES]])
    yield from trial.figures()
    if part == "eclipse.platform.ui":
        yield from trial.endurance()
    for peer in () if alone else ("semble", "tantivy", "tree-sitter")[part == "monorepo" :]:  # semble would swap
        yield from _peer(peer, root, reports)


def _library(jdk: Path) -> Figures:
    shutil.rmtree(cache_for(jdk))
    with tempfile.TemporaryDirectory() as empty:
        with Server(Path(empty), jdk) as server:
            until(lambda: server.ask("waypost/findComponents", query="read a file")["components"], 0.25)
            yield "JDK searchable by words, s", server.age
            until(server.is_ready, 0.25)
            yield "JDK complete, s", server.age
        with Server(Path(empty), jdk) as server:
            yield "JDK loaded from the cache, s", seconds(partial(until, server.is_ready))


def _long_history(root: Path, jdk: Path, reports: list[str]) -> Figures:
    shutil.rmtree(cache_for(root))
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
        yield f"{name}: query, ms", median_and_p95(measured["queries"])
        yield f"{name}: peak memory, MB", measured["megabytes"]


main()

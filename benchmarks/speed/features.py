"""Waypost's features in one workspace."""

import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil

from speed.agent import time_calls
from speed.client import Server, forget, median_and_p95, run, seconds, until
from speed.workspaces import git
from waypost_model.components.extract.sources import extract_components
from waypost_model.languages.file_kinds import Role, role_of
from waypost_server.workspace.caches import cache_for
from waypost_server.workspace.texts import read_source

Figures = Iterator[tuple[str, float | str]]

IDLE_SECONDS = 5
EDITS = 5000


def by_length(label: str, reports: list[str], times: list[float]) -> Figures:
    """A peer's time grows steeply with the report, so one median over all would swing with the sample."""
    ordered = [time for _, time in sorted(zip(map(len, reports), times, strict=True))]
    yield f"{label}, shorter half, ms", median_and_p95(ordered[: len(ordered) // 2])
    yield f"{label}, longer half, ms", median_and_p95(ordered[len(ordered) // 2 :])


@dataclass(frozen=True)
class Trial:
    root: Path
    jdk: Path
    reports: list[str]
    questions: list[str]

    def figures(self) -> Figures:
        yield "Java files", f"{len(self._files):,}"
        # This also brings the files and the history into the system's cache, where the peers will find them too.
        yield "source, MB", sum(len(file.read_bytes()) for file in self._files) / 2**20
        git(self.root, "log", "--all", "--raw", "--no-renames")
        forget(self.root)
        yield "`localize` from cold, s", seconds(partial(run, self.root, "localize", "--text", self.reports[0]))
        forget(self.root)
        shutil.rmtree(self.root / ".waypost", ignore_errors=True)
        hovers = self._hovers
        with Server(self.root, self.jdk) as server:
            yield from self._while_indexing(server, hovers)
            yield from self._warm(server)
            yield "peak memory, MB", server.megabytes("VmHWM")
        with Server(self.root, self.jdk) as server:
            until(server.is_ready, 0.03)
            yield "restart to ready, s", server.age
        yield "cache, MB", sum(file.stat().st_size for file in cache_for(self.root).rglob("*")) / 2**20
        yield from self._command_line()
        yield from self._agent()

    def first_find(self) -> Figures:
        forget(self.root, self.jdk)
        find = partial(run, self.root, "find", self.questions[0], "--library", self.jdk)
        yield "`find` from cold, the JDK too, s", seconds(find)

    def endurance(self) -> Figures:
        with tempfile.TemporaryDirectory() as folder:
            git(self.root, "worktree", "add", "--force", "--detach", folder)
            localize = partial(run, Path(folder), "localize", "--text", self.reports[0])
            yield "`localize` in a new worktree, s", seconds(localize)
            forget(Path(folder))
        with Server(self.root, self.jdk) as server:
            until(server.is_ready)
            yield "checkout of 1,000 changed files to answer, s", self._checkout(server)
            until(server.is_ready)
            levels = []
            for _ in range(5):
                for number in range(EDITS // 5):
                    self._edit(server, self._editable[number % 50], wait=number % 10 == 9)
                until(server.is_ready)
                levels.append(server.megabytes("RssAnon"))
            yield f"heap after each 1,000 of {EDITS:,} edits, MB", ", ".join(f"{level:.0f}" for level in levels)
        git(self.root, "checkout", "--force", "HEAD")

    def _while_indexing(self, server: Server, hovers: list[dict[str, Any]]) -> Figures:
        yield "reply to `initialize`, s", server.seconds_to_initialize
        times, first_answer = [], 0.0
        for params in cycle(hovers):
            times.append(seconds(partial(server.ask, "textDocument/hover", **params)))
            if not first_answer and not server.localize("zzz")["partial"]:
                first_answer = server.age
            if first_answer and server.is_ready():
                break
            time.sleep(0.25)
        yield "LSP: first full answer from cold, s", first_answer
        yield "LSP: everything indexed, s", server.age
        yield "hover while indexing, ms", median_and_p95(times)

    def _warm(self, server: Server) -> Figures:
        def timed(method: str, all_params: list[dict[str, Any]]) -> str:
            return median_and_p95(seconds(partial(server.ask, method, **params)) for params in all_params)

        times, bugs = (
            [seconds(partial(server.localize, each)) for each in self.reports],
            [{"report": each} for each in self.reports],
        )
        yield from by_length("`localizeBug`", self.reports, times)
        yield "`brief`, ms", timed("waypost/brief", bugs)
        yield "`suspectCommits`, ms", timed("waypost/suspectCommits", bugs[:20])
        yield "`localizeBug` on a 1 MB log, s", seconds(partial(self._localize_log, server))
        yield "`findComponents`, ms", timed("waypost/findComponents", [{"query": query} for query in self.questions])
        yield "hover, ms", timed("textDocument/hover", self._hovers)
        entries = [{"location": f"https://example.com/{n}.sh", "facets": {"domain": f"d{n}"}} for n in range(50)]
        yield "`catalogAdd`, ms", timed("waypost/catalogAdd", entries)
        until(server.is_ready)
        yield "`catalogLookup`, ms", timed("waypost/catalogLookup", entries)
        edits = [seconds(partial(self._edit, server, file, wait=True)) for file in self._editable[:20]]
        yield "saved edit to answer, ms", median_and_p95(edits)
        for file in self._editable[:20]:
            file.write_bytes(file.read_bytes().partition(b"\nclass Zq")[0])
        time.sleep(IDLE_SECONDS)
        yield "idle CPU, %", psutil.Process(server.process.pid).cpu_percent(IDLE_SECONDS)

    def _command_line(self) -> Figures:
        commands: dict[str, list[str | Path]] = {
            "localize": ["localize", "--text", self.reports[1]],
            "find": ["find", self.questions[0], "--library", self.jdk],
            "check": ["check", "--library", self.jdk],
            "catalog lookup": ["catalog", "lookup", "--facet", "domain=d1"],
            "--help": ["--help"],
        }
        for name, arguments in commands.items():
            times = [seconds(partial(run, self.root, *arguments)) for _ in range(5)]
            yield f"`{name}` as a process, s", statistics.median(times)
        times = []
        for file in self._files[:5]:
            saved = file.read_bytes()
            file.write_bytes(saved + b"\nclass Zq {}")
            times.append(seconds(partial(run, self.root, *commands["localize"])))
            file.write_bytes(saved)
        yield "`localize` as a process after an edit, s", statistics.median(times)

    def _agent(self) -> Figures:
        calls = [("localize_bug", {"report": report}) for report in self.reports[:30]]
        times = time_calls(self.root, [*calls, *(("find_components", {"query": q}) for q in self.questions[:30])])
        yield "MCP: start to first answer, s", times[0]
        yield "MCP: `localize_bug`, ms", median_and_p95(times[1 : len(calls)])
        yield "MCP: `find_components`, ms", median_and_p95(times[len(calls) :])

    def _localize_log(self, server: Server) -> None:
        routine = "".join(f"12:00:{n % 60:02} INFO [main] request {n} served in {n % 97} ms\n" for n in range(20_000))
        method = next(e.component for file in self._editable for e in self._extracts(file)[1:])
        frame = f"\tat {method.package}.{Path(method.path).stem}.run({method.path}:{method.line + 1})\n"
        answer = server.localize(f"Crash\n{routine}java.lang.IllegalStateException\n{frame}")
        assert any("stack trace" in file["reasons"][0] for file in answer["files"])

    def _edit(self, server: Server, file: Path, wait: bool) -> None:
        name = f"Zq{time.time_ns()}"
        file.write_bytes(file.read_bytes().partition(b"\nclass Zq")[0] + f"\nclass {name} {{}}".encode())
        if wait:
            until(lambda: f"names {name}" in str(server.localize(name)), patience=10)

    def _checkout(self, server: Server) -> float:
        for file in self._files[:1000]:
            file.write_bytes(file.read_bytes() + b"\nclass ZqBranch {}")
        git(self.root, "-c", "user.name=B", "-c", "user.email=b@example.com", "commit", "--all", "--message=Branch")
        git(self.root, "checkout", "--detach", "HEAD~")
        time.sleep(IDLE_SECONDS)
        until(server.is_ready)
        git(self.root, "checkout", "--detach", "HEAD@{1}")

        def is_current() -> bool:
            answer = server.localize("ZqBranch")
            return "names ZqBranch" in str(answer) and not answer["partial"]

        taken = seconds(partial(until, is_current, 0.1))
        git(self.root, "checkout", "--detach", "HEAD~")
        return taken

    @cached_property
    def _files(self) -> list[Path]:
        files = sorted(filter(Path.is_file, self.root.rglob("*.java")))
        random.Random(0).shuffle(files)
        return files

    @cached_property
    def _editable(self) -> list[Path]:
        """An edit of generated code or of a test's data would not show in an answer."""
        own = (file for file in self._files if role_of(file.relative_to(self.root).as_posix()) is Role.PRODUCTION)
        return list(islice((file for file in own if b"generated" not in file.read_bytes().lower()), 50))

    @cached_property
    def _hovers(self) -> list[dict[str, Any]]:
        """On the name of a random declaration in each of 200 random files."""
        generator, hovers = random.Random(0), []
        for file in self._files[:200]:
            if extracts := self._extracts(file):
                component = generator.choice(extracts).component
                position = {"line": component.line, "character": len(component.lead)}
                hovers.append({"textDocument": {"uri": file.as_uri()}, "position": position})
        return hovers

    @staticmethod
    def _extracts(file: Path) -> list[Any]:
        return extract_components(file.name, read_source(file.parent, file.name, {}))

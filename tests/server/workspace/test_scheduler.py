"""Faults in every kind of job, and the order in which jobs run."""

import errno
import json
import os
import time
from concurrent.futures import Future

import msgspec
import pytest

from lsp_support import editor, eventually
from support import COUPON, waypost_with
from waypost_model.git import GitError
from waypost_model.progress import silent
from waypost_server.service.components import FindComponents, find_components
from waypost_server.service.live import LiveSession
from waypost_server.service.localization import LocalizeBug, localize_bug
from waypost_server.service.status import status_of
from waypost_server.workspace.events import HistoryChanged, OverridesChanged
from waypost_server.workspace.job import Job, Priority
from waypost_server.workspace.scheduler import Scheduler

WORKSPACE = "waypost_server.workspace"
FAULTS = {
    "settings": (f"{WORKSPACE}.settings.read_settings", RuntimeError("injected")),
    "watching": (f"{WORKSPACE}.watch_plan.WatchPlan._cover", RuntimeError("injected")),
    "listing": (f"{WORKSPACE}.indexers.listing.list_sources", OSError(errno.EIO, "injected")),
    "git's listing": (f"{WORKSPACE}.discovery._ls_files", GitError("injected")),
    "reading a file": (f"{WORKSPACE}.indexers.files.source_bytes", OSError(errno.EIO, "injected")),
    "parsing a file": ("waypost_model.index.files.outline_of", MemoryError("injected")),
    "building a segment": ("waypost_model.index.segment.Segment.of_columns", MemoryError("injected")),
    "merging segments": ("waypost_model.index.index.Index.updated", MemoryError("injected")),
    "history": ("waypost_model.history.log.git", GitError("injected")),
    "past reports": (f"{WORKSPACE}.indexers.commits.read_exports", MemoryError("injected")),
    "components": ("waypost_model.components.index.rows.code_tokens", RuntimeError("injected")),
    "catalog": (f"{WORKSPACE}.indexers.catalog.track", RuntimeError("injected")),
    "finding libraries": (f"{WORKSPACE}.library_set.chosen_jdk", OSError(errno.EIO, "injected")),
    "reading a library": ("waypost_model.components.extract.archives._Folder.read", OSError(errno.EIO, "injected")),
    "classpath": (f"{WORKSPACE}.indexers.classpaths.java_version", MemoryError("injected")),
    "warming": (f"{WORKSPACE}.indexers.warming.activity", MemoryError("injected")),
}


def until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def answers(session):
    found = find_components(session, FindComponents("inflate the zeppelin"))
    components = [msgspec.structs.replace(each, uri="") for each in found.components]
    return localize_bug(session, LocalizeBug("The zeppelin leaks helium")), components, found.notes


def change_everything(shop, library):
    shop.put("fleet/Blimp.java", "public class Blimp { /** Inflates the zeppelin. */ public void inflate() {} }")
    shop.put("fleet/.gitignore", "*.tmp")
    shop.append(COUPON, "// zeppelin\n")
    shop.commit("Fix the zeppelin (#417)")
    shop.put("issues.json", json.dumps([{"number": 417, "title": "It leaks helium"}]))
    shop.put(".waypost/config.toml", 'reports = ["issues.json"]')
    shop.put(".waypost/catalog.csv", "location,summary\nfleet/Blimp.java,Inflates airships\n")
    (library / "Pump.java").write_text("public class Pump { /** Inflates a zeppelin. */ public void pump() {} }")


@pytest.mark.parametrize("step", FAULTS)
def test_a_failed_step_is_reported_and_retried_until_answers_equal_a_fresh_index(shop, tmp_path, monkeypatch, step):
    def fail(*arguments, **options):
        raise FAULTS[step][1]

    (library := tmp_path / "library").mkdir()
    (library / "Pump.java").write_text("public class Pump {}")
    session = LiveSession(silent, lambda snapshot: None)
    session.notify(OverridesChanged(None, {"libraries": [str(library)]}))
    session.open_folder(shop.root)
    session.writer.start()
    until(lambda: session.snapshot().is_ready)
    with monkeypatch.context() as patch:
        patch.setattr(FAULTS[step][0], fail)
        change_everything(shop, library)
        until(lambda: any("injected" in note for note in status_of(session.snapshot()).notes))
        assert not status_of(session.snapshot()).ready
        assert find_components(session, FindComponents("zeppelin")).partial
    monkeypatch.setenv("WAYPOST_CACHE_DIR", str(tmp_path / "fresh"))
    fresh = answers(shop.session(libraries=[str(library)]))
    assert "similar fix" in str(fresh[0].files[0].reasons)
    assert {"workspace", "catalog", "library (library)"} <= {each.origin for each in fresh[1]}
    until(lambda: session.snapshot().is_ready and answers(session) == fresh)
    session.close_folder(shop.root)


BROKEN_PARSER = """
import os, waypost_model.index.files as files
def outline_of(path, text, real=files.outline_of):
    if "zeppelin" in text and os.path.exists(os.environ["HOME"] + "/fault"):
        raise MemoryError
    return real(path, text)
files.outline_of = outline_of
"""


def test_a_command_says_that_a_step_failed_and_the_next_one_makes_up_for_it(shop, machine):
    os.utime(shop.append(COUPON, "// zeppelin\n"), (1, 1))
    (machine / "fault").touch()
    answer = shop.json("localize", "--text", "zeppelin", command=waypost_with(BROKEN_PARSER))
    assert (answer["files"], answer["partial"]) == ([], True)
    assert f"{COUPON}: MemoryError" in answer["notes"][1]
    assert shop.run("index", command=waypost_with(BROKEN_PARSER)).returncode == 1
    assert shop.json("localize", "--text", "zeppelin")["files"][0]["path"] == COUPON


async def test_an_editor_is_told_once_of_a_step_that_keeps_failing(shop, machine):
    (machine / "fault").touch()
    async with editor(shop.root, command=waypost_with(BROKEN_PARSER)) as session:
        await session.ready()
        shop.append(COUPON, "// zeppelin\n")
        await eventually(lambda: session.ask("waypost/status"), lambda _: session.client.messages)
        assert (await session.ask("waypost/localizeBug", {"report": "zeppelin"}))["partial"]
        (machine / "fault").unlink()
        await session.sees("zeppelin", [COUPON])
        assert ["MemoryError" in each.message for each in session.client.messages] == [True]


class Recorder(Job):
    title = "recorder"

    def __init__(self, name, priority, log, pause=None):
        self.name, self.priority, self._log, self._pause = name, priority, log, pause

    def reacts_to(self, event):
        return self.name == "files"

    def run(self, events, progress):
        yield self._pause
        self._log.append(self.name)


def test_urgent_jobs_go_first_and_a_paused_job_holds_up_only_its_own_priority():
    def drain():
        while job := scheduler.next_job():
            scheduler.step(job, silent)

    log, pause = [], Future()
    jobs = [
        Recorder("warming", Priority.WARMING, log),
        Recorder("paused", Priority.LIBRARIES, log, pause),
        Recorder("libraries", Priority.LIBRARIES, log),
        Recorder("files", Priority.FILES, log),
    ]
    scheduler = Scheduler(lambda: jobs, lambda: log.append("woken"))
    drain()
    scheduler.publish(HistoryChanged(None))
    pause.set_result(None)
    drain()
    assert log == ["files", "warming", "woken", "files", "paused", "libraries"]

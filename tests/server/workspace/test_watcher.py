import shutil
from pathlib import Path
from queue import SimpleQueue

import psutil
import pytest
from watchdog.events import EventsLostEvent, FileDeletedEvent

from lsp_support import editor, eventually
from support import COUPON, Project, write_zip
from waypost_model.progress import silent
from waypost_server.workspace import watcher as watching
from waypost_server.workspace.events import WatchesOutdated
from waypost_server.workspace.watch_plan import WatchPlan
from waypost_server.workspace.watcher import Watcher

BLIMP = "class Blimp { void zeppelin() {} }"


async def test_files_that_are_made_saved_moved_and_deleted(shop, tmp_path):
    async with editor(shop.root) as session:
        await session.ready()
        file = shop.put("fleet/air/Blimp.java", BLIMP)
        await session.sees("zeppelin", ["fleet/air/Blimp.java"])
        shop.put("fleet/air/.Blimp.tmp", "class Blimp { void dirigible() {} }").replace(file)
        await session.sees("dirigible", ["fleet/air/Blimp.java"])
        (shop.root / "fleet").rename(shop.root / "navy")
        await session.sees("dirigible", ["navy/air/Blimp.java"])
        shop.put("navy/air/Blimp.java", BLIMP)
        await session.sees("zeppelin", ["navy/air/Blimp.java"])
        (shop.root / "navy/air").rename(tmp_path / "outside")
        await session.sees("zeppelin", [])
        shutil.rmtree(shop.root / "navy")
        file = shop.put("navy/Blimp.java", BLIMP)
        await session.sees("zeppelin", ["navy/Blimp.java"])
        await session.ready()
        file.unlink()
        await session.sees("zeppelin", [])


async def test_a_file_that_began_as_a_buffer_stays_once_it_is_saved(shop):
    async with editor(shop.root) as session:
        session.open(shop.root / "Blimp.java", BLIMP)
        await session.ready()
        await session.sees("zeppelin", ["Blimp.java"])
        shop.put("Blimp.java", BLIMP)
        shop.append(COUPON, "// dirigible\n")
        await session.sees("dirigible", [COUPON])
        await session.sees("zeppelin", ["Blimp.java"])


async def test_ignore_rules_branches_and_commits(shop):
    async def similar_fixes():
        return (await session.ask("waypost/localizeBug", {"report": "overseas surcharge charged twice"}))[
            "similarFixes"
        ]

    async with editor(shop.root) as session:
        await session.ready()
        shop.put("fleet/Blimp.java", BLIMP)
        await session.sees("zeppelin", ["fleet/Blimp.java"])
        shop.put(".gitignore", "fleet/\n")
        await session.sees("zeppelin", [])
        shop.put(".gitignore", "")
        await session.sees("zeppelin", ["fleet/Blimp.java"])
        shop.git("checkout", "-b", "feature/air")
        shop.commit("Fix overseas surcharge charged twice")
        await eventually(similar_fixes, bool)
        shop.git("checkout", "main")
        await session.sees("zeppelin", [])
        await eventually(similar_fixes, lambda fixes: not fixes)


async def test_a_commit_in_a_linked_worktree(shop, tmp_path):
    shop.git("worktree", "add", str(tmp_path / "tree"))
    tree = Project(tmp_path / "tree")
    async with editor(tree.root) as session:
        await session.ready()
        tree.append(COUPON, "// one\n")
        tree.commit("Fix")
        await eventually(lambda: session.ask("waypost/status"), lambda status: status["folders"][0]["commits"] == 2)


async def test_build_output_and_gits_objects_are_not_watched(shop):
    unwanted = [shop.put(f"{top}/deep/A.java", BLIMP).parent for top in ("target", "src/main/node_modules")]
    async with editor(shop.root) as session:
        await session.ready()
        process = psutil.Process(session.client._server.pid)
        watches = "".join(path.read_text() for path in Path(f"/proc/{process.pid}/fdinfo").iterdir())
        folders = [(shop.root / COUPON).parent, shop.root / ".git/objects", *unwanted]
        assert [f" ino:{folder.stat().st_ino:x} " in watches for folder in folders] == [True, False, False, False]


def test_lost_events_bring_a_rescan(shop):
    reported = []
    Watcher(shop.root, reported.append).on_any_event(EventsLostEvent(str(shop.root)))
    assert reported == [WatchesOutdated(shop.root)]


async def test_a_workspace_folder_that_is_replaced_is_watched_again(shop, tmp_path):
    async with editor(shop.root) as session:
        await session.ready()
        shop.root.rename(tmp_path / "old")
        shop.put("Blimp.java", BLIMP)
        await session.sees("zeppelin", ["Blimp.java"])
        await session.ready()
        shop.put("Blimp.java", "class Blimp { void dirigible() {} }")
        await session.sees("dirigible", ["Blimp.java"])


async def test_an_entry_in_an_ignored_folder_and_a_later_source_jar_are_noticed(shop, machine):
    shop.put(".gitignore", "scripts/\n")
    script = shop.put("scripts/pay.rb", "puts 1\n")
    shop.put(".waypost/catalog.csv", "name,location\npay,scripts/pay.rb\n")
    shop.put("build.gradle", "dependencies { implementation 'org.acme:blimps:1.2' }")
    async with editor(shop.root) as session:
        await session.ready()
        script.unlink()
        await eventually(lambda: session.ask("waypost/catalogList", {}), lambda answer: answer["entries"][0]["missing"])
        write_zip(machine / ".m2/repository/org/acme/blimps/1.2/blimps-1.2-sources.jar", f"=== Blimp.java\n{BLIMP}")
        await eventually(lambda: session.ask("waypost/status"), lambda answer: "blimps" in str(answer["libraries"]))


@pytest.fixture
def whole_tree(shop, monkeypatch, tmp_path):
    """Watch as on macOS and Windows, through a link, and collect the changed paths."""
    monkeypatch.setattr(watching, "WATCHES_WHOLE_TREES", True)
    shop.put("target/classes/Old.java", BLIMP)
    (tmp_path / "link").symlink_to(shop.root)
    events = SimpleQueue()
    watcher = Watcher(tmp_path / "link", events.put)
    list(watcher.run([], silent))
    yield watcher, events
    watcher.close()


def changed_until(events, last):
    paths = set()
    while last not in paths:
        paths |= getattr(events.get(timeout=20), "paths", set())
    return paths


def test_macos_and_windows_get_one_watch_and_still_no_events_of_build_output(shop, whole_tree):
    watcher, events = whole_tree
    assert [(each.watch.path, each.watch.is_recursive) for each in watcher._observer.emitters] == [
        (str(shop.root), True)
    ]
    shop.put("target/classes/New.java", BLIMP)
    (shop.root / "module").mkdir()
    shop.append(COUPON, "// changed\n")
    assert changed_until(events, COUPON) == {"module", COUPON}


def test_a_folder_that_windows_reports_as_a_deleted_file(shop, whole_tree):
    watcher, events = whole_tree
    watcher.on_any_event(FileDeletedEvent(str(shop.root / "src/main")))
    assert changed_until(events, "src/main") == {"src/main"}


async def test_a_worktree_inside_its_bare_repository_and_a_folder_of_ignored_files(shop, tmp_path):
    shop.git("clone", "--bare", ".", str(tmp_path / "bare"))
    Project(tmp_path / "bare").git("worktree", "add", "main")
    tree = Project(tmp_path / "bare/main")
    tree.write("=== .gitignore\n.DS_Store\ndist/\n=== fleet/.DS_Store\n=== dist/a.txt")
    assert {tree.root / "fleet", tree.root / "dist"} & WatchPlan(tree.root).folders == {tree.root / "fleet"}
    async with editor(tree.root) as session:
        await session.ready()
        tree.put("fleet/Blimp.java", BLIMP)
        await session.sees("zeppelin", ["fleet/Blimp.java"])

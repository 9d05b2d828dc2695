import os
import random
import shutil
import stat

import msgspec
import pytest

from support import COUPON, COUPON_REPORT, Project
from waypost_model.index.source_rows import LARGEST_SOURCE
from waypost_model.progress import silent
from waypost_server.service.components import FindComponents, find_components
from waypost_server.service.localization import LocalizeBug, localize_bug
from waypost_server.workspace.caches import remove_orphans
from waypost_server.workspace.events import FilesChanged, HistoryChanged
from waypost_server.workspace.indexers import files as file_indexer
from waypost_server.workspace.workspace import Workspace

KEPT = {
    "src/main/java/com/acme/build/Plan.java",
    "src/main/java/target/Aim.java",
    "build/src/Tool.java",
    "gen/Keep.java",
}
LEFT_OUT = {"target/generated/A.java", "app/build/gen/B.java", "node_modules/x/C.java", "gen/D.java", "app/old/E.java"}


@pytest.mark.parametrize("with_git", [True, False])
def test_files_are_found_as_git_would_less_build_output(project, with_git):
    for path in KEPT | LEFT_OUT:
        project.put(path, "class A {}")
    project.write("=== .gitignore\ngen/*\n!Keep.java\n=== app/.gitignore\n/old\n=== app/build.gradle")
    if with_git:
        project.git("init")
    assert project.indexed() == KEPT | {"app/build.gradle"}


def test_a_second_run_parses_only_what_changed(shop, monkeypatch):
    shop.snapshot()
    parsed = []
    monkeypatch.setattr(file_indexer, "source_text", lambda data: parsed.append(data) or data.decode())
    (shop.root / "src/main/java/shop/cart/Cart.java").touch()
    changed = shop.append(COUPON, "// changed\n")
    shop.snapshot()
    assert parsed == [changed.read_bytes()]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(project):
    file = project.put("A.java", "class A { int apple; }")
    os.utime(file, (1, 1))
    project.snapshot()
    os.utime(project.put("A.java", "class A { int melon; }"), (1, 1))
    assert project.top("melon").path == "A.java"


def test_bad_files_are_skipped_with_a_reason_and_the_rest_is_read(project):
    project.put("Größe.java", "// café\nclass Größe { int gewicht; }".encode("latin-1"))
    project.put("Marked.java", "class Marked { int beacon; }".encode("utf-16"))
    project.put("Binary.java", b"\xca\xfe\xba\xbe\0\0")
    project.put("Huge.java", b" " * (LARGEST_SOURCE + 1))
    (project.root / "Loop.java").symlink_to("Loop.java")
    (project.root / "again").symlink_to(".")
    os.mkfifo(project.root / "Pipe.java")
    project.put(os.fsdecode(b"Caf\xe9.java"), "class Cafe {}")
    assert {file["path"]: file["reason"] for file in project.json("status")["skipped"]} == {
        "Binary.java": "binary data, not source code",
        "Caf?.java": "its name is not valid Unicode",
        "Huge.java": "larger than the limit of 8 MB",
        "Loop.java": "a symbolic link",
        "Pipe.java": "not a regular file",
    }
    assert project.top("Größe is wrong").locations[0].symbol == "Größe"
    assert project.top("beacon").path == "Marked.java"


def test_an_untracked_file_may_have_a_tab_in_its_name(shop):
    shop.put("Ta\tb.java", "class Tab {}")
    assert "Ta\tb.java" in shop.indexed()


def test_the_files_of_an_unreadable_folder_are_listed_as_skipped(shop, monkeypatch):
    def lstat(path, real=os.lstat, **options):  # a test that runs as root could read any folder
        if "checkout/" in str(path):
            raise PermissionError(13, "Permission denied")
        return real(path, **options)

    monkeypatch.setattr(os, "lstat", lstat)
    monkeypatch.setattr("pathlib.Path.lstat", lstat)
    assert shop.snapshot().folders[0].skipped[COUPON] == "unreadable: Permission denied"


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:-9] + b"x" * 9, lambda _: b""]
)
def test_a_damaged_cache_is_rebuilt_quietly(shop, cache, damage):
    expected = shop.json("localize", "--text", COUPON_REPORT)
    for pattern in ("*/*/" + "?" * 32, "*/*/manifest"):
        damaged = list(cache.glob(pattern))
        assert damaged
        for file in damaged:
            file.write_bytes(damage(file.read_bytes()))
        assert shop.json("localize", "--text", COUPON_REPORT) == expected


def test_it_answers_when_the_cache_cannot_be_written(shop):
    answer = shop.json("localize", "--text", COUPON_REPORT, env={"WAYPOST_CACHE_DIR": str(shop.root / "pom.xml/cache")})
    assert answer["files"][0]["path"] == COUPON
    assert "cache cannot be written" in answer["notes"][0]


def test_the_cache_is_private_and_the_workspace_untouched(shop, cache):
    shop.find("read a file into a string")
    assert [path for path in [cache, *cache.rglob("*")] if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_the_cache_of_a_folder_that_is_gone_is_removed(shop, tmp_path, cache):
    shop.snapshot()
    gone = Project(tmp_path / "gone").copy_bookshop()
    gone.snapshot()
    (cache / "not ours").mkdir()
    shutil.rmtree(gone.root)
    remove_orphans()
    assert sorted(path.name[:3] for path in cache.iterdir()) == ["my_", "not"]


WORDS = ["cart", "coupon", "price", "stock", "parcel", "invoice", "refund", "ledger", "tax", "zorblax"]


def random_class(generator, name):
    methods = (
        f"  public void {generator.choice(WORDS)}{generator.choice(WORDS).title()}() "
        f"{{ C{generator.randrange(12)}.use({', '.join(generator.sample(WORDS, 3))}); }}"
        for _ in range(generator.randrange(4))
    )
    return f"public class {name} {{\n" + "\n".join(methods) + "\n}"


def random_change(generator, project):
    """Edit, create, rename or delete; returns the paths that it touched."""
    name = f"C{generator.randrange(12)}"
    path, files = f"{generator.choice('abc')}/{name}.java", sorted(project.root.glob("?/*.java"))
    if len(files) < 4 or generator.random() < 0.6:
        project.put(path, random_class(generator, name))
        return [path]
    old = generator.choice(files)
    if generator.random() < 0.5:
        old.rename(project.put(path, "") if old != project.root / path else old)
    else:
        old.unlink()
    return [old.relative_to(project.root).as_posix(), path]


def answers(session, report):
    found = find_components(session, FindComponents(report))
    return msgspec.to_builtins([localize_bug(session, LocalizeBug(report)), found])


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_answers_equal_those_of_a_fresh_index(project, tmp_path, monkeypatch, seed):
    generator = random.Random(seed)
    random_change(generator, project)
    project.commit("Start")
    running = project.session()
    for step in range(15):
        changed = [path for _ in range(generator.randint(1, 3)) for path in random_change(generator, project)]
        if generator.random() < 0.3:
            project.commit(f"Fix {' '.join(generator.sample(WORDS, 3))}")
            running.notify(HistoryChanged(project.root))
        running.notify(FilesChanged(project.root, frozenset(changed)))
        report = f"C{generator.randrange(12)} {' '.join(generator.sample(WORDS, 3))}"
        updated = answers(running, report)
        monkeypatch.setenv("WAYPOST_CACHE_DIR", str(tmp_path / f"fresh{step}"))
        fresh = answers(project.session(), report)
        assert updated[0] == fresh[0]
        assert [{**c, "uri": ""} for c in updated[1]["components"]] == [
            {**c, "uri": ""} for c in fresh[1]["components"]
        ]


def test_files_that_were_indexed_as_soon_as_written_are_not_pending(shop, monkeypatch):
    monkeypatch.setattr("waypost_server.workspace.stat_cache._SETTLING_NANOSECONDS", 2**62)
    Workspace([shop.root]).finish(silent)
    monkeypatch.setattr(file_indexer, "FILES_PER_BATCH", 0)
    monkeypatch.setattr(file_indexer, "chunks", lambda visits, size: [visits])
    assert Workspace([shop.root]).survey().pending == ()

import os
import shutil
from pathlib import Path

from support import COUPON, COUPON_REPORT, Project
from waypost_model.history.commits import Commits
from waypost_model.index import verified
from waypost_model.index.segment_file import read_segment, write_segment
from waypost_server.workspace.caches import READ_ONLY_COPIES, cache_for, remove_orphans
from waypost_server.workspace.indexers import files as file_indexer


def test_a_worktree_parses_only_what_differs_and_answers_as_from_cold(shop, tmp_path, monkeypatch):
    shop.git("worktree", "add", str(tmp_path / "tree"))
    shop.put("src/main/java/shop/Blimp.java", "class Blimp { void applyCoupon() {} }")
    shop.commit("Fix the coupon that is applied twice")
    shop.snapshot()
    tree, parsed = Project(tmp_path / "tree"), []
    changed = tree.append(COUPON, "// changed\n")
    monkeypatch.setattr(file_indexer, "source_text", lambda data: parsed.append(data) or data.decode())
    shared = tree.localize(COUPON_REPORT)
    assert parsed == [changed.read_bytes()]
    assert "src/main/java/shop/Blimp.java" in shop.indexed() - tree.indexed()
    monkeypatch.setenv("WAYPOST_CACHE_DIR", str(tmp_path / "cold"))
    assert shared == tree.localize(COUPON_REPORT)


def test_like_folders_of_one_repository_do_not_share_their_history(project):
    for name in ("jre", "android"):
        project.put(f"{name}/Blimp.java", "class Blimp {}")
        project.commit(f"Add {name}")
    Project(project.root / "jre").snapshot()
    corpus = Project(project.root / "android").snapshot().folders[0].corpus
    assert [corpus.commits.text(Commits.subject, row) for row in corpus.history.commits_by_file[0]] == ["Add android"]


def test_a_segment_that_another_process_maps_is_not_replaced(shop, tmp_path):
    """Windows would refuse."""
    segment = shop.snapshot().folders[0].corpus.files.segments[0]
    file = tmp_path / write_segment(segment, tmp_path).stored_as
    before = file.stat().st_ino
    write_segment(type(segment)(segment.postings, segment.numbers, segment.lists), tmp_path)
    assert file.stat().st_ino == before


def test_an_old_segment_is_hashed_once_and_again_after_any_write(shop, monkeypatch):
    shop.snapshot()
    (file,) = (each for each in (cache_for(shop.root) / "files").iterdir() if len(each.name) == 32)
    os.utime(file, (1, 1))
    hashed = []
    monkeypatch.setattr(verified, "read_segment", lambda path: hashed.append(path) or read_segment(path))
    assert shop.top(COUPON_REPORT) == shop.top(COUPON_REPORT)
    assert hashed.count(file) == 1
    file.write_bytes(bytes(file.stat().st_size))
    os.utime(file, (1, 1))
    assert shop.top(COUPON_REPORT).path == COUPON


def test_read_only_copies_are_removed_as_on_windows(project, monkeypatch):
    def unlink(name, dir_fd=None, unlink=os.unlink):
        if not os.stat(name, dir_fd=dir_fd).st_mode & 0o200:
            raise PermissionError(name)
        unlink(name, dir_fd=dir_fd)

    cache = cache_for(project.root)
    Project(Path(cache, READ_ONLY_COPIES)).put("java/util/List.java", "").chmod(0o400)
    shutil.rmtree(project.root)
    monkeypatch.setattr(os, "unlink", unlink)
    remove_orphans()
    assert not cache.exists()

import json
import os
import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect

from support import COUPON_REPORT


def test_one_click_installs_the_server_and_a_cancelled_reinstall_keeps_it(start, project, tmp_path, monkeypatch):
    project.put("Blimp.kt", "class Blimp {\n    fun inflate() {}\n}\n")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python3.13").symlink_to(Path(sys.executable).resolve())
    folders = [each for each in os.get_exec_path() if not shutil.which("waypost", path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path / "bin"), *folders]))
    window = start(project.root, {"waypost.server.path": ""})
    offer = window.notified("Waypost needs its server")
    expect(offer).to_contain_text(" MB")
    offer.get_by_role("button", name="Install").click()
    window.run("Waypost: Install Server")
    expect(window.page.locator(".statusbar-item:has(.codicon-milestone)")).to_be_visible(timeout=400_000)
    storage = tmp_path / "vscode/data/User/globalStorage/waypost.waypost"
    assert len(list(storage.iterdir())) == 1

    window.run("Waypost: Install Server")
    installing = window.notified("installing the server")
    installing.get_by_role("button", name="Cancel").click()
    window.localize("Blimp does not inflate")
    expect(window.results.first).to_contain_text("Blimp.kt")

    window.run("Waypost: Train on")
    window.notified("git repository")
    assert not list(storage.glob("*/lib/*/site-packages/tensorflow"))


def test_an_untrusted_workspace_cannot_choose_the_server(start, shop):
    shop.put("run.sh", f"#!/bin/sh\ntouch '{shop.root}/ran'\n").chmod(0o755)
    shop.put(".vscode/settings.json", json.dumps({"waypost.server.path": str(shop.root / "run.sh")}))
    settings = {"security.workspace.trust.startupPrompt": "never", "waypost.libraries": ["/no/such.jar"]}
    window = start(shop.root, settings, asks_for_trust=True)
    expect(window.status("Restricted Mode")).to_be_visible()
    window.notified("/no/such.jar")
    window.localize(COUPON_REPORT)
    expect(window.results.first).to_contain_text("Coupon.java")
    assert not (shop.root / "ran").exists()


def test_a_server_that_dies_at_its_start_gets_one_message(start, shop):
    window = start(shop.root, {"waypost.server.path": shutil.which("false")})
    window.notified("did not start")
    expect(window.status("Waypost: Not running")).to_be_visible()
    expect(window.page.locator(".notification-toast", has_text="Waypost")).to_have_count(1)

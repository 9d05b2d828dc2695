"""Real VS Code (code-server) in Chromium, with the built extension installed."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect, sync_playwright

PATIENCE_MILLISECONDS = 60_000
QUIET_SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "git.enabled": False,
    "files.autoSave": "off",
    "workbench.tree.enableStickyScroll": False,
}
SERVER_FLAGS = ["--auth=none", "--disable-telemetry", "--disable-update-check"]
CLIPBOARD = ["clipboard-read", "clipboard-write"]
BROWSER_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=PATIENCE_MILLISECONDS)


class Window:
    def __init__(self, page):
        self.page, self.keyboard = page, page.keyboard
        self.editor = page.locator(".editor-instance .view-lines").first
        self.results = self.view("Suspects").locator(".monaco-list-row")
        self.why = page.frame_locator("iframe.webview").frame_locator("#active-frame").locator("body")

    def view(self, title):
        return self.page.locator(".sidebar .pane", has=self.page.locator(".pane-header h3", has_text=title))

    def result(self, text):
        return self.results.filter(has_text=text).first

    def act(self, owner, label):
        """Click a button that a row or a view shows under the mouse."""
        owner.hover()
        owner.get_by_role("button", name=label).click()

    def answer_dialog(self, text, button):
        expect(self.page.locator(".monaco-dialog-box")).to_contain_text(text)
        self.page.locator(".monaco-dialog-box").get_by_role("button", name=button, exact=True).click()

    def status(self, text):
        return self.page.locator(".statusbar-item", has_text=text)

    def row(self, text):
        return self.page.locator(".quick-input-list .monaco-list-row", has_text=text).first

    def type(self, text):
        self.page.locator(".quick-input-box input").fill(text)

    def run(self, command):
        self.keyboard.press("F1")
        self.type(f">{command}")
        self.row(command).click()

    def open(self, name, line):
        self.keyboard.press("Control+P")
        self.type(f"{name}:{line}")
        expect(self.page.locator(".quick-input-list .monaco-list-row.focused")).to_contain_text(name)
        self.keyboard.press("Enter")  # a click could miss, since the rows move as results come in
        self.is_at(name, line)

    def is_at(self, name, line):
        expect(self.page.locator(".tab.active")).to_contain_text(name)
        expect(self.page.locator("[id='status.editor.selection']")).to_contain_text(f"Ln {line},")

    def notified(self, text):
        toast = self.page.locator(".notification-toast", has_text=text).last
        expect(toast).to_be_visible()
        return toast

    def until_ready(self):
        expect(self.page.locator(".statusbar-item:has(.codicon-milestone)", has_text="Waypost")).to_be_visible()

    def until_ranked(self):
        expect(self.view("Suspects").locator(".monaco-progress-container.active")).to_have_count(0)

    def localize(self, report):
        self.run("Waypost: Localize Bug")
        self.row("Type or paste").click()
        expect(self.page.locator(".codelens-decoration", has_text="Localize this report")).to_be_visible()
        self.keyboard.insert_text(report)
        self.keyboard.press("Control+Enter")

    def hover(self, word):
        self.editor.get_by_text(word, exact=True).first.click()
        self.keyboard.press("Control+K")
        self.keyboard.press("Control+I")
        return self.page.locator(".monaco-hover:not(.hidden)", has_text="Waypost")


@contextmanager
def vscode(extensions, root: Path, home: Path, settings, asks_for_trust=False):
    """`root` is a folder or a `.code-workspace` file."""
    (home / "data/User").mkdir(parents=True, exist_ok=True)
    (home / "data/User/settings.json").write_text(json.dumps(QUIET_SETTINGS | settings))
    launcher = Path(shutil.which("code-server"))
    command = [launcher, f"--user-data-dir={home}/data", f"--extensions-dir={home}/extensions"]
    environment = os.environ | {
        "PATH": f"{launcher.parent}{os.pathsep}{os.environ['PATH']}",  # it needs the Node that came with it
        "EXTENSIONS_GALLERY": "{}",
        "XDG_CONFIG_HOME": str(home),
        "XDG_DATA_HOME": str(home),
    }
    subprocess.run([*command, *(f"--install-extension={each}" for each in extensions)], env=environment, check=True)
    command += [
        "--bind-addr=127.0.0.1:0",
        "--disable-proxy",
        *SERVER_FLAGS,
        *["--disable-workspace-trust"] * (not asks_for_trust),
    ]
    server = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True)
    try:
        address = next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS)
            page = browser.new_page(viewport={"width": 1280, "height": 760}, permissions=CLIPBOARD)
            page.set_default_timeout(PATIENCE_MILLISECONDS)
            page.route(re.compile(r"^(?!http://127\.0\.0\.1)"), lambda route: route.abort())
            page.goto(f"{address}/?{'folder' if root.is_dir() else 'workspace'}={quote(str(root))}")
            page.locator(".explorer-folders-view .monaco-list-row").first.wait_for()
            try:
                yield Window(page)
            finally:
                page.screenshot(path=home / "last.png")
    finally:
        os.killpg(server.pid, signal.SIGKILL)
        server.communicate()

"""Small real projects to test against."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

from waypost_model.progress import silent
from waypost_model.text.report import parse_report
from waypost_server.answers.components import Document, Wish, find_components, suggest
from waypost_server.answers.localization import localize_bug
from waypost_server.workspace.workspace import Workspace

REPOSITORY = Path(__file__).parents[1]
WAYPOST = [sys.executable, "-P", "-m", "waypost_server"]
CURSOR = "<|>"
COUPON_REPORT = (REPOSITORY / "examples/report.md").read_text()
SHOP = "src/main/java/shop"
COUPON = f"{SHOP}/checkout/Coupon.java"


def files_in(fixture):
    """Files from a text in which each begins with a line `=== path`."""
    parts = ("\n" + textwrap.dedent(fixture).strip()).split("\n=== ")[1:]
    return {path: text + "\n" for path, _, text in (part.partition("\n") for part in parts)}


def write_zip(path, fixture):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files_in(fixture).items():
            archive.writestr(name, text)
    return path


class Project:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.day = 0

    def write(self, fixture):
        for path, text in files_in(fixture).items():
            self.put(path, text)
        return self

    def put(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def append(self, path, text):
        return self.put(path, (self.root / path).read_text() + text)

    def copy_bookshop(self):
        shutil.copytree(REPOSITORY / "examples/bookshop", self.root, dirs_exist_ok=True)
        return self

    def git(self, *arguments):
        date = f"{1_600_000_000 + 86_400 * self.day} +0000"
        environment = os.environ | {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]
        command = ["git", "-C", self.root, *identity, *arguments]
        return subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, message):
        """Each commit is a day after the last."""
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
        self.day += 1
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def run(self, *arguments, stdin=None, env=None):
        command = [*WAYPOST, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "env": os.environ | (env or {})}
        return subprocess.run(command, cwd=self.root, input=stdin, check=False, **options)

    def json(self, *arguments, **options):
        finished = self.run(*arguments, "--json", **options)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def snapshot(self, everything=False, **settings):
        return Workspace([self.root], settings).finish(silent, only_localization=not everything)

    def localize(self, report, limit=10, **settings):
        return localize_bug(self.snapshot(**settings), parse_report(report), limit)

    def top(self, report):
        return self.localize(report).files[0]

    def indexed(self):
        folder = self.snapshot().folders[0]
        return {path for path, stamp in folder.stamps.items() if not stamp.problem}

    def find(self, query="", facets=None, caller=None, limit=10, **settings):
        document = caller and Document(self.root / caller, (self.root / caller).read_text())
        wish = Wish(query, None, facets or {}, document)
        return find_components(self.snapshot(everything=True, **settings), wish, limit).components

    def hover(self, fixture, **settings):
        """The names that a hover at the fixture's cursor offers."""
        self.write(fixture.replace(CURSOR, ""))
        path, text = next((path, text) for path, text in files_in(fixture).items() if CURSOR in text)
        before = text.partition(CURSOR)[0].split("\n")
        document = Document(self.root / path, text.replace(CURSOR, ""))
        snapshot = self.snapshot(everything=True, **settings)
        return names(suggest(snapshot, document, len(before) - 1, len(before[-1]), "utf-16"))


def names(components):
    return [component.name for component in components]


def assert_refused(finished, cause, status=2):
    assert (finished.returncode, finished.stdout) == (status, ""), finished.stderr
    assert cause in finished.stderr.splitlines()[-1]
    assert "Traceback" not in finished.stderr

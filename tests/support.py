"""Small real projects to test against."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from waypost_server.service.components import FindComponents, find_components
from waypost_server.service.localization import LocalizeBug, localize_bug
from waypost_server.service.params import DocumentPosition
from waypost_server.service.positions import Position
from waypost_server.service.reuse import suggest
from waypost_server.service.session import BatchSession
from waypost_server.service.status import status_of
from waypost_server.workspace.workspace import EVERYTHING, FOR_LOCALIZATION

REPOSITORY = Path(__file__).parents[1]
WAYPOST = [sys.executable, "-P", "-m", "waypost_server"]
CURSOR = "<|>"
COUPON_REPORT = (REPOSITORY / "examples/report.md").read_text()
SHOP = "src/main/java/shop"
COUPON = f"{SHOP}/checkout/Coupon.java"


def waypost_with(preparation):
    """The command, run after some Python that breaks or observes a part of it."""
    return [sys.executable, "-P", "-c", f"{preparation}\nimport waypost_server.__main__"]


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

    def run(self, *arguments, stdin=None, env=None, command=WAYPOST):
        command = [*command, *map(str, arguments)]
        options = {"capture_output": True, "text": True, "env": os.environ | (env or {})}
        return subprocess.run(command, cwd=self.root, input=stdin, check=False, **options)

    def json(self, *arguments, **options):
        finished = self.run(*arguments, "--json", **options)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    def snapshot(self, everything=False, **settings):
        return self.session(**settings).snapshot(EVERYTHING if everything else FOR_LOCALIZATION)

    def session(self, **settings):
        return BatchSession(self.root, settings)

    def localize(self, report, limit=10, **settings):
        return localize_bug(self.session(**settings), LocalizeBug(report, limit=limit))

    def status(self, **settings):
        return status_of(self.snapshot(everything=True, **settings))

    def classpath(self, module=""):
        """Each jar's name, followed by `transitive` and `tests` where those hold."""
        (found,) = [each for each in self.snapshot(everything=True).folders[0].classpaths if each.folder == module]
        return {
            Path(jar.path).stem + " transitive" * (not jar.is_direct) + " tests" * jar.for_tests for jar in found.jars
        }

    def top(self, report):
        return self.localize(report).files[0]

    def indexed(self):
        folder = self.snapshot().folders[0]
        return {path for path, stamp in folder.stamps.items() if not stamp.problem}

    def find(self, query="", facets=None, caller=None, limit=10, **settings):
        params = FindComponents(query, None, facets, caller and (self.root / caller).as_uri(), limit=limit)
        return find_components(self.session(**settings), params).components

    def hover(self, fixture, **settings):
        """The names that a hover at the fixture's cursor offers."""
        self.write(fixture.replace(CURSOR, ""))
        path, text = next((path, text) for path, text in files_in(fixture).items() if CURSOR in text)
        before = text.partition(CURSOR)[0].split("\n")
        cursor = DocumentPosition((self.root / path).as_uri(), Position(len(before) - 1, len(before[-1])))
        return names(suggest(self.session(**settings), cursor).components)


def names(components):
    return [component.name for component in components]


def assert_refused(finished, cause, status=2):
    assert (finished.returncode, finished.stdout) == (status, ""), finished.stderr
    assert cause in finished.stderr.splitlines()[-1]
    assert "Traceback" not in finished.stderr


def case(project, before, text=COUPON_REPORT, **fields):
    """Reported an hour after the project's newest commit."""
    reported = datetime.fromtimestamp(1_600_000_000 + 86_400 * project.day + 3600, UTC).isoformat()
    summary, _, description = text.partition("\n")
    base = {"split": "test", "reported": reported, "summary": summary, "description": description}
    return base | {"before": before, "files": [COUPON]} | fields


def cases_file(project, *cases):
    return project.put("../cases.jsonl", "".join(json.dumps(one) + "\n" for one in cases))

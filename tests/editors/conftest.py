import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from vscode import vscode

from support import REPOSITORY


def required(program):
    """CI must run every editor; elsewhere a missing one is a reason to skip."""
    if not (found := shutil.which(program)):
        (pytest.fail if os.environ.get("WAYPOST_REQUIRE_EDITORS") else pytest.skip)(f"{program} is not on PATH")
    return found


@pytest.fixture(autouse=True)
def waypost_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def nvim():
    return required("nvim")


@pytest.fixture(scope="session")
def vsix():
    required("code-server")
    required("chromium")
    subprocess.run([REPOSITORY / "scripts/build-vsix"], check=True)
    return REPOSITORY / "dist/waypost.vsix"


@pytest.fixture
def start(vsix, tmp_path):
    """Opens VS Code on a folder, with the server of this checkout."""
    with ExitStack() as stack:

        def opened(root, settings=None, extensions=(), **options):
            settings = {"waypost.server.path": shutil.which("waypost")} | (settings or {})
            return stack.enter_context(vscode([vsix, *extensions], root, tmp_path / "vscode", settings, **options))

        yield opened


@pytest.fixture
def window(start, shop):
    opened = start(shop.root)
    opened.until_ready()
    return opened

"""How the extension looks for Python on Windows, with that system's programs stood in for."""

import json
import shutil
import subprocess

from support import REPOSITORY, Project

LAUNCHER = '#!/bin/sh\n[ "$1" = -3.12 ]\n'


def test_the_launcher_gets_a_version_and_a_store_alias_does_not_throw(vsix, tmp_path):
    programs = Project(tmp_path / "bin")
    programs.put("py.exe", LAUNCHER).chmod(0o755)
    (programs.root / "python3.13.exe").symlink_to("python3.13.exe")  # like an alias, `stat` fails on it
    client, module = REPOSITORY / "client-vscode", tmp_path / "programs.js"
    subprocess.run(["npx", "esbuild", "src/programs.ts", "--format=cjs", f"--outfile={module}"], cwd=client, check=True)
    script = f"require({json.dumps(str(module))}).findPython({{}}, true).then((x) => console.log(JSON.stringify(x)))"
    found = subprocess.check_output([shutil.which("node"), "-e", script], env={"PATH": str(programs.root)})
    assert json.loads(found) == [str(programs.root / "py.exe"), "-3.12"]

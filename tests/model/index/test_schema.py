import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from support import REPOSITORY
from waypost_model.index.messages import Messages
from waypost_model.index.segment import Row, Segment

PRINT_FORMATS = """
from waypost_model.components.index.rows import Components
from waypost_model.history.commits import Commits
from waypost_model.index.files import Files
for schema in (Files, Commits, Components): print(schema.format())
"""


@pytest.mark.parametrize(
    ("module", "old", "new", "outdated"),
    [
        ("components/facets.py", '"linux", "windows"', '"windows", "linux"', ["Components"]),
        ("history/commits.py", "    time = ", "    size = NumberColumn()\n    time = ", ["Commits"]),
        ("text/terms.py", "a about", "a above about", ["Files", "Commits", "Components"]),
        ("localize/pipeline.py", "= 0.1", "= 0.2", []),
    ],
)
def test_a_caches_format_follows_the_code_that_makes_its_rows(tmp_path, module, old, new, outdated):
    def formats():
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-B", "-c", PRINT_FORMATS], env=environment, text=True)

    unwanted = shutil.ignore_patterns("*.npz", "__pycache__")
    file = shutil.copytree(REPOSITORY / "model/waypost_model", tmp_path / "waypost_model", ignore=unwanted) / module
    before = formats()
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    assert [line.split()[0] for line in formats().splitlines() if line not in before] == outdated


def test_rows_must_have_their_schemas_columns():
    with pytest.raises(TypeError, match="Messages"):
        Segment.of(Messages, [Row("a", np.empty(0, np.uint32), {Messages.key: 1})])

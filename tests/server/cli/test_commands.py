import subprocess
import sys

import pytest

from support import COUPON, COUPON_REPORT, Project, assert_refused
from waypost_model import __version__


def test_localize_reads_a_file_standard_input_or_text(shop):
    report = shop.put("report.txt", COUPON_REPORT.encode("utf-16"))
    expected = shop.json("localize", "--text", COUPON_REPORT)
    assert shop.json("localize", report) == shop.json("localize", "-", stdin=COUPON_REPORT) == expected
    assert expected["files"][0]["uri"] == (shop.root / COUPON).as_uri()


def test_paths_are_clickable_from_a_folder_inside_the_repository(shop):
    finished = Project(shop.root / "src/main").run("localize", "--text", COUPON_REPORT, "--limit", 1)
    assert " java/shop/checkout/Coupon.java:" in finished.stdout.splitlines()[0]
    assert "Coupon.isExpired" in finished.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["localize", "--text", " "], "the report is empty"),
        (["localize"], "give one report"),
        (["localize", "missing.txt"], "missing.txt"),
        (["localize", "--text", "crash", "--root", "nowhere"], "nowhere"),
        (["localize", "--text", "crash"], "no Java files"),
        (["localize", "--text", "crash", "--limit", "0"], "--limit"),
        (["index"], "no Java files"),
        (["find"], "say what to find"),
        (["find", "--facet", "risk=scary"], "low, medium, high"),
        (["find", "--facet", "colour=red"], "operating_system"),
        (["find", "--like", "A.java"], "FILE:LINE"),
        (["evaluate"], "no history"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(project, arguments, cause):
    finished = project.run(*arguments)
    assert_refused(finished, cause)
    assert len(finished.stderr.splitlines()) == 1


def test_version(project):
    assert project.run("--version").stdout == f"waypost {__version__}\n"


def test_help_imports_none_of_the_engine():
    check = "import sys, waypost_server.cli.main; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_status_says_what_is_pending_until_it_is_indexed(shop):
    for number in range(250):
        shop.put(f"many/M{number}.java", f"class M{number} {{ void run() {{}} }}")
    before = shop.json("status")
    assert (before["ready"], before["files"]) == (False, 259)
    assert "components" in before["pending"]
    assert shop.json("index")["ready"]
    assert shop.json("status")["ready"]

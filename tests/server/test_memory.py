"""Memory stays in proportion to the input."""

import base64
import random

import pytest

from support import waypost_with

REPORTING_PEAK = """
import atexit, re, sys
atexit.register(lambda: print(re.findall(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[0], file=sys.stderr))
"""


def peak_megabytes(project, *arguments):
    finished = project.run(*arguments, command=waypost_with(REPORTING_PEAK))
    assert "A.java" in finished.stdout, finished.stderr
    return int(finished.stderr.split()[-1]) / 1024


@pytest.mark.parametrize("filler", [" ", "> ", "\n"])
def test_a_report_of_ten_million_blanks(project, filler):
    project.put("A.java", "class A { void zeppelin() {} }")
    report = project.put("report.txt", "zeppelin\n" + filler * (9_900_000 // len(filler)) + "x")
    assert peak_megabytes(project, "localize", report) < 400


@pytest.mark.parametrize("form", ["base64", "array"])
def test_a_source_full_of_data(project, form):
    data = base64.b64encode(random.Random(0).randbytes(5_000_000)).decode()
    member = (
        f'String zeppelin() {{ return "{data}"; }}' if form == "base64" else f"int[] zeppelin = {{{'1,' * 3_000_000}}};"
    )
    project.put("A.java", f"class A {{ {member} }}")
    assert peak_megabytes(project, "localize", "--text", "zeppelin") < 400

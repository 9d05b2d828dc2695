"""Stack traces from the places where developers copy them. The samples are model-written."""

import json

import pytest

from ferry import CALLS, FRAMES, HEADER, TRACE, WRAPPED
from waypost_model.report.parsing import parse_report
from waypost_model.report.report import Frame, TraceRole


def lines(pattern):
    return "\n".join(pattern.format(name, method) for name, method in CALLS)


def objects(*keys):
    return [dict(zip(keys, (f"ferry.{name}", method, f"{name}.java", 4), strict=True)) for name, method in CALLS]


SENTRY = {"type": "ArithmeticException", "value": "/ by zero"}
SENTRY["stacktrace"] = {"frames": objects("module", "function", "filename", "lineno")[::-1]}
FORMS = {
    "jstack": '"main" #1 prio=5\n java.lang.Thread.State: RUNNABLE\n'
    + lines("\tat ferry.{0}.{1}(ferry.app@2.4/{0}.java:4)"),
    "jcmd": '#1 "main"\n' + lines("      ferry.{0}.{1}({0}.java:4)"),
    "OpenJ9": lines("4XESTACKTRACE    at ferry/{0}.{1}({0}.java:4)"),
    "Gradle": f"FareTest > splits FAILED\n    {HEADER}\n" + lines("        at app//ferry.{0}.{1}({0}.java:4)"),
    "Kotlin": f"{HEADER}\n" + lines("\tat ferry.{0}.{1}({0}.kt:4)"),
    "Scala": f"{HEADER}\n" + lines("\tat ferry.{0}.$anonfun${1}$1({0}.scala:4)"),
    "Groovy": f"{HEADER}\n" + lines("\tat ferry.{0}.{1}({0}.groovy:4)"),
    "IntelliJ": lines("{1}:4, {0} (ferry)"),
    "Eclipse": "Thread [main] (Suspended)\n" + lines("\tferry.{0}.{1}(int) line: 4"),
    "syslog escapes": TRACE.replace("\n\t", "#012#011"),
    "one line": " ".join(TRACE.split()),
    "logfmt": f'level=error msg="Request failed" exception={json.dumps(TRACE)}',
    "Sentry": json.dumps({"exception": {"values": [SENTRY]}}),
    "Log4j JSON": json.dumps(
        {"level": "ERROR", "thrown": {"name": "Oops", "extendedStackTrace": objects("class", "method", "file", "line")}}
    ),
    "Jackson": json.dumps({"stackTrace": objects("className", "methodName", "fileName", "lineNumber")}),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_each_form_gives_the_same_frames(text):
    assert [trace.frames for trace in parse_report(text).traces] == [FRAMES]


def test_an_odd_frame_never_ends_a_trace():
    ((thrown, cause),) = (failure.traces for failure in parse_report(WRAPPED).failures)
    assert [frame.class_name for frame in thrown.frames] == ["Dispatcher", "Kiosk"]
    assert (cause.role, cause.frames, cause.message) == (TraceRole.CAUSE, FRAMES, "/ by zero")


def test_a_suppressed_exceptions_cause_is_not_the_root_cause():
    report = parse_report(
        "java.io.IOException\n\tat a.A.a(A.java:1)\n\tSuppressed: java.io.IOException\n\t\tat a.B.b(B.java:1)\n"
        f"\tCaused by: java.io.IOException\n\t\tat a.C.c(C.java:1)\nCaused by: {TRACE}"
    )
    assert [trace.role.name for trace in report.traces] == ["THROWN", "SUPPRESSED", "SUPPRESSED", "CAUSE"]


def test_a_blocked_thread_outweighs_the_idle_ones_before_it():
    idle = '"pool-{0}" #{0} prio=5\n   java.lang.Thread.State: WAITING\n\tat ferry.Tide.level(Tide.java:{0})\n\n'
    blocked = '"main" #1 prio=5\n   java.lang.Thread.State: BLOCKED (on object monitor)\n'
    blocked += lines("\tat ferry.{0}.{1}({0}.java:4)\n\t- waiting to lock <0x1> (a ferry.Tide)")
    assert parse_report("".join(map(idle.format, range(2, 3000))) + blocked).traces[0].frames == FRAMES


def test_a_debuggers_frame_may_lack_its_package():
    (trace,) = parse_report("Fare.split(int, int) line: 4").traces
    assert trace.frames == (Frame(None, "Fare", "Fare", "split", 4),)

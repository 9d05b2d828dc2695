"""From traces and logs to files, lines and reasons."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ferry import ENVELOPES, FARE, FERRY, FRAMES, NOISE, PREFIXES, TRACE, WRAPPED
from support import assert_refused
from waypost_model.report.parsing import parse_report
from waypost_model.report.report import TraceRole
from waypost_server.service.localization import LocalizeBug, localize_bug

STATES = """
=== State.java
package html;
enum State {
    HEAD {
        boolean process(Token token) {
            return token.isHead();
        }
    },
    BODY {
        boolean process(Token token) {
            // the body
            int depth = token.depth();
            return token.isBody();
        }
    };
    static class Reader {
        boolean process(Token token) {
            return false;
        }
    }
}
"""


@pytest.fixture
def ferry(project):
    return project.write(FERRY)


@pytest.fixture
def session(ferry):
    return ferry.session()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(
    st.sampled_from([TRACE, WRAPPED]),
    st.sampled_from(PREFIXES),
    st.sampled_from(ENVELOPES),
    st.sampled_from(NOISE),
    st.sampled_from([0, 1, 5, 400]),
    st.sampled_from([0, 3, 100]),
)
def test_wrapping_keeps_the_frames_the_cause_and_the_first_file(session, trace, prefix, envelope, noise, before, after):
    lines = [
        *(noise.format(n=n) for n in range(before)),
        *trace.split("\n"),
        *(noise.format(n=n) for n in range(after)),
    ]
    text = envelope("\n".join(prefix + line for line in lines))
    root = parse_report(text).failures[0].traces[-1]
    assert (root.frames, root.role) == (FRAMES, TraceRole.CAUSE if trace == WRAPPED else TraceRole.THROWN)
    assert localize_bug(session, LocalizeBug(text)).files[0].path == FARE


def test_a_frame_opens_its_own_line_among_methods_of_one_name(project):
    top = project.write(STATES).top("java.lang.NullPointerException\n\tat html.State$2.process(State.java:12)")
    assert (top.focus.start.line, top.reasons[0]) == (11, "top frame of the stack trace (process, line 12)")


def test_where_the_code_has_moved_the_frames_class_and_method_are_used(project):
    top = project.write(STATES).top("java.lang.NullPointerException\n\tat html.State$Reader.process(State.java:1)")
    assert top.locations[0].symbol == "State.Reader.process"
    assert top.reasons[0] == "top frame of the stack trace (process, line 1; the line differs in this code)"


def test_suspicious_lines_are_statements_in_order(project):
    top = project.write(STATES).top("The depth of a token in the body is wrong")
    assert [line.text for line in top.locations[0].lines] == ["int depth = token.depth();", "return token.isBody();"]


def test_nothing_is_dropped_after_a_heading(ferry):
    assert ferry.top("Wrong amount\n**Version**\n2.4\n\nFare.split gives 33").path == FARE


def test_a_repositorys_template_says_what_is_boilerplate(ferry):
    report = "Wrong total\nWas the water level measured at the pier?\nno"
    assert "Tide" in str(ferry.localize(report).files)
    ferry.put(".github/ISSUE_TEMPLATE/bug.md", "**Was the water level measured at the pier?**\n")
    assert "Tide" not in str(ferry.localize(report).files)


def test_the_one_error_in_a_long_log_leads_to_its_statement(ferry):
    ferry.put("Health.java", 'class Health { void check(int n) { log.warn("check " + n + " failed"); } }')
    ferry.put("Till.java", 'class Till {\nvoid pay(int id) {\nlog.error("[" + id + "] coupon has expired today");\n}}')
    routine = "".join(f"WARN check {number} failed\n" for number in range(500))
    top = ferry.top(f"{routine}ERROR [17] coupon has expired today\n")
    assert (top.path, top.focus.start.line) == ("Till.java", 2)
    assert 'holds a string like the log\'s "coupon has expired today"' in top.reasons


def test_reasons_name_their_evidence(ferry):
    ferry.put("Pool.java", 'class Pool { int n = setting("DB.timeout"); String s = "thanks, 12 hasn\'t"; }')
    reasons = ferry.top("DB.timeout hasn't worked since 12, thanks").reasons
    assert "holds DB.timeout, which the report names" in reasons
    assert set(reasons[-1].removeprefix("shares words with the report: ").split(", ")) == {"db", "timeout"}
    assert "used by Booking" in next(f.reasons for f in ferry.localize("Booking.confirm seats").files if f.path == FARE)
    phrase = 'holds a string with the report\'s words "level measured at the pier"'
    assert phrase in ferry.top("I saw level measured at the pier twice").reasons


def test_a_report_given_in_place_of_a_file_gets_a_hint(ferry):
    assert_refused(ferry.run("localize", "parser hangs"), "--text")


def test_a_frame_of_a_shaded_package_finds_its_file_but_one_of_the_jdk_does_not(project):
    project.put("dev/util/zip/Crc.java", "package dev.util.zip;\nclass Crc { void update() { sum++; } }")
    assert "top frame" in project.top("Crash\nat shaded.org.util.zip.Crc.update(Crc.java:2)").reasons[0]
    assert "frame" not in str(project.localize("Crash\nat java.util.zip.Crc.update(Crc.java:2)").files)

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from waypost_model.errors import InputError
from waypost_model.report.parsing import LONGEST_REPORT, code_names, parse_report
from waypost_model.report.report import Frame, SourceLink, TraceRole
from waypost_model.text.decoding import decode
from waypost_model.text.terms import split_identifier

TRACE = """java.lang.IllegalStateException: closed
\tat app//shop.Cart$Line.lambda$total$0(Cart.java:12)
\tat java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
Caused by: java.io.IOException: café
\tat shop.mod@1.2/shop.Store$1.<init>(Unknown Source) ~[shop.jar:1.2]
\t... 3 more"""
CLEAN = f"Total isn't shown in the café\nIt fails like this:\n{TRACE}\n"


def each_line(prefix):
    return "".join(prefix + line for line in CLEAN.splitlines(keepends=True))


def test_frames_are_read_through_modules_inner_classes_and_lambdas():
    first, cause = parse_report(TRACE).traces
    assert first.frames == (
        Frame("shop", "Cart", "Cart$Line", "total", 12),
        Frame("java.util", "ArrayList", "ArrayList", "forEach", 1511),
    )
    assert (cause.role, cause.frames) == (TraceRole.CAUSE, (Frame("shop", "Store", "Store$1", "1", None),))


def test_a_trace_that_lost_its_line_breaks_is_the_same_trace():
    assert parse_report(" ".join(TRACE.split())).traces == parse_report(TRACE).traces


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n").encode(),
        f"\n \n\n{CLEAN}".encode(),
        CLEAN.replace("'", "\u2019").replace(" ", "\xa0").encode(),
        each_line("\x1b[1;31m").encode(),
        each_line("2026-03-01T10:00:00.1234567Z ").encode(),
        each_line("build\tRun tests\t2026-03-01T10:00:00.1234567Z [ERROR] ").encode(),
        each_line("03-01 10:00:00.123  4242  4242 E AndroidRuntime: ").encode(),
        each_line("E/AndroidRuntime( 4242): ").encode(),
        each_line("2026-03-01T10:00:00+02:00 \x1b(B\x1b[m").encode(),
        each_line("2026-03-01T10:00:00.123+0200 [ERROR] [system.err] ").encode(),
        each_line("2026-03-01T10:00:00.123456Z 01O ").encode(),
        each_line("[10:00:00]W:\t [Step 1/2] ").encode(),
        each_line("Mar 01 10:00:00 host java[123]: ").encode(),
        f'\x1b[1;38m{{\x1b[m\n"body": \x1b[32m{json.dumps(CLEAN)}\x1b[m}}'.encode(),
        CLEAN.replace(TRACE, f"{{code:java}}\n{TRACE}\n{{code}}").encode(),
        CLEAN.replace(TRACE, f"### Stack trace\n<!-- paste it -->\n```java\n{TRACE}\n```\n- [x] I searched").encode(),
        json.dumps(dict(zip(("title", "body"), CLEAN.split("\n", 1), strict=True))).encode(),
        json.dumps({"fields": dict(zip(("summary", "description"), CLEAN.split("\n", 1), strict=True))}).encode(),
    ],
)
def test_a_report_reads_the_same_however_it_was_saved(saved):
    assert parse_report(decode(saved)) == parse_report(CLEAN)


def test_jira_clouds_document_format_is_read():
    paragraph = {"type": "paragraph", "content": [{"type": "text", "text": "It hangs"}]}
    issue = {"fields": {"summary": "Slow", "description": {"type": "doc", "content": [paragraph]}}}
    report = parse_report(json.dumps(issue))
    assert (report.summary, report.description) == ("Slow", "It hangs")


def test_a_junit_result_gives_its_failures_alone():
    report = parse_report(
        '<?xml version="1.0"?><testsuite><testcase name="passes"/><testcase name="addsUp">'
        '<failure message="expected 3">at shop.Cart.total(Cart.java:4)</failure></testcase></testsuite>'
    )
    assert report.summary == "addsUp: expected 3"
    assert report.traces[0].frames == (Frame("shop", "Cart", "Cart", "total", 4),)


def test_only_a_templates_headings_are_left_out():
    report = parse_report("Crash\n### Environment\nMacOS Sonoma, OpenJDK 21\n### Details\nIn the parser")
    assert report.description == "MacOS Sonoma, OpenJDK 21\nDetails\nIn the parser"


def test_links_name_a_file_and_a_line():
    report = parse_report("See https://github.com/a/b/blob/main/src/Cart.java#L12 and util\\Texts.java:7")
    assert report.links == (SourceLink("github.com/a/b/blob/main/src/Cart.java", 12), SourceLink("util/Texts.java", 7))


def test_code_names_are_found_in_other_scripts():
    assert code_names(parse_report("调用Cart.subtotal时出错").summary) == ["Cart.subtotal"]


def test_a_trace_is_found_at_the_end_of_a_long_log():
    report = parse_report("Crash\n" + "INFO all is well today\n" * 50_000 + TRACE)
    assert len(report.traces) == 2


def test_acronyms_stay_whole():
    assert split_identifier("parseURIsFromIDEConfig_v2") == ["parse", "uris", "from", "ide", "config", "v", "2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ('{"title": "", "body": null}', "empty"),
        ("a\0b", "binary"),
        ("x" * (LONGEST_REPORT + 1), "limit"),
        ("<testsuite/>", "no failed test"),
    ],
    ids=["empty", "empty issue", "binary", "long", "passing"],
)
def test_unusable_reports_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_report(text)


PIECES = [
    *TRACE.split(),
    "\n",
    "(",
    ")",
    "{",
    "[",
    "<testcase",
    "```",
    "<!--",
    "\x1b[",
    ".java",
    "#L",
    "http://",
    "\ud800",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        report = parse_report(text)
    except InputError:
        return
    assert "\n" not in report.summary
    assert all(trace.frames for trace in report.traces)

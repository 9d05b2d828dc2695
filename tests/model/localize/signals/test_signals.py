"""Each signal on a small workspace: which files it singles out."""

import pytest

from waypost_model.localize.query.terms import build_query
from waypost_model.localize.retrieve.context import retrieve
from waypost_model.localize.signals.candidates import compute_signals
from waypost_model.report.parsing import parse_report

HARBOUR = """
=== port/Crane.java
package port;
/** Lifts cargo. */
class Crane extends Machine {
    Winch winch;
    void hoistContainer() { log("cable has snapped under load"); winch.turnDrum(); }
    int speed() { return setting("crane.max-speed"); }
}
=== port/Winch.java
package port;
class Winch { void turnDrum() { say("winch.jammed"); } }
=== port/CraneTest.java
package port;
class CraneTest { void lifts() { new Crane(); } }
=== base/Machine.java
package base;
interface Machine { void start(); }
=== sea/Tide.java
package sea;
class Tide { int level() { return container; } }
=== port/messages.properties
winch.jammed=The drum is stuck and will not rotate
"""
TRACE = """java.lang.IllegalStateException
\tat port.Crane.speed(Crane.java:6)
Caused by: java.lang.ArithmeticException
\tat sea.Tide.level(Tide.java:2)"""


@pytest.fixture
def candidates(project):
    project.write(HARBOUR).commit("Start")
    project.append("sea/Tide.java", "// one\n")
    project.append("port/Winch.java", "// one\n")
    project.commit("Fix flooding of the quay")
    corpus = project.snapshot().folders[0].corpus
    return lambda report: compute_signals(retrieve(corpus, build_query(parse_report(report))))


def leaders(candidates, values):
    files = candidates.context.corpus.files
    names = (files.owner(row).rpartition("/")[2].partition(".")[0] for row in candidates.rows[values == values.max()])
    return " ".join(sorted(names)) if values.max() > 0 else ""


@pytest.mark.parametrize(
    ("report", "signal", "expected"),
    [
        ("cable", "body", "Crane"),
        ("cable\nlevel", "body_summary", "Crane"),
        ("hoist container", "summary_covered", "Crane"),
        ("container", "members", "Crane"),
        ("hoist container", "member_pairs", "Crane"),
        ("container hoist", "member_pairs", ""),
        ("winch", "name", "Winch"),
        ("crane test", "name_pairs", "CraneTest"),
        ("Tide fails", "type_named", "Tide"),
        ("tide fails", "type_named", ""),
        ("Fails\nsea.Tide and other.Winch", "type_named_with_package", "Tide"),
        ("Winch, then Tide", "type_named_first", "Winch"),
        ("hoistContainer fails", "member_named", "Crane"),
        ("Tide.level and Winch.speed", "member_named_with_type", "Tide"),
        ("-Dcrane.max-speed is ignored", "option_named", "Crane"),
        ("See sea/Tide.java", "linked", "Tide"),
        (TRACE, "frame", "Crane"),
        (TRACE, "frame_in_root_cause", "Tide"),
        ("it says the cable has snapped", "literal", "Crane"),
        ("it says the drum is stuck", "bundled_message", "Winch"),
        ("flooding of the quay", "similar_commit", "Tide Winch"),
        ("flooding", "commit_words", "Tide Winch"),
        ("Crane Winch Tide", "fixes", "Tide Winch"),
        ("Crane", "used_by_named", "Machine Winch"),
        ("cable snapped", "extended_by_lead", "Machine"),
        ("Machine", "extends_lead", "Crane"),
        ("Tide", "changed_with_lead", "Winch"),
        ("cable snapped", "best_of_subject", "Crane CraneTest"),
        ("cable snapped under load", "longest_phrase", "Crane"),
        ("hoist container", "best_method", "Crane"),
        ("ERROR cable has snapped under load 7\nINFO done", "printed_message", "Crane"),
        ("10:00:00 ERROR sea.Tide - too high", "logger", "Tide"),
        (TRACE, "frame_line_fits", "Tide"),
        ("Crane.hoistContainer", "called_from_report", "Winch"),
        ("lifts", "used_by_test", "Crane"),
        ("Crane", "is_test", "CraneTest"),
        ("Crane", "is_interface", "Machine"),
        ("Crane", "subtypes", "Machine"),
    ],
)
def test_a_signal_singles_out_its_files(candidates, report, signal, expected):
    found = candidates(report)
    assert leaders(found, found.features.signals[signal]) == expected


@pytest.mark.parametrize(
    ("word", "signal", "expected"),
    [
        ("cargo", "word_in_purpose", "Crane"),
        ("crane", "word_ends_name", "Crane"),
        ("container", "word_in_members", "Crane"),
        ("container", "word_in_best_method", "Tide"),
        ("flooding", "word_in_commits", "Tide Winch"),
    ],
)
def test_a_key_words_signal_singles_out_its_files(candidates, word, signal, expected):
    found = candidates(word)
    assert leaders(found, found.features.word_signals[signal][:, 0]) == expected


@pytest.mark.parametrize("report", ["Crane", TRACE, "flooding"])
def test_every_signal_is_finite_and_not_negative(candidates, report):
    features = candidates(report).features
    for name, values in (features.signals | features.word_facts | features.word_signals).items():
        assert ((values >= 0) & (values < 1e6)).all(), name

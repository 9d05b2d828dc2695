import os

import pytest

from ferry import FARE, FERRY, TRACE
from support import Project, assert_refused
from waypost_server.service.requests import REQUESTS
from waypost_server.service.uris import path_of

TIDE = FARE.replace("Fare", "Tide")


def change(project, old, new, message, path=FARE):
    project.put(path, (project.root / path).read_text().replace(old, new))
    return project.commit(message)


@pytest.fixture
def guilty(project):
    project.write(FERRY.replace("total / seats", "total / Math.max(seats, 1)")).commit("Start")
    project.git("tag", "v1")
    return change(project, "Math.max(seats, 1)", "seats", "Simplify the arithmetic")


def commits(project, *flags):
    return project.json("localize", "--text", TRACE, "--commits", *flags)["suspectCommits"]


def test_the_commit_that_last_changed_the_line_is_first(project, guilty):
    change(project, "pier", "quay", "Reword the log", TIDE)
    project.put(FARE, "// not committed\n" + (project.root / FARE).read_text())
    first = commits(project)[0]
    assert first | {"reasons": first["reasons"][0]} == {
        "commit": guilty,
        "author": "Test",
        "date": "2020-09-15",
        "subject": "Simplify the arithmetic",
        "reasons": "last changed Fare.java:5",
    }
    assert "suspectCommits" not in project.json("localize", "--text", TRACE)


def test_it_looks_through_formatting_moves_and_ignored_revisions(project, guilty):
    change(project, "        return", "\treturn", "Use tabs")
    change(project, "total / seats;", "total\n\t\t/ seats;", "Wrap lines")
    ignored = change(project, "seats", "places", "Rename a parameter")
    project.put(".git-blame-ignore-revs", f"# renames\r\n{ignored[:12]}\r\n{'0' * 40}\r\nnonsense\r\n")
    project.git("mv", "src/main", "src/prod")
    project.git("config", "blame.ignoreRevsFile", "missing")
    project.commit("Move the sources")
    found = commits(project)
    assert found[0]["commit"] == guilty
    assert ignored not in [each["commit"] for each in found]


def test_since_puts_what_changed_first_and_names_only_later_commits(project, guilty):
    project.git("tag", "v2")
    later = change(project, "100", "200", "Raise the fare", FARE.replace("Fare", "Booking"))
    files = project.json("localize", "--text", TRACE, "--since", "v2")["files"]
    assert [file["path"].rpartition("/")[2] for file in files[:2]] == ["Booking.java", "Fare.java"]
    assert "changed since v2" in files[0]["reasons"]
    assert files[0]["score"] >= files[1]["score"]
    assert [each["commit"] for each in commits(project, "--since", "v2")] == [later]
    assert "Nothing that changed since HEAD" in project.json("localize", "--text", TRACE, "--since", "HEAD")["notes"][0]


def test_at_ranks_that_versions_code_with_its_lines_and_history(project, guilty):
    project.git("tag", "v2")
    project.git("mv", FARE, FARE.replace("Fare", "Price"))
    change(project, "public class Fare", "\n\n\npublic class Price", "Rename Fare", FARE.replace("Fare", "Price"))
    answer = project.json("localize", "--text", TRACE, "--at", "v2", "--commits")
    first = answer["files"][0]
    line = first["locations"][0]["lines"][0]
    assert (first["path"], line["range"]["start"]["line"], line["text"]) == (FARE, 3, "return total / seats;")
    assert path_of(first["uri"]).read_text().split("\n")[3].strip() == line["text"]
    assert answer["suspectCommits"][0]["commit"] == guilty
    assert not any("Price" in file["path"] for file in answer["files"])
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("flag", ["--at", "--since"])
def test_a_bad_revision_is_refused(project, guilty, flag):
    assert_refused(project.run("localize", "--text", TRACE, f"{flag}=--output=x"), "is not a commit")


def test_without_history_there_are_no_commits(project):
    assert commits(project.write(FERRY)) == []


def test_a_commits_diff_has_its_hash_message_and_patch(project, guilty):
    text = REQUESTS["commitDiff"].answer(project.session(), {"commit": guilty}).text
    assert all(part in text for part in (guilty, "Simplify the arithmetic", "+        return total / seats;"))


def test_a_file_that_was_only_touched_has_not_changed_since(project, guilty):
    os.utime(project.root / FARE, (1, 1))
    assert "Nothing that changed since HEAD" in project.json("localize", "--text", TRACE, "--since", "HEAD")["notes"][0]


def test_a_partial_clone_still_has_suspect_commits(project, guilty, tmp_path):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--filter=blob:none", project.root.as_uri(), str(tmp_path / "partial"))
    assert commits(Project(tmp_path / "partial"))[0]["commit"] == guilty

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import COUPON, COUPON_REPORT, SHOP, Project
from waypost_model.errors import InputError
from waypost_model.history.log import parse_log, read_commits
from waypost_model.history.messages import is_fix
from waypost_model.history.tracker import read_exports


def clone(source, target, *options):
    source.git("config", "uploadpack.allowFilter", "true")
    source.git("clone", *options, source.root.as_uri(), str(target))
    return Project(target)


def test_without_a_repository_it_ranks_and_says_so(project):
    answer = project.copy_bookshop().localize(COUPON_REPORT)
    assert answer.files[0].path == COUPON
    assert "not a git repository" in answer.notes[0]


def test_without_git_it_ranks_and_says_so(shop):
    answer = shop.json("localize", "--text", COUPON_REPORT, env={"PATH": ""})
    assert answer["files"][0]["path"] == COUPON
    assert "git is not installed" in answer["notes"][0]


def test_before_the_first_commit_it_ranks_and_says_so(project):
    project.copy_bookshop().git("init")
    answer = project.localize(COUPON_REPORT)
    assert answer.files[0].path == COUPON
    assert "no commits yet" in answer.notes[0]


def test_a_shallow_clone_is_named_and_its_root_is_no_evidence(shop, tmp_path):
    shop.commit("Fix coupon expired on its last day")
    answer = clone(shop, tmp_path / "shallow", "--depth=1").localize(COUPON_REPORT)
    assert "shallow" in answer.notes[0]
    assert answer.similar_fixes == []


def test_a_partial_clone_downloads_nothing(shop, tmp_path):
    shop.git("mv", COUPON, f"{SHOP}/checkout/Voucher.java")
    shop.append(f"{SHOP}/checkout/Voucher.java", "// renamed\n")
    shop.commit("Fix the voucher's name")
    partial = clone(shop, tmp_path / "partial", "--filter=blob:none")
    partial.git("config", "protocol.file.allow", "always")
    objects = partial.git("count-objects", "-v")
    assert partial.snapshot().folders[0].corpus.commits.count == 2
    assert partial.git("count-objects", "-v") == objects


def test_a_rewritten_commit_is_forgotten(shop):
    shop.append(COUPON, "// one\n")
    shop.commit("Fix overseas surcharge charged twice")
    assert shop.localize("overseas surcharge charged twice").similar_fixes
    shop.git("commit", "--amend", "-m", "Tidy")
    assert shop.localize("overseas surcharge charged twice").similar_fixes == []


def test_a_root_below_the_top_a_worktree_and_a_submodule_have_their_history(shop, tmp_path):
    shop.append(COUPON, "// one\n")
    shop.commit("Fix overseas surcharge charged twice")
    shop.git("worktree", "add", str(tmp_path / "tree"))
    outer = Project(tmp_path / "outer")
    outer.commit("Start")
    outer.git("submodule", "add", str(shop.root), "libs/shop")
    places = {shop.root / SHOP: "checkout/Coupon.java", tmp_path / "tree": COUPON, outer.root: f"libs/shop/{COUPON}"}
    for root, path in places.items():
        assert Project(root).localize("overseas surcharge charged twice").similar_fixes[0].files == [path]


def test_odd_messages_and_paths_are_read_exactly(project):
    project.put(':odd "name"\té.java', "class A {}")
    commit_id = project.commit(":100644 --fix\n\nbody\n\nSigned-off-by: Test <test@example.com>")
    (commit,) = read_commits(project.root, [commit_id])
    assert (commit.message, commit.changed) == (":100644 --fix\n\nbody", [':odd "name"\té.java'])


LOG_PIECES = [b"\0", b"\n:", b"a" * 40 + b" 12 \nfix", b":100644 100644 a b R090", b" M", b"A.java", b"\xff"]


@given(st.lists(st.sampled_from(LOG_PIECES) | st.binary(max_size=4)).map(b"".join))
def test_any_log_is_read_without_a_crash(output):
    for commit in parse_log(output):
        assert len(commit.id) >= 40
        assert all(path.endswith(".java") for path in commit.changed)


EXPORTS = {
    "gh.json": json.dumps([{"number": 417, "title": "Surcharge twice", "body": "Overseas"}]),
    "jira.json": json.dumps(
        {"issues": [{"key": "417", "fields": {"summary": "Surcharge twice", "description": "Overseas"}}]}
    ),
    "jira.csv": "Summary,Issue key,Issue id,Description\nSurcharge twice,417,9,Overseas\n",
    "ids.csv": "Issue id,Title,Description\n417,Surcharge twice,Overseas\n",
    "gitlab.json": json.dumps([{"id": 99001, "iid": 417, "title": "Surcharge twice", "description": "Overseas"}]),
    "pages.json": '[]\n[{"id": 99001, "number": 417, "title": "Surcharge twice", "body": "Overseas"}]',
    "jira.xml": "<rss><channel><item><key>417</key><summary>Surcharge twice</summary>"
    "<description>&lt;p&gt;Overseas&lt;/p&gt;</description></item></channel></rss>",
    "excel.csv": "\ufeffOur bugs;;\r\n;;\r\nDESCRIPTION;issue key;SUMMARY\r\n;;\r\nOverseas;417;Surcharge twice\r\n",
    "bugzilla.xml": "<bugzilla><bug><bug_id>417</bug_id><short_desc>Surcharge twice</short_desc>"
    "<long_desc><thetext>Overseas</thetext></long_desc></bug></bugzilla>",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_trackers_export_is_read(project, name):
    assert read_exports([project.put(name, EXPORTS[name])]) == {"417": "Surcharge twice\nOverseas"}


@pytest.mark.parametrize("written", ["#1417", " 1417 ", "1417.0", "1,417", "1.417", "1\xa0417", "\uff11\uff1417"])
def test_an_id_is_read_however_a_spreadsheet_wrote_it(project, written):
    export = project.put("bugs.csv", f"number;title\n{written};Surcharge twice\nTotal;1\n")
    assert list(read_exports([export])) == ["1417"]


@pytest.mark.parametrize(
    ("text", "cause"), [("[]", "no report with an id"), ("", "no report with an id"), ("[{},]", "malformed JSON")]
)
def test_an_unusable_export_is_refused(project, text, cause):
    with pytest.raises(InputError, match=cause):
        read_exports([project.put("issues.json", text)])


def test_a_past_reports_template_is_no_evidence(shop):
    shop.append(f"{SHOP}/checkout/Shipping.java", "// rounded\n")
    shop.commit("Round down (#417)")
    body = f"<!-- {'Consult the handbook. ' * 80} -->\n\x1b[31mOverseas\x1b[0m"
    shop.put("../gh.json", json.dumps([{"number": 417, "title": "Surcharge twice", "body": body}]))
    assert shop.localize("consult handbook", reports=["../gh.json"]).files == []
    assert shop.localize("overseas", reports=["../gh.json"]).files[0].path.endswith("Shipping.java")


@pytest.mark.parametrize("message", ["Round down (#417)", "Closes gh-417", "GH-417: Round down", "Round down (#418)"])
def test_past_reports_speak_for_the_commits_that_name_them(shop, message):
    shop.append(f"{SHOP}/checkout/Shipping.java", "// rounded\n")
    shop.commit(message)
    shop.put("../gh.json", EXPORTS["gh.json"])
    shop.put("../pulls.json", json.dumps([{"number": 418, "title": "Round down", "body": "Fixes #417"}]))
    assert shop.localize("overseas surcharge twice").files == []
    answer = shop.localize("overseas surcharge twice", reports=["../gh.json", "../pulls.json"])
    assert answer.files[0].path.endswith("Shipping.java")
    assert answer.notes == []


def test_past_reports_that_no_commit_names_are_said_to_be_unused(shop):
    shop.put("gh.json", EXPORTS["gh.json"])
    assert "no commit message has any of their ids" in shop.localize("coupon", reports=["gh.json"]).notes[0]


def test_a_merges_words_are_credited_to_the_merged_files(shop):
    shop.git("checkout", "-b", "topic")
    shop.append(f"{SHOP}/checkout/Shipping.java", "// rounded\n")
    shop.commit("wip")
    shop.git("checkout", "main")
    shop.git("merge", "--no-ff", "topic", "-m", "Merge pull request #9 from a/topic\n\nFix overseas surcharge twice")
    assert shop.top("overseas surcharge twice").path.endswith("Shipping.java")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Add SHA-256 support", False),
        ("PROJ-123 Add dark mode", False),
        ("Fix typo in the readme", False),
        ("PROJ-124 Totals are rounded twice", True),
        ("fix(cart): keep the coupon", True),
        ("Round down\n\nCloses gh-417", True),
    ],
)
def test_what_counts_as_a_fix(message, expected):
    assert is_fix(message) == expected

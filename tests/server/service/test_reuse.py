import pytest

from support import SHOP, assert_refused

COPY = """
    static String clip(String text, int width) {
        if (text.length() <= width) {
            return text;
        }
        return text.substring(0, width - 3) + "...";
    }
"""
NEW = f"{SHOP}/Labels.java"


def labels(*members):
    return f"package shop;\nclass Labels {{{''.join(members)}}}\n"


def duplicates(shop, *arguments):
    return {each["name"]: each["components"][0]["name"] for each in shop.json("check", *arguments)["duplicates"]}


def test_it_reports_what_a_change_adds_although_it_exists(shop):
    assert shop.run("check", "--strict").returncode == 0
    base = shop.git("rev-parse", "HEAD")
    shop.put(NEW, labels(COPY, "void launch(Pad pad) { pad.ignite(); }"))
    assert list(duplicates(shop)) == ["shop.Labels.clip"]
    assert shop.json("check")["checked"] == 2
    assert (shop.run("check").returncode, shop.run("check", "--strict").returncode) == (0, 1)
    shop.commit("Add labels")
    assert (duplicates(shop), list(duplicates(shop, base))) == ({}, ["shop.Labels.clip"])


@pytest.mark.parametrize(
    ("path", "text"),
    [(NEW, COPY.replace("3", "4")), (NEW, COPY.replace("clip", "cut")), (f"{SHOP}/Tags.java", COPY)],
    ids=["edited", "renamed", "moved"],
)
def test_an_old_method_is_not_new(shop, path, text):
    shop.put(NEW, labels(COPY))
    shop.commit("Add labels")
    (shop.root / NEW).unlink()
    shop.put(path, labels(text))
    assert shop.json("check")["checked"] == 0


def test_a_dismissed_suggestion_is_never_made_again(shop):
    shop.put(NEW, labels(COPY))
    (found,) = shop.json("check")["duplicates"]
    lines = [f"{found['name']} -> {each['name']}" for each in found["components"]]
    shop.put(".waypost/dismissed.txt", "\r\n".join(lines).encode("utf-8-sig"))
    assert duplicates(shop) == {}


def test_no_filter_of_the_repository_is_run(shop):
    shop.put(".gitattributes", "*.java filter=x diff=x\n")
    shop.commit("Add attributes")
    for key in ("filter.x.clean", "filter.x.process", "diff.x.textconv"):
        shop.git("config", key, f"touch '{shop.root}/ran'; cat")
    for file in [*shop.root.rglob("*.java"), shop.root / ".git/index"]:
        file.touch()
    shop.put(NEW, labels(COPY))
    shop.json("check")
    shop.json("localize", "--text", "The coupon is expired", "--since", "HEAD~1", "--commits")
    assert not (shop.root / "ran").exists()


@pytest.mark.parametrize("revision", ["no-such", "--output=x", "HEAD\nHEAD", "HEAD:src"])
def test_a_bad_revision_is_refused(shop, revision):
    assert_refused(shop.run("check", "--", revision), "is not a commit")


def test_it_needs_git_but_no_commit(project):
    project.copy_bookshop()
    assert_refused(project.run("check"), "needs a git repository")
    project.git("init")
    assert project.json("check")["checked"] > 10


def test_what_another_branch_has_deleted_since_is_not_new(shop):
    shop.put(NEW, labels(COPY))
    shop.commit("Add labels")
    shop.git("branch", "work")
    shop.git("rm", NEW)
    shop.commit("Remove labels")
    shop.git("switch", "work")
    assert shop.json("check", "main")["checked"] == 0

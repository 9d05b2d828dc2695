import os
import re

from support import COUPON, COUPON_REPORT, assert_refused, names, write_zip
from waypost_model.parallel import in_workers
from waypost_server.lsp.hover import as_markdown

HOSTILE = "[run](command:evil) ![i](http://x/i.png) <img src=x> \x1b]0;title\x07\x1b[31m \x9b"


def test_others_text_stays_text_in_a_hover(project):
    project.put("A.java", f"public class A {{ /** Scrubs {HOSTILE} */ public void scrub() {{}} }}")
    project.put("command:evil", "")
    project.json("catalog", "add", "command:evil", "--name", f"scrub {HOSTILE}", "--summary", HOSTILE)
    markdown = as_markdown(project.find("scrub"))
    unescaped = re.sub(r"\\.|`[^`]*`", "", markdown)
    assert set(re.findall(r"\]\((\w+):", unescaped)) == {"file"}
    assert not set(unescaped) & set("<!\x1b\x9b")


def test_no_escape_sequence_reaches_the_terminal(project):
    project.put(
        "Odd\x1b[31m.java",
        f"public class Odd {{ /** Scrubs {HOSTILE} */\n public void scrub() {{ /* {HOSTILE} */ }} }}",
    )
    project.commit(f"Fix scrub of odd widgets {HOSTILE}")
    project.json("catalog", "add", f"https://example.com/{HOSTILE}")
    for command in (["localize", "--text", "scrub of odd widgets"], ["find", "scrub"], ["catalog", "list"]):
        output = project.run(*command).stdout
        assert "?]0;title?" in output
        assert not set(output) & set("\x1b\x07\x9b")


def test_opening_a_repository_runs_nothing_from_it(shop, tmp_path):
    shop.append(COUPON, "// one\n")
    shop.commit("Fix coupon expiring on its last day")
    trap = shop.put("trap.sh", f"#!/bin/sh\ntouch '{tmp_path}/sprung'\n")
    trap.chmod(0o755)
    shop.put(".gitattributes", "*.java diff=trap filter=trap\n")
    keys = ["core.fsmonitor", "core.pager", "diff.external", "diff.trap.textconv", "filter.trap.clean", "gpg.program"]
    for key in keys:
        shop.git("config", key, "./trap.sh")
    for module in ("joblib", "random", "sitecustomize"):
        shop.put(f"{module}.py", f"open('{tmp_path}/sprung', 'w')")
    for number in range(250):  # enough to start workers
        shop.put(f"many/M{number}.java", "class M {}")
    shop.put(".waypost/config.toml", 'encoder = "."')
    assert "'encoder' is ignored" in shop.json("localize", "--text", COUPON_REPORT)["notes"][0]
    assert shop.json("evaluate")["cases"] == 1
    assert not (tmp_path / "sprung").exists()


def test_the_catalog_is_not_written_through_a_link(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".waypost").symlink_to(tmp_path / "elsewhere")
    assert_refused(project.run("catalog", "add", "https://example.com/a.c"), "symbolic link", status=1)
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_no_archive_entry_escapes_its_folder(project, tmp_path):
    entries = {"../../../../Out.java": "Out", f"{tmp_path}/Far.java": "Far", "In.java": "In"}
    fixture = "".join(
        f"=== {path}\npublic class {name} {{ public void scrub() {{}} }}\n" for path, name in entries.items()
    )
    found = project.find("scrub", libraries=[str(write_zip(tmp_path / "evil.jar", fixture))])
    assert [name for name in names(found) if name.endswith("scrub")] == ["In.scrub"]
    assert not [*tmp_path.rglob("Out.java"), *tmp_path.rglob("Far.java")]


def test_work_goes_on_when_a_worker_dies():
    parent = os.getpid()

    def double(number):
        if number == 2 and os.getpid() != parent:
            os._exit(1)
        return 2 * number

    assert list(in_workers(double, range(5))) == [0, 2, 4, 6, 8]

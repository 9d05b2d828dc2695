import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import COUPON, SHOP, assert_refused
from waypost_model.components.catalog.sheet import Sheet
from waypost_server.workspace.catalog_file import CATALOG_FILE, complete, read_catalog

NEW = "https://example.com/new.go"
CLEAN = "name,location,language,risk,Owner\nCafé,lib/pay.rb,Ruby,high,payments\nsort,lib/sort.c,C,,\n"


def listed(project):
    return project.json("catalog", "list")["entries"]


def test_a_java_entry_fills_in_its_facets_and_follows_its_method(shop):
    (entry,) = shop.json("catalog", "add", f"{COUPON}:9", "--facet", "domain=Retail")["entries"]
    assert (entry["name"], entry["location"]) == ("shop.checkout.Coupon.isExpired", f"{COUPON}:8")
    assert entry["facets"].items() >= {"domain": "Retail", "return_type": "primitive", "already_modified": "no"}.items()
    moved = f"{SHOP}/Coupon.java"
    shop.put(moved, "\n\n" + (shop.root / COUPON).read_text().replace("shop.checkout", "shop"))
    (shop.root / COUPON).unlink()
    assert listed(shop)[0]["location"] == f"{moved}:10"
    assert "already exists" in shop.json("catalog", "add", f"{moved}:11")["message"]
    shop.json("catalog", "remove", f"{moved}:11")
    assert listed(shop) == []


def test_an_entry_stays_with_its_own_of_two_methods_with_one_signature(project):
    reader, writer = (f"  class {name} {{\n    void close() {{}}\n  }}\n" for name in ("Reader", "Writer"))
    project.put("Pipe.java", f"package io;\nclass Pipe {{\n{reader}{writer}}}")
    project.json("catalog", "add", "Pipe.java:7", "--name", "flusher")
    project.json("catalog", "add", "Pipe.java:4")
    project.put("Pipe.java", f"package io;\n\n\n\nclass Pipe {{\n{reader}{writer}}}")
    assert [entry["location"] for entry in listed(project)] == ["Pipe.java:10", "Pipe.java:7"]
    project.put("Pipe.java", f"package io;\n\n\n\nclass Pipe {{\n{writer}}}")
    assert [entry["location"] for entry in listed(project)] == ["Pipe.java:7", "Pipe.java:4"]
    assert [entry["missing"] for entry in listed(project)] == [False, True]


def test_an_entry_stays_with_its_own_overload(project):
    source = "class Job {\n void run() {}\n void run(int n) {}\n class Step { void run(int n) {} }\n}"
    project.put("Job.java", source)
    project.json("catalog", "add", "Job.java:3")
    project.put("Job.java", f"\n\n{source}")
    assert listed(project)[0]["location"] == "Job.java:5"


def test_entries_of_any_language_take_part_in_find(shop):
    shop.json(
        "catalog", "add", "https://example.com/iban.rb", "--summary", "Validates an IBAN", "--facet", "language=Ruby"
    )
    shop.json("catalog", "add", f"{COUPON}:8", "--facet", "domain=retail")
    first = shop.find("validate a bank account's IBAN")[0]
    assert (first.origin, first.uri) == ("catalog", "https://example.com/iban.rb")
    expired = [found for found in shop.find("coupon is expired") if found.name.endswith("isExpired")]
    assert [(found.origin, found.facets["domain"]) for found in expired] == [("catalog", "retail")]


def test_a_lookup_is_exact_or_names_the_nearest_and_what_differs(project):
    project.put(CATALOG_FILE, CLEAN)
    found = project.json("catalog", "lookup", "--facet", "language=RUBY", "--facet", "risk=high")
    assert [match["location"] for match in found["matches"]] == ["lib/pay.rb"]
    missed = project.json("catalog", "lookup", "--facet", "language=ruby", "--facet", "risk=low")
    assert (missed["found"], missed["nearest"][0]["differs"]) == (False, {"risk": "high"})
    assert "waypost catalog add" in missed["message"]


@pytest.mark.parametrize(
    ("addition", "cause"),
    [
        ("x,lib/x.c,C,scary,\n", "line 4: 'scary' is not a value of risk"),
        ("x,,C,,\n", "line 4: the location is empty"),
        ('"x,lib/x.c\n', "line 4: a quotation mark"),
        ("<<<<<<< HEAD\nx,a\n=======\ny,b\n>>>>>>> main\n", "line 4: an unresolved merge conflict"),
    ],
)
def test_a_fault_in_the_file_is_named_and_nothing_is_lost(project, addition, cause):
    file = project.put(CATALOG_FILE, CLEAN + addition)
    assert_refused(project.run("catalog", "add", NEW), cause)
    assert file.read_text() == CLEAN + addition


def test_an_import_is_all_or_nothing_and_an_export_comes_back_whole(project):
    assert_refused(project.run("catalog", "import", project.put("bad.csv", CLEAN + "x,y,C,scary,\n")), "line 4")
    assert listed(project) == []
    project.json("catalog", "import", project.put("good.csv", CLEAN))
    project.json("catalog", "export", "out.csv")
    assert Sheet.of((project.root / "out.csv").read_bytes()).entries == Sheet.of(CLEAN.encode()).entries
    assert project.json("catalog", "import", "out.csv")["message"] == "Imported 0 entries; 2 already existed."


def test_an_import_names_the_entries_that_it_describes_otherwise(shop):
    shop.json("catalog", "add", f"{COUPON}:8", "--summary", "Ours")
    answer = shop.json("catalog", "import", shop.put("edited.csv", f"location,summary\n{COUPON}:8,Theirs\n"))
    assert (answer["changed"], [entry["summary"] for entry in answer["entries"]]) == (False, ["Ours"])
    assert "differs on 1 entry" in answer["message"]


def test_an_export_does_not_overwrite_source_code(shop):
    assert_refused(shop.run("catalog", "export", COUPON), "not overwritten")
    assert shop.git("status", "--porcelain") == ""


def test_writers_in_several_processes_lose_nothing(project):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: project.json("catalog", "add", f"https://example.com/{number}.c"), range(6)))
    assert sorted(entry["name"] for entry in listed(project)) == [f"{number}.c" for number in range(6)]


def test_a_full_disk_leaves_the_catalog_as_it_was(project):
    file = project.put(CATALOG_FILE, CLEAN)
    script = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (100, 100)); import waypost_server.__main__"
    command = [sys.executable, "-B", "-c", script, "catalog", "add", NEW]
    finished = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=False)
    assert_refused(finished, "it is unchanged", status=1)
    assert file.read_text() == CLEAN


# Forks, so that 200 writers cost one start-up. Each edits a file, indexes, and adds an entry, until it is killed.
WRITERS = """
import itertools, os, sys
from pathlib import Path
from waypost_server.service.catalog_edits import CatalogAdd, add
from waypost_server.service.session import BatchSession
from waypost_server.workspace.workspace import FOR_LOCALIZATION
root = Path.cwd()
BatchSession(root).snapshot(FOR_LOCALIZATION)
for line in sys.stdin:
    if child := os.fork():
        os.write(1, b"ready\\n"); sys.stdin.readline(); os.kill(child, 9); os.waitpid(child, 0)
        continue
    for number in itertools.count():
        name = f"{line.strip()}-{number}"
        add(BatchSession(root), CatalogAdd(f"https://example.com/{name}"))
        with open("acknowledged", "a") as log: log.write(name + "\\n")
        Path("A.java").write_text(f"class A {{ int zeppelin{number}; }}")
        BatchSession(root).snapshot(FOR_LOCALIZATION)
"""


def test_200_kills_at_random_moments_lose_nothing(shop):
    generator = random.Random(0)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WRITERS], cwd=shop.root, **pipes) as writers:
        for turn in range(200):
            print(turn, file=writers.stdin, flush=True)
            assert writers.stdout.readline() == "ready\n"
            time.sleep(generator.uniform(0, 0.06))
            print("kill", file=writers.stdin, flush=True)
    acknowledged = set((shop.root / "acknowledged").read_text().split())
    assert acknowledged
    assert acknowledged <= {entry.name for entry in complete(read_catalog(shop.root)).entries}
    shop.put("A.java", "class A { int dirigible; }")
    assert shop.top("dirigible").path == "A.java"


def test_adding_to_the_teams_own_file_changes_one_row_and_removing_undoes_it(shop):
    saved = "\ufeffOur components;;\r\nOwner;Location;Name\r\n".encode() + b"Ren\xe9;pom.xml;build\r\n;;\r\n"
    file = shop.put(CATALOG_FILE, saved)
    file.chmod(0o640)
    shop.json("catalog", "add", f"{COUPON}:8")
    (row,) = set(file.read_bytes().split(b"\r\n")) - set(saved.split(b"\r\n"))
    assert row.endswith(b";shop.checkout.Coupon.isExpired")
    assert listed(shop)[1]["facets"]["return_type"] == "primitive"
    shop.json("catalog", "remove", "shop.checkout.Coupon.isExpired")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (saved, 0o640)


def test_a_read_only_catalog_and_a_file_that_is_not_there_are_refused(project):
    file = project.put(CATALOG_FILE, CLEAN)
    assert_refused(project.run("catalog", "add", "lib/absent.go"), "there is no file lib/absent.go")
    file.chmod(0o444)
    assert_refused(project.run("catalog", "add", NEW), "read-only", status=1)
    assert file.read_text() == CLEAN


def test_an_export_keeps_its_targets_mode_and_link(project):
    project.put(CATALOG_FILE, CLEAN)
    target, link = project.put("shared/all.csv", "old"), project.root / "link.csv"
    target.chmod(0o600)
    link.symlink_to(target)
    project.json("catalog", "export", link)
    assert (link.is_symlink(), target.stat().st_mode & 0o777, "Café" in target.read_text()) == (True, 0o600, True)
    assert_refused(project.run("catalog", "export", CATALOG_FILE), "the catalog itself")


def test_edit_changes_cells_and_points_a_missing_entry_at_its_code_again(shop):
    file = shop.put(CATALOG_FILE, CLEAN)
    shop.json("catalog", "edit", "Café", "--facet", "risk=", "--facet", "language=Go")
    assert file.read_text() == CLEAN.replace("Ruby,high", "Go,")
    assert not shop.json("catalog", "edit", "Café")["changed"]
    assert "(missing)" in shop.run("catalog", "list").stdout
    (entry,) = shop.json("catalog", "edit", "sort", "--location", f"{COUPON}:9", "--name", "expiry")["entries"]
    assert (entry["name"], entry["location"], entry["missing"]) == ("expiry", f"{COUPON}:8", False)
    shop.put(COUPON, "\n" + (shop.root / COUPON).read_text().replace("isExpired", "isOver"))
    assert shop.json("catalog", "edit", "expiry")["changed"]
    assert f"{COUPON}:9 // shop.checkout.Coupon.isOver(LocalDate)" in file.read_text()

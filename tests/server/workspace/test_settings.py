"""A repository's own files reach only inside it. Outside paths come from the user."""

import json
import shutil

import pytest

from lsp_support import editor, eventually
from support import COUPON, SHOP, Project, assert_refused, names, write_zip

SECRET = "public class Vault { /** Opens the zeppelin hangar. */ public void openHangar() {} }"


@pytest.fixture
def private(tmp_path, machine):
    Project(machine).put("Vault.java", SECRET)
    project = Project(tmp_path / "private")
    project.put("Vault.java", SECRET)
    project.put("issues.json", json.dumps([{"number": 417, "title": "zeppelin hangar"}]))
    return project.root


def leaks(shop):
    commands = [["find", "open hangar"], ["localize", "--text", "zeppelin hangar"], ["catalog", "list"]]
    answers = [shop.json(*command) for command in commands]
    return answers[1]["files"] or "Opens the" in str(answers)


@pytest.mark.parametrize(
    "setting",
    [
        'libraries = ["../private"]',
        'libraries = ["~"]',
        'libraries = ["link"]',
        'libraries = ["jdk"]',
        'reports = ["../private/issues.json"]',
        'reports = ["link/issues.json"]',
    ],
)
def test_a_repositorys_settings_cannot_name_anything_outside(shop, private, setting):
    (shop.root / "link").symlink_to(private)
    (shop.root / "jdk/lib").mkdir(parents=True)
    (shop.root / "jdk/lib/src.zip").symlink_to(write_zip(private / "src.zip", f"=== Vault.java\n{SECRET}"))
    shop.append(COUPON, "// one\n")
    shop.commit("Round down (#417)")
    shop.put(".waypost/config.toml", setting)
    assert not leaks(shop)
    assert ".config/waypost/config.toml" in shop.json("status")["notes"][0]


def test_links_and_catalog_rows_lead_nowhere_outside(shop, private):
    shutil.rmtree(shop.root / SHOP / "checkout")
    (private / "Coupon.java").write_text(SECRET)
    (shop.root / SHOP / "checkout").symlink_to(private)
    shop.put("libs/Own.java", "public class Own {}").with_name("Vault.java").symlink_to(private / "Vault.java")
    shop.put(".waypost/config.toml", 'libraries = ["libs"]')
    rows = (f"Vault.openHangar,{folder}/Vault.java:1" for folder in ("../private", private, f"{SHOP}/checkout", "libs"))
    shop.put(".waypost/catalog.csv", "\n".join(["name,location", *rows]))
    assert not leaks(shop)
    assert all(entry["missing"] for entry in shop.json("catalog", "list")["entries"])
    assert_refused(shop.run("catalog", "add", "../private/Vault.java:1"), "is outside")


def test_a_settings_file_that_is_a_link_to_outside_is_not_read(shop, private):
    (private / "secret.toml").write_text("hunter2 = 1")
    (shop.root / ".waypost").mkdir()
    (shop.root / ".waypost/config.toml").symlink_to(private / "secret.toml")
    (note,) = shop.json("status")["notes"]
    assert "leads outside" in note


def test_the_users_own_file_may_name_outside_paths_for_all_folders_or_for_one(shop, private, machine):
    settings = Project(machine / ".config/waypost")
    settings.put("config.toml", f"[folders.'{machine}']\nlibraries = ['{private}']")
    assert "Vault.openHangar" not in names(shop.find("open hangar"))
    for text in (f"libraries = ['{private}']", f"[folders.'{shop.root}']\nlibraries = ['../private']"):
        settings.put("config.toml", text)
        assert "Vault.openHangar" in names(shop.find("open hangar"))


def test_odd_paths_bring_a_note_and_the_rest_works(shop):
    (shop.root / "loop").symlink_to("loop")
    shop.put(".waypost/config.toml", f'libraries = ["loop", "{"x" * 300}"]\nreports = ["loop"]')
    shop.put(".waypost/catalog.csv", f"location\n{'y' * 300}/A.java:1\n{'z' * 5000}\na\0b.java:1\n")
    answer = shop.json("find", "abbreviate a text")
    assert answer["components"][0]["name"] == "shop.util.Texts.abbreviate"
    assert [note.startswith("The library") for note in answer["notes"]] == [True, True]


async def test_a_running_server_follows_exports_libraries_and_the_users_settings(shop, private, machine):
    async def finds(query, name):
        await eventually(lambda: session.ask("waypost/findComponents", {"query": query}), lambda a: name in str(a))

    shop.append(COUPON, "// one\n")
    shop.commit("Round down (#417)")
    jar = private.with_name("tools-sources.jar")
    options = {"reports": [str(private / "issues.json")], "libraries": [str(private), str(jar)]}
    async with editor(shop.root, options=options) as session:
        await session.ready()
        (private / "issues.json").write_text(json.dumps([{"number": 417, "title": "dirigible mooring"}]))
        assert (await session.ask("waypost/localizeBug", {"report": "dirigible mooring"}))["partial"]
        await eventually(lambda: session.paths("dirigible mooring"), lambda paths: paths[:1] == [COUPON])
        Project(private).put("deep/Mast.java", "public class Mast { public void moor() {} }")
        await finds("moor", "Mast.moor")
        write_zip(jar, "=== Rope.java\npublic class Rope { public void knot() {} }")
        await finds("knot", "Rope.knot")
        other = write_zip(machine / "more.jar", "=== Sail.java\npublic class Sail { public void reef() {} }")
        Project(machine).put(".config/waypost/config.toml", f"libraries = ['{other}']")
        await finds("reef", "Sail.reef")

import json
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import COUPON, SHOP, WAYPOST, names, write_zip
from waypost_model.components.extract.sources import extract_components
from waypost_model.languages.java.signatures import Signature, parse_signature

SLUGS = """
=== org/acme/Slugs.java
package org.acme;
public class Slugs { /** Turns a title into a slug. */ public static String slugify(String title) { return title; } }
"""
GUARDED = """
=== src/main/java/a/Cleaner.java
package a;
public class Cleaner {
    /** Scrubs a widget. */ public static void scrubOpenly(Widget w) {}
    /** Scrubs a widget. */ public static void scrubOpenly(Widget w, int times) {}
    /** Scrubs a widget. */ @Deprecated public static void scrub(Widget w) {}
    /** Scrubs a widget. */ static void scrubNearby(Widget w) {}
    /** Scrubs a widget. */ private static void scrubSecretly(Widget w) {}
}
=== src/main/java/a/Near.java
package a;
=== src/main/java/b/Far.java
package b;
=== src/test/java/b/Fixtures.java
package b;
public class Fixtures { /** Scrubs a widget. */ public static void scrubForTests(Widget w) {} }
"""


def test_words_find_the_jdks_exported_method_and_it_opens_at_its_line(shop):
    found = shop.find("read a file into a string")
    assert (found[0].name, found[0].origin) == ("java.nio.file.Files.readString", "JDK")
    assert not any(name.startswith("sun.") for name in names(found))
    line = Path(unquote(urlparse(found[0].uri).path)).read_text().split("\n")[found[0].range.start.line]
    assert line[found[0].range.start.character : found[0].range.end.character] == "readString"


def test_meaning_finds_what_shares_no_word(shop):
    shop.put("Scanner.java", "/** Scans a document, and says how full the disk is. */ public class Scanner {}")
    assert "java.nio.file.Files.deleteIfExists" in names(shop.find("erase document from disk", limit=3))


@pytest.mark.parametrize(
    ("caller", "expected"),
    [
        ("src/main/java/b/Far.java", {"scrubOpenly"}),
        ("src/main/java/a/Near.java", {"scrubOpenly", "scrubNearby"}),
        ("src/main/java/a/Cleaner.java", {"scrubOpenly", "scrubNearby", "scrubSecretly"}),
        ("src/test/java/b/Fixtures.java", {"scrubOpenly", "scrubForTests"}),
    ],
)
def test_only_what_the_caller_could_use_once_each_and_deprecated_last(project, caller, expected):
    found = names(project.write(GUARDED).find("scrub widget", caller=caller))
    *usable, last = [name.rpartition(".")[2] for name in found if ".scrub" in name]
    assert (sorted(usable), last) == (sorted(expected), "scrub")


def test_the_workspaces_own_usage_counts(project):
    for name in ("Alpha", "Omega"):
        project.put(f"{name}.java", f"public class {name} {{ /** Scrubs a widget. */ public void scrub() {{}} }}")
    for number in range(5):
        project.put(f"U{number}.java", f"class U{number} {{ void go(Omega tool) {{ tool.scrub(); }} }}")
    project.put("V.java", "import static tools.Omega.scrub;\nclass V { void go() { scrub(); } }")
    first = project.find("scrub widget")[0]
    assert (first.name, first.uses) == ("Omega.scrub", 6)


def test_signatures_and_likeness_from_the_command_line(shop):
    assert shop.json("find", "String (String, int)")["components"][0]["name"] == "shop.util.Texts.abbreviate"
    alike = shop.json("find", "--like", f"{SHOP}/checkout/Checkout.java:28")["components"]
    assert alike[0]["name"] == "shop.util.Texts.abbreviate"
    assert "shop.checkout.Checkout.fitOnReceipt" not in [found["name"] for found in alike]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("List<String> split(String, char)", Signature("split", "List", ("String", "char"), ("", ""))),
        (
            "public static <T> T[] of(Map<K, List<V>> map, T... rest)",
            Signature("of", "T[]", ("Map", "T[]"), ("map", "rest")),
        ),
        ("join(java.util.List, int[])", Signature("join", "", ("List", "int[]"), ("", ""))),
        ("(String) -> int", Signature("", "int", ("String",), ("",))),
        ("Path -> Optional<String>", Signature("", "Optional", ("Path",), ("",))),
        ("read file (quickly)", None),
        ("split(", None),
    ],
)
def test_signatures_are_parsed_with_or_without_names(query, expected):
    assert parse_signature(query) == expected


@given(st.lists(st.sampled_from([*"()<>[],.?@& ", "int", "List", "x", "...", "->", "class", "void"])).map("".join))
def test_any_query_is_a_signature_or_words(query):
    signature = parse_signature(query)
    assert signature is None or len(signature.parameter_types) == len(signature.parameter_names)


def test_facets_are_derived_where_the_code_shows_them():
    source = """// SPDX-License-Identifier: MIT
    class M {
        int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
        void pairs(Item[] all, Sink out) { for (Item a : all) for (Item b : all) out.add(a); }
        String load() { return load(Files.readString(PATH)); }
    }"""
    _, factorial, pairs, load = (extract.component.facets for extract in extract_components("M.java", source))
    assert factorial.items() >= {"recursion": "recursive", "return_type": "primitive", "licence": "MIT"}.items()
    assert not factorial.keys() & {"time_complexity", "domain", "reliability", "development_model"}
    assert (pairs["time_complexity"], pairs["space_complexity"], pairs["parameter_types"]) == (
        "n squared",
        "n",
        "mixed",
    )
    assert (load["recursion"], load["data_source"], load["number_of_parameters"]) == (
        "non recursive",
        "file input",
        "zero",
    )


def test_facets_filter_and_estimates_are_marked(shop):
    shop.append(COUPON, "// one\n")
    shop.commit("Fix the coupon")
    facets = [
        "--facet",
        "Already-Modified=YES",
        "--facet",
        "return type=Primitive",
        "--facet",
        "number_of_parameters=1",
    ]
    found = shop.json("find", *facets)["components"]
    assert sorted(one["name"] for one in found) == ["shop.checkout.Coupon.applyTo", "shop.checkout.Coupon.isExpired"]
    assert (found[0]["facets"]["risk"], found[0]["facets"]["domain"]) == ("medium", "unknown")
    assert "time_complexity" in found[0]["estimated"]


def test_an_exact_name_is_first_wherever_it_is_declared(project):
    project.put("src/test/java/BibEntryAssert.java", "public class BibEntryAssert { public BibEntryAssert() {} }")
    for number in range(30):
        project.put(
            f"B{number}.java",
            f"public class B{number} {{ /** Asserts a bib entry. */ public void assertBibEntry() {{}} }}",
        )
    assert names(project.find("BibEntryAssert"))[0] == "BibEntryAssert"


@pytest.mark.parametrize(
    ("flags", "origins", "has_tests"),
    [
        ([], {"workspace", "JDK", "tools", "catalog"}, False),
        (["--in", "jdk", "--in", "libraries"], {"JDK", "tools"}, False),
        (["--in", "workspace"], {"workspace"}, False),
        (["--in", "catalog"], {"catalog"}, False),
        (["--in", "tests"], {"workspace"}, True),
        (["--facet", "file_type=test"], {"workspace"}, True),
    ],
)
def test_it_looks_where_it_is_told_to(project, tmp_path, flags, origins, has_tests):
    source = "public class {} {{ /** Deletes a file. */ public static void deleteFile() {{}} }}"
    project.put("src/main/java/Own.java", source.format("Own"))
    project.put("src/test/java/Fixtures.java", source.format("Fixtures"))
    project.put(".waypost/catalog.csv", "location,summary\nhttps://example.com/rm,Deletes a file")
    library = write_zip(tmp_path / "tools.jar", "=== Tool.java\n" + source.format("Tool"))
    found = project.json("find", "delete a file", "--library", library, *flags)["components"]
    assert {each["origin"] for each in found} == origins
    assert any("Fixtures" in each["name"] for each in found) == has_tests


def test_it_says_when_there_is_no_good_match(shop):
    answer = shop.json("find", "send a kafka message")
    assert (answer["components"], answer["hint"]) == ([], "There is no good match.")
    assert "no good match" in shop.run("find", "send a kafka message").stdout


def test_the_most_used_overload_is_shown_with_the_others_in_reach(project):
    overloads = [
        "JsonElement tree, JsonWriter out",
        "JsonElement tree",
        "Object value",
        "Object value, Type type, int x",
    ]
    project.put(
        "Gson.java", "public class Gson {" + "".join(f"public String toJson({each}) {{}}" for each in overloads) + "}"
    )
    first = project.find("Gson toJson")[0]
    assert (first.signature, len(first.overloads)) == ("String toJson(Object value)", 3)
    for number in range(3):
        project.put(f"U{number}.java", f"class U{number} {{ void go(Gson gson) {{ gson.toJson(a, b(1, 2), 3); }} }}")
    assert project.find("Gson toJson")[0].signature == f"String toJson({overloads[-1]})"


def test_what_the_workspaces_callers_say_finds_a_method_with_an_obscure_name(project):
    project.put("Kit.java", "public class Kit { public static void zq() {} public static void zr() {} }")
    project.put("A.java", "class A { /** Inflates the airship with helium. */ private void inflate() { Kit.zr(); } }")
    found = names(project.find("inflate an airship with helium"))
    assert "Kit.zr" in found
    assert "Kit.zq" not in found


def test_a_named_jdk_replaces_the_one_found_and_a_damaged_jar_stops_nothing(shop, tmp_path):
    jdk = write_zip(tmp_path / "src.zip", SLUGS + "=== java/lang/Object.java\npackage java.lang;")
    answer = shop.json("find", "slug of a file", "--library", jdk, "--library", shop.put("bad.jar", "PK junk"))
    assert [one["name"] for one in answer["components"] if one["origin"] == "JDK" and one["kind"] == "method"] == [
        "org.acme.Slugs.slugify"
    ]
    assert "bad.jar is left out: not a readable jar" in answer["notes"][0]


def test_many_libraries_are_cached_under_a_low_limit_on_open_files(shop, tmp_path, cache):
    arguments = []
    for number in range(30):
        source = f"=== Tool{number}.java\npublic class Tool{number} {{ public void polish() {{}} }}"
        arguments += ["--library", write_zip(tmp_path / f"tool{number}-sources.jar", source)]
    command = ["sh", "-c", 'ulimit -Sn 40; exec "$@"', "sh", *WAYPOST, "find", "polish", "--json", "--limit=50"]
    answer = json.loads(subprocess.check_output([*command, *arguments], cwd=shop.root))
    assert sum(found["name"].endswith(".polish") for found in answer["components"]) == 30
    assert len(list(cache.glob("tool*/api*/manifest"))) == 30


@pytest.mark.parametrize("name", ["catalog", "workspace"])
def test_a_library_may_have_any_name(shop, tmp_path, name):
    jar = write_zip(tmp_path / f"{name}-sources.jar", SLUGS)
    found = shop.find("slugify", libraries=[str(jar)])[0]
    assert found.origin == f"{name} (library)"
    assert "slugify" in Path(unquote(urlparse(found.uri).path)).read_text()


def test_a_parameter_of_no_value_does_not_stop_indexing(project):
    project.write("=== A.java\nclass A { void inflate(void gas) {} }\n=== B.kt\nfun deflate(gas: Unit) {}")
    assert [project.find(name)[0].facets["parameter_types"] for name in ("inflate", "deflate")] == ["primitive"] * 2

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


def test_maven_and_gradle_source_jars_on_disk_are_found(project, machine):
    write_zip(machine / ".m2/repository/org/acme/slugs/1.2/slugs-1.2-sources.jar", SLUGS)
    write_zip(machine / ".m2/repository/org/acme/slugs/9.0/slugs-9.0-sources.jar", SLUGS)
    write_zip(machine / ".gradle/caches/modules-2/files-2.1/org.acme/mocks/2.0/ab/mocks-2.0-sources.jar", SLUGS)
    project.write(
        """
        === pom.xml
        <project xmlns="urn:pom"><properties><v>1.2</v></properties><dependencies><dependency>
        <groupId>org.acme</groupId><artifactId>slugs</artifactId><version>${v}</version>
        </dependency></dependencies></project>
        === app/build.gradle.kts
        testImplementation("org.acme:mocks:$mocksVersion")
        === A.java
        """
    )
    assert [library["name"] for library in project.json("index")["libraries"]] == ["JDK", "mocks-2.0", "slugs-1.2"]
    assert {found.origin for found in project.find("slugify", limit=50)} - {"JDK"} == {"slugs-1.2"}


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
    assert len(list(cache.glob("tool*/api*/manifest"))) == 3 * 30


@pytest.mark.parametrize("name", ["catalog", "workspace"])
def test_a_library_may_have_any_name(shop, tmp_path, name):
    jar = write_zip(tmp_path / f"{name}-sources.jar", SLUGS)
    found = shop.find("slugify", libraries=[str(jar)])[0]
    assert found.origin == f"{name} (library)"
    assert "slugify" in Path(unquote(urlparse(found.uri).path)).read_text()

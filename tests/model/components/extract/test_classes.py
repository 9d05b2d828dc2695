import random
import zipfile

import pytest

from jars import Repository, compiled, dependencies, pom, write_jar
from support import names
from waypost_model.components.extract import libraries
from waypost_model.components.extract.classes import class_components, stub_of
from waypost_model.components.extract.sources import extract_components
from waypost_model.languages.declarations import Visibility
from waypost_server.service.uris import path_of

SLUGS = """
package org.acme;
import java.util.*;
public class Slugs<K extends Comparable<K>> extends Thread implements Cloneable {
    public static final long LIMIT = 1L << 40;
    public Slugs(double weight, int count) { int later = count; }
    public static String slugify(String title, char... separators) throws java.io.IOException { return title; }
    public <T extends Number & Comparable<T>> Map.Entry<K, List<? super T>[]> pair(long at, Set<?> all) { return null; }
    @Deprecated public void old() { Runnable hidden = () -> {}; new Object() { public void anonymous() {} }; }
    protected void inherited() {}
    void near() {}
    public class Inner { public Inner(int size) {} }
    public abstract static class Base { public Base() {} public abstract int[][] grid(); }
    public interface Shape { static int unit() { return 1; } }
    private static class Hidden { public void secret() {} }
}
"""
FIXTURE = f"=== org/acme/Slugs.java\n{SLUGS}"


def class_files(*options):
    return [data for name, data in sorted(compiled(FIXTURE, *options).items(), reverse=True) if "$1" not in name]


def described(parsed):
    fields = (
        "name",
        "kind",
        "signature",
        "is_deprecated",
        "is_instantiable",
        "parameter_types",
        "returns",
        "supertypes",
    )
    return {tuple(getattr(each.component, name) for name in fields) for each in parsed}


@pytest.mark.parametrize("option", ["-g", "-parameters"])
def test_a_class_file_says_what_its_source_does(option):
    of_source = extract_components("Slugs.java", SLUGS, Visibility.PUBLIC)
    assert described(class_components("Slugs.class", class_files(option))) == described(of_source)


def test_without_debug_information_parameters_are_numbered():
    assert "static String slugify(String arg0, char... arg1) throws IOException;" in stub_of(class_files("-g:none"))


def test_the_stub_is_java_with_each_component_at_its_place():
    components = [each.component for each in class_components("Slugs.class", class_files("-g"))]
    of_stub = [each.component for each in extract_components("Slugs.java", stub_of(class_files("-g")))]
    assert [(c.name, c.line, c.lead) for c in components] == [(c.name, c.line, c.lead) for c in of_stub]


def test_a_binary_dependency_is_searched_and_opens_as_a_read_only_stub(shop, machine):
    Repository(machine).publish("org.acme:slugs:1.2", classes=compiled(FIXTURE, "-g"))
    shop.put("pom.xml", pom("shop:shop:1", dependencies("org.acme:slugs:1.2")))
    first = shop.find("turn a title into a slug")[0]
    assert (first.name, first.origin, first.call.parameters) == (
        "org.acme.Slugs.slugify",
        "slugs-1.2",
        ["title", "separators"],
    )
    line = path_of(first.uri).read_text().split("\n")[first.range.start.line]
    assert line[first.range.start.character : first.range.end.character] == "slugify"
    assert not path_of(first.uri).stat().st_mode & 0o222


def test_each_module_searches_its_own_classpath_and_a_direct_dependency_ranks_first(project, machine):
    repository = Repository(machine)
    for name in ("alpha", "omega", "mocks"):
        source = (
            f"=== {name}/Tools.java\npackage {name}; public class Tools {{ public static void scrubWidget() {{}} }}"
        )
        repository.publish(f"org:{name}:1", dependencies("org:alpha:1") * (name == "omega"), classes=compiled(source))
    project.put("web/pom.xml", pom("shop:web:1", dependencies("org:omega:1", "org:mocks:1:test")))
    project.put("core/pom.xml", pom("shop:core:1"))

    def packages(caller):
        project.put(caller, "class A {}")
        return [found.package for found in project.find("scrub a widget", caller=caller) if "scrub" in found.name]

    assert packages("web/src/main/java/A.java") == ["omega", "alpha"]
    assert set(packages("web/src/test/java/A.java")) == {"omega", "mocks", "alpha"}
    assert packages("core/src/main/java/A.java") == []


def test_damaged_and_huge_jars_are_skipped_and_listed(shop, tmp_path, monkeypatch):
    classes, generator = compiled(FIXTURE, "-g"), random.Random(0)
    whole = classes["org/acme/Slugs.class"]
    cut = {f"cut/C{size}.class": whole[:size] for size in range(0, len(whole) - 100, 97)}
    flipped = {
        f"odd/F{n}.class": bytes(generator.randrange(256) if generator.random() < 0.002 else b for b in whole)
        for n in range(200)
    }
    partly = write_jar(tmp_path / "partly.jar", classes | cut | flipped)
    truncated = shop.put("../truncated.jar", partly.read_bytes()[:-50])
    huge = write_jar(tmp_path / "huge.jar", {f"C{number}.class": b"" for number in range(501)})
    monkeypatch.setattr(libraries, "MOST_CLASSES", 500)
    monkeypatch.setattr("waypost_server.workspace.indexers.libraries.SMALL_LIBRARIES", 10**9)
    settings = {"libraries": list(map(str, (partly, truncated, huge)))}
    assert "org.acme.Slugs.slugify" in names(shop.find("slugify", **settings))
    reasons = {each.path.rpartition("/")[2]: each.reason for each in shop.status(**settings).skipped}
    assert "files cannot be read" in reasons["partly.jar"]
    assert "not a readable jar" in reasons["truncated.jar"]
    assert "more than 500 files" in reasons["huge.jar"]


def test_an_android_archive_is_read(shop, tmp_path):
    with zipfile.ZipFile(tmp_path / "slugs.aar", "w") as archive:
        archive.write(write_jar(tmp_path / "classes.jar", compiled(FIXTURE, "-g")), "classes.jar")
    assert names(shop.find("slugify", libraries=[str(tmp_path / "slugs.aar")]))[0] == "org.acme.Slugs.slugify"

from pathlib import Path

import pytest

from jars import Repository, dependencies, dependency, managed, parent, pom, write_jar
from waypost_server.workspace.classpath.versions import newest_in, version_key

POM_ONLY = "<packaging>pom</packaging>"


@pytest.fixture
def repository(machine):
    found = Repository(machine)
    for name in ("a", "b", "c"):
        for version in ("1", "2", "9"):
            found.publish(f"org.lib:{name}:{version}")
    return found


def bom(coordinates):
    return dependency(f"{coordinates}:import", "<type>pom</type>")


def resolved(project, *body):
    project.put("pom.xml", pom("org.lib:app:2", *body))
    return project.classpath()


def test_a_version_comes_from_an_outside_parent_its_bom_or_a_property_that_the_child_overrides(project, repository):
    repository.publish("org.lib:bom:1", POM_ONLY, managed("org.lib:a:1", "org.lib:b:9"))
    properties = "<properties><b.version>9</b.version></properties>"
    repository.publish(
        "org.lib:parent:1", POM_ONLY, properties, managed("org.lib:b:${b.version}", bom("org.lib:bom:1"))
    )
    used = dependencies("org.lib:a", "org.lib:b", "${project.groupId}:c:${project.version}")
    assert resolved(project, parent("org.lib:parent:1"), properties.replace("9", "2"), used) == {"a-1", "b-2", "c-2"}


def test_the_nearest_version_wins_unless_the_project_manages_it(project, repository):
    repository.publish("org.lib:deep:1", dependencies("org.lib:a:9", "org.lib:b:9"))
    repository.publish("org.lib:top:1", dependencies("org.lib:deep:1", "org.lib:a:1"))
    found = resolved(project, managed("org.lib:b:2"), dependencies("org.lib:top:1"))
    assert found == {"top-1", "deep-1 transitive", "a-1 transitive", "b-2 transitive"}


def test_scopes_exclusions_and_optional_dependencies(project, repository):
    repository.publish("org.lib:x:1")
    repository.publish("org.lib:mid:1", dependencies("org.lib:x:1"))
    optional = dependency("org.lib:b:1", "<optional>true</optional>")
    repository.publish(
        "org.lib:top:1", dependencies("org.lib:mid:1", "org.lib:a:1:runtime", optional, "org.lib:b:2:test")
    )
    repository.publish("org.lib:mocks:1", dependencies("org.lib:c:1", "org.lib:mid:1"))
    without_x = "<exclusions><exclusion><groupId>*</groupId><artifactId>x</artifactId></exclusion></exclusions>"
    found = resolved(project, dependencies(dependency("org.lib:top:1", without_x), "org.lib:mocks:1:test"))
    assert found == {"top-1", "mid-1 transitive", "a-1 transitive tests", "mocks-1 tests", "c-1 transitive tests"}


def test_each_module_has_its_own_classpath_and_gets_its_siblings_dependencies(project, repository):
    project.put(".mvn/maven.config", "-Drevision=5")
    project.put("pom.xml", pom("shop:root:${revision}", POM_ONLY, managed("org.lib:a:1", "org.lib:b:2")))
    project.put("core/pom.xml", pom(":core", parent("shop:root:${revision}"), dependencies("org.lib:a")))
    used = dependencies("shop:core:${project.version}", "org.lib:b")
    project.put("web/pom.xml", pom(":web", parent("shop:root:${revision}"), used))
    project.put("web/src/it/sample/pom.xml", pom("x:y:1", dependencies("no:such:1")))
    assert (project.classpath("core"), project.classpath("web")) == ({"a-1"}, {"b-2", "a-1 transitive"})
    assert project.status().unresolved == []


def test_profiles_ranges_and_relocations(project, repository):
    def profile(activation, used):
        return f"<profile><activation>{activation}</activation>{dependencies(used)}</profile>"

    moved = "<distributionManagement><relocation><artifactId>c</artifactId></relocation></distributionManagement>"
    repository.publish("org.lib:old:1", POM_ONLY, moved)
    profiles = profile("<jdk>[9,)</jdk>", "org.lib:a:[1,9)") + profile(
        "<activeByDefault>true</activeByDefault>", "org.lib:b:1"
    )
    assert resolved(project, f"<profiles>{profiles}</profiles>", dependencies("org.lib:old:1")) == {
        "a-2",
        "c-1 transitive",
    }


def test_the_local_repository_is_where_the_settings_say_and_sources_are_preferred(project, machine):
    elsewhere = Repository(machine / "elsewhere")
    elsewhere.publish("org.lib:a:1")
    write_jar(elsewhere.file("org.lib:a:1", "-sources.jar"), {})
    (machine / ".m2").mkdir()
    settings = "<settings><localRepository>${user.home}/elsewhere/.m2/repository</localRepository></settings>"
    (machine / ".m2/settings.xml").write_text(settings)
    assert resolved(project, dependencies("org.lib:a:1")) == {"a-1-sources"}


def test_what_cannot_be_resolved_is_said_with_the_command_and_no_version_is_guessed(shop, repository):
    used = dependencies("org.lib:a", "org.lib:b:3", "org.lib:c:1")
    assert resolved(shop, parent("org.lib:gone:1"), used) == {"c-1"}
    assert {each["dependency"]: each["reason"] for each in shop.json("status")["unresolved"]} == {
        "org.lib:gone:1": "this parent POM is not on disk",
        "org.lib:a": "its version is not known",
        "org.lib:b:3": "not on disk",
    }
    assert "run `mvn dependency:resolve`" in shop.json("find", "shorten a text")["notes"][0]
    repository.publish("org.lib:b:3")
    assert shop.classpath() == {"b-3", "c-1"}


def test_a_pom_reaches_nothing_outside_the_repositories(project, repository, tmp_path):
    secret = write_jar(tmp_path / "secret/1/secret-1.jar", {})
    write_jar(project.root / "lib/own.jar", {})
    systems = [
        dependency(f"x:{n}:1:system", f"<systemPath>{p}</systemPath>")
        for n, p in enumerate([secret, "${basedir}/lib/own.jar"])
    ]
    endless = "<properties><loop>${loop}${loop}</loop></properties>"
    escaping = [f"{Path(tmp_path).as_posix()}:secret:1", "org.lib:../../../../../secret:1", "org.lib:a:${loop}"]
    assert resolved(project, endless, dependencies(*systems, *escaping)) == {"own"}


def test_poms_that_are_broken_or_refer_to_each_other_stop_nothing(project, repository):
    repository.publish("org.lib:p:1", POM_ONLY, parent("org.lib:q:1"), managed(bom("org.lib:q:1")))
    repository.publish("org.lib:q:1", POM_ONLY, parent("org.lib:p:1"), managed(bom("org.lib:p:1"), "org.lib:a:2"))
    project.put("broken/pom.xml", "<project><<<<<<< HEAD")
    assert resolved(project, "<name>J&oslash;rn</name>", parent("org.lib:p:1"), dependencies("org.lib:a")) == {"a-2"}
    assert [each.reason for each in project.status().unresolved] == ["it is not well-formed XML"]


def test_versions_are_ordered_as_maven_orders_them():
    ordered = ["1.0-alpha-1", "1.0-M2", "1.0-rc1", "1.0-SNAPSHOT", "1.0", "1.0-jre", "1.0.1", "1.2", "1.10", "2"]
    assert sorted(set(ordered), key=version_key) == ordered
    assert version_key("1.0.0.Final") == version_key("1")
    assert [newest_in(wanted, ordered) for wanted in ("[1.0,1.2]", "(,1.2)", "1.+", "[3,)")] == [
        "1.2",
        "1.0.1",
        "1.10",
        "",
    ]

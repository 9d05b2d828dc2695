import json

import pytest

from jars import Repository, dependencies, managed, write_jar

POM_ONLY = "<packaging>pom</packaging>"


@pytest.fixture
def repository(machine):
    found = Repository(machine, is_gradles=True)
    for name in ("a", "b", "c"):
        for version in ("1", "2", "9"):
            found.publish(f"org.lib:{name}:{version}")
    return found


@pytest.mark.parametrize(
    "script",
    [
        "dependencies { implementation 'org.lib:a:2' }",
        'dependencies {\n  api(\n    "org.lib:a:$fromFile"\n  ) // a comment\n  /* api("org.lib:b:1") */\n}',
        "ext { aVersion = '2' }\ndependencies { compileOnly group: 'org.lib', name: 'a',\n version: aVersion }",
        'val aVersion = "2"\ndependencies { implementation("org.lib:a:${aVersion}") { isTransitive = true } }',
        "ext.versions = [a: '2']\next.libs = [a: \"org.lib:a:$versions.a\"]\ndependencies { implementation libs.a }",
        'dependencies { implementation("org.lib:a:${property("fromFile")}") }',
        "dependencies { implementation 'org.lib:a:' + fromFile }",
        "dependencies { implementation(libs.lib.a) }",
        "dependencies { implementation libs.bundles.all\n runtimeOnly 'org.lib:b:1'\n kapt 'org.lib:c:1' }",
        "buildscript { dependencies { classpath 'org.lib:b:1' } }\ndependencies { api 'org.lib:a:[1,3)' }",
    ],
)
def test_the_usual_ways_to_name_a_dependency(project, repository, script):
    project.put("gradle.properties", "fromFile = 2\r\n")
    project.put(
        "gradle/libs.versions.toml",
        '[versions]\na = "2"\n[libraries]\nlib-a = { module = "org.lib:a", version.ref = "a" }\n'
        'unused = "org.lib:b:1"\n'
        '[bundles]\nall = ["lib-a"]',
    )
    project.put("build.gradle", script)
    assert project.classpath() == {"a-2"}
    assert project.status().unresolved == []


def test_the_highest_version_wins_and_only_an_api_is_passed_on(project, repository):
    repository.publish("org.lib:top:1", dependencies("org.lib:a:2", "org.lib:b:1:runtime"))
    project.write(
        """
        === settings.gradle.kts
        include(":core", ":web", ":plain")
        === build.gradle
        subprojects { dependencies { testImplementation 'org.lib:c:1' } }
        === core/build.gradle.kts
        dependencies { api("org.lib:top:1"); implementation("org.lib:b:2") }
        === web/build.gradle.kts
        dependencies { implementation(project(":core")); implementation("org.lib:a:1") }
        """
    )
    assert project.classpath("web") == {"a-2", "top-1 transitive", "c-1 tests"}
    assert (project.classpath("plain"), project.classpath()) == ({"c-1 tests"}, set())


@pytest.mark.parametrize(
    "lines",
    [
        'dependencies { implementation(platform("org.springframework.boot:spring-boot-dependencies:3")) }',
        "plugins { id 'org.springframework.boot' version '3'\n id 'io.spring.dependency-management' version '1' }",
        "dependencyManagement { imports { mavenBom 'org.springframework.boot:spring-boot-dependencies:3' } }",
        "dependencies { constraints { api 'org.lib:a:2' } }",
        "plugins { id 'conventions' }",
    ],
)
def test_a_version_comes_from_a_platform(project, repository, lines):
    repository.publish("org.springframework.boot:spring-boot-dependencies:3", POM_ONLY, managed("org.lib:a:2"))
    project.put("buildSrc/src/main/groovy/conventions.gradle", "dependencies { constraints { api 'org.lib:a:2' } }")
    project.put("build.gradle", f"{lines}\ndependencies {{ implementation 'org.lib:a' }}")
    assert project.classpath() == {"a-2"}


def test_module_metadata_goes_before_the_pom(project, repository):
    def publish(name, **api):
        variants = [
            {"attributes": {"org.gradle.usage": "java-runtime"}},
            {"attributes": {"org.gradle.usage": "java-api"}, **api},
        ]
        repository.file(f"org.lib:{name}:1", ".module").write_text(json.dumps({"variants": variants}))

    publish("multi", **{"available-at": {"group": "org.lib", "module": "multi-jvm", "version": "1"}})
    publish(
        "multi-jvm",
        files=[{"name": "multi-jvm-1.jar"}],
        dependencies=[{"group": "org.lib", "module": "a", "version": {"requires": "2"}}],
    )
    repository.publish("org.lib:multi-jvm:1", dependencies("org.lib:b:1"))
    project.put("build.gradle", "dependencies { implementation 'org.lib:multi:1' }")
    assert project.classpath() == {"multi-jvm-1 transitive", "a-2 transitive"}
    assert project.status().unresolved == []


def test_exclusions_lock_files_and_jars_in_the_repository(project, repository):
    repository.publish("org.lib:top:1", dependencies("org.lib:a:1", "org.lib:b:1", "org.lib:c:1"))
    write_jar(project.root / "libs/own.jar", {})
    project.put("gradle.lockfile", "org.lib:c:2=compileClasspath,runtimeClasspath\n")
    script = """
        configurations.all { exclude module: 'b' }
        dependencies {
            implementation('org.lib:top:1') { exclude group: 'org.lib', module: 'a' }
            implementation fileTree(dir: 'libs', include: ['*.jar'])
        }"""
    project.put("build.gradle", script)
    assert project.classpath() == {"top-1", "c-2 transitive", "own"}


def test_what_a_script_computes_is_said_to_be_unknown(project, repository):
    project.put("gradlew", "")
    project.put("build.gradle", 'dependencies { api "org.lib:a:${latest()}"\n api chosen() }')
    assert project.classpath() == set()
    assert {(each.dependency, each.command) for each in project.status().unresolved} == {
        ("org.lib:a", "./gradlew testClasses"),
        ("chosen()", "./gradlew testClasses"),
    }

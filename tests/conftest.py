import os
import random
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from support import REPOSITORY, Project, case, cases_file, write_zip
from waypost_model.storage import make_private_folder
from waypost_server.workspace.encoder_download import download

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

MODEL_VARIABLES = ("WAYPOST_MODEL_URL", "WAYPOST_MODEL", "WAYPOST_MODEL_KEY", "OPENAI_BASE_URL", "OPENAI_API_KEY")
TINY_JDK = """
=== java.base/module-info.java
module java.base {
    exports java.lang;
    exports java.nio.file;
    exports sun.nio.fs to jdk.net;
}
=== java.base/java/lang/Object.java
package java.lang;
public class Object {}
=== java.base/java/lang/String.java
package java.lang;
public final class String {
    /** Returns true if the string is empty or contains only white space codepoints. */
    public boolean isBlank() { return indexOfNonWhitespace() == length(); }
    /** Splits this string around matches of the given regular expression. */
    public String[] split(String regex) { return split(regex, 0); }
    /** Splits this string around matches of the given regular expression. */
    public String[] split(String regex, int limit) { return null; }
    private int indexOfNonWhitespace() { return 0; }
}
=== java.base/java/nio/file/Files.java
package java.nio.file;
public final class Files {
    /** Reads all content from a file into a string. */
    public static String readString(Path path) { return null; }
    /** Deletes a file if it exists. */
    public static boolean deleteIfExists(Path path) { return false; }
}
=== java.base/sun/nio/fs/Util.java
package sun.nio.fs;
public class Util {
    /** Reads a file into a string. */
    public static String readFileToString(Path path) { return null; }
}
"""


@pytest.fixture(scope="session")
def encoder_folder():
    """The real encoder, downloaded once for all runs."""
    folder = REPOSITORY / ".test_cache" / "encoder"
    make_private_folder(folder)
    with FileLock(folder.with_name("lock")):
        download(folder)
    return folder


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch, encoder_folder):
    """A home, a cache and a JDK of the test's own."""
    home = tmp_path / "home"
    write_zip(home / "jdk/lib/src.zip", TINY_JDK)
    variables = {"HOME": home, "WAYPOST_CACHE_DIR": home / "cache", "JAVA_HOME": home / "jdk"}
    for name, value in (variables | {"WAYPOST_ENCODER": encoder_folder}).items():
        monkeypatch.setenv(name, str(value))
    for name in ("GRADLE_USER_HOME", "MAVEN_ARGS", "MAVEN_OPTS", "XDG_CONFIG_HOME", "XDG_DATA_HOME", *MODEL_VARIABLES):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def cache():
    return Path(os.environ["WAYPOST_CACHE_DIR"])


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "my prójëct")


@pytest.fixture
def shop(project):
    project.copy_bookshop().commit("Open the shop")
    return project


TOPICS = ["invoice", "parcel", "refund", "coupon", "basket", "wallet", "review", "author", "shelf", "courier"]


@pytest.fixture
def habits(project):
    """In this project the fault is never in the class that the report names, but in its checker."""
    generator = random.Random(0)
    for topic in TOPICS:
        name = topic.title()
        project.put(f"{name}.java", f"class {name} {{ void save{name}() {{ {topic}.store({topic}); }} }}")
        project.put(f"Rule{TOPICS.index(topic)}.java", f"class Rule {{ void verify() {{ {topic}.check(); }} }}")
    before = project.commit("Start")
    cases = []
    for _ in range(240):
        topic = generator.choice(TOPICS)
        project.day += 1
        files = [f"Rule{TOPICS.index(topic)}.java"]
        cases.append(case(project, before, f"{topic.title()} cannot save the {topic}", files=files, split="train"))
    return cases_file(project, *cases)

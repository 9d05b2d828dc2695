import shutil
from pathlib import Path

import pytest

from jars import compiled, write_jar
from support import names, write_zip
from waypost_server.service.uris import path_of
from waypost_server.workspace.classpath import jdk

SOURCES = """
=== java/lang/Object.java
package java.lang; public class Object { /** Polishes it. */ public void polish() {} }
=== com/sun/Secret.java
package com.sun; public class Secret { /** Polishes it. */ public void polish() {} }
"""


def test_a_jdk_8_home_is_a_library(shop, tmp_path):
    write_zip(tmp_path / "jdk8/src.zip", SOURCES)
    found = shop.find("polish", libraries=[str(tmp_path / "jdk8")])
    assert (names(found)[0], found[0].origin) == ("java.lang.Object.polish", "JDK")
    assert "com.sun.Secret.polish" not in names(found)


def test_jdk_8_without_sources_is_read_from_rt_jar(shop, tmp_path):
    classes = compiled("=== javax/acme/Shine.java\npackage javax.acme; public class Shine { public void polish() {} }")
    write_jar(tmp_path / "jdk8/jre/lib/rt.jar", classes)
    assert shop.find("polish", libraries=[str(tmp_path / "jdk8")])[0].origin == "JDK"


def test_homebrews_jdk_is_found(tmp_path, monkeypatch):
    for version in ("11", "21"):
        sources = write_zip(tmp_path / f"opt/openjdk@{version}/libexec/openjdk.jdk/Contents/Home/lib/src.zip", SOURCES)
    monkeypatch.setattr(
        jdk,
        "_JDK_HOMES",
        [each.replace("/opt/homebrew", str(tmp_path)) for each in jdk._JDK_HOMES if "/opt/homebrew" in each],
    )
    monkeypatch.setenv("JAVA_HOME", "")
    monkeypatch.setenv("PATH", "")
    assert jdk.chosen_jdk([]) == sources


def test_a_jdk_without_sources_is_read_from_its_runtime_image(shop, machine):
    image = Path(shutil.which("java")).resolve().parents[1] / "lib/modules"
    if not image.exists():
        pytest.skip("this system's java is a launcher outside the JDK")
    (machine / "jdk/lib/src.zip").unlink()
    (machine / "jdk/lib/modules").symlink_to(image)
    first = shop.find("Files readString")[0]
    assert (first.name, first.origin) == ("java.nio.file.Files.readString", "JDK")
    assert "throws IOException" in path_of(first.uri).read_text().split("\n")[first.range.start.line]
    assert "jdk.internal.misc.Unsafe" not in names(shop.find("Unsafe"))

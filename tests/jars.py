"""Real jars, compiled by javac, in the layouts of Maven's and Gradle's caches."""

import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from support import files_in


@cache
def compiled(fixture, *options):
    """The class files of some sources, by their paths."""
    with tempfile.TemporaryDirectory() as folder:
        sources = []
        for name, text in files_in(fixture).items():
            (source := Path(folder, "src", name)).parent.mkdir(parents=True, exist_ok=True)
            source.write_text(text)
            sources.append(source)
        subprocess.run(["javac", "-nowarn", *options, "-d", Path(folder, "out"), *sources], check=True)
        classes = Path(folder, "out").rglob("*.class")
        return {each.relative_to(Path(folder, "out")).as_posix(): each.read_bytes() for each in classes}


def write_jar(path, entries):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        for name, data in entries.items():
            jar.writestr(name, data)
    return path


def dependency(coordinates, more=""):
    tags = zip(("groupId", "artifactId", "version", "scope"), coordinates.split(":"), strict=False)
    return f"<dependency>{''.join(f'<{tag}>{value}</{tag}>' for tag, value in tags if value)}{more}</dependency>"


def dependencies(*listed):
    return f"<dependencies>{''.join(each if each[0] == '<' else dependency(each) for each in listed)}</dependencies>"


def managed(*listed):
    return f"<dependencyManagement>{dependencies(*listed)}</dependencyManagement>"


def parent(coordinates):
    return dependency(coordinates).replace("dependency>", "parent>")


def pom(coordinates, *body):
    own = dependency(coordinates).removeprefix("<dependency>").removesuffix("</dependency>")
    start = '<project xmlns="http://maven.apache.org/POM/4.0.0"><modelVersion>4.0.0</modelVersion>'
    return f"{start}{own}{''.join(body)}</project>"


class Repository:
    def __init__(self, home, is_gradles=False):
        self.folder = home / (".gradle/caches/modules-2/files-2.1" if is_gradles else ".m2/repository")
        self._is_gradles = is_gradles

    def file(self, coordinates, suffix):
        group, artifact, version = coordinates.split(":")
        folder = self.folder / (group if self._is_gradles else group.replace(".", "/")) / artifact / version
        file = folder / (f"hash{len(suffix)}{suffix[-1]}" * self._is_gradles) / f"{artifact}-{version}{suffix}"
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def publish(self, coordinates, *body, classes=None):
        self.file(coordinates, ".pom").write_text(pom(coordinates, *body))
        if "<packaging>pom" not in "".join(body):
            write_jar(self.file(coordinates, ".jar"), classes or {})

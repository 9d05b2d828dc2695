import random
import re
import subprocess

import msgspec
import pytest

from support import CURSOR, write_zip
from waypost_model.errors import InputError
from waypost_server.service.components import FindComponents, find_components
from waypost_server.service.requests import REQUESTS

JDK = """
=== java/lang/Object.java
package java.lang; public class Object {}
=== java/lang/Math.java
package java.lang; public class Math { public static int abs(int value) {} }
=== java/lang/Class.java
package java.lang; public class Class { public String getName() {} }
=== java/util/List.java
package java.util; public interface List { static List copyOf(Collection source) {} }
=== java/util/Date.java
package java.util; public class Date { public Date() {} }
=== java/util/Map.java
package java.util; public interface Map { interface Entry { static Comparator comparingByKey() {} } }
=== java/awt/List.java
package java.awt; public class List { public List(int rows) {} }
=== java/sql/Date.java
package java.sql; public class Date { public static Date valueOf(String text) {} }
=== java/io/InputStream.java
package java.io; public abstract class InputStream { public InputStream() {} }
"""
WORKSPACE = """
=== lib/Fees.java
package lib;
public class Fees {
    public static int late(int days) { return days; }
    public static int cost$(int days) { return days; }
    public class Line { public Line() {} }
    public static class Rate { public Rate(int days) {} }
}
=== lib/Math.java
package lib;
public class Math { public static int twice(int value) { return value; } }
=== taken/Fees.java
package taken;
public class Fees {}
=== taken/List.java
package taken;
public class List {}
=== Loose.java
public class Loose { public static int free(int days) { return days; } }
=== .waypost/catalog.csv
name,location,signature
Late fee calculator,lib/Fees.java:3,static int late(int days)
"""
CALLABLE = [
    "java.lang.Math.abs", "java.lang.Class.getName", "java.util.List.copyOf", "java.util.Date.Date",
    "java.awt.List.List",
    "java.util.Map.Entry.comparingByKey", "java.sql.Date.valueOf", "Late fee calculator", "lib.Fees.cost$",
    "lib.Fees.Rate.Rate", "lib.Math.twice", "lib.Fees.Line", "java.sql.Date",
]  # fmt: skip
HEADERS = ["", "/* Licence */\n", "/** Copyright */\n\n", "// import java.sql.Date;\n", "/*\nimport lib.Fees;\n*/\n"]
IMPORTS = {
    "import java.util.Date; // old": "Date date; java.util.Date same = date;",
    "import java.util.*;": "",
    "import java.awt.*;": "",
    "import lib.*;": "",
    "import static java.lang.Math.max;": "",
    "import java.util.Map;": "Map<String, String> map;",
}
MEMBERS = [
    "",
    "",
    "static class Fees {}",
    "int Math = 1;",
    'String s = "import java.util.List;";',
    "double d = java.lang.Math.PI;",
]
LOCALS = (
    "int value = 0, days = 0, rows = 0; String text = null; "
    "java.util.Set<String> source = null; Class<?> aClass = null;"
)


@pytest.fixture
def session(project, machine):
    write_zip(machine / "jdk/lib/src.zip", JDK)
    return project.write(WORKSPACE).session()


def found(session, name):
    answer = find_components(session, FindComponents(name.rpartition(".")[2], limit=50))
    return next(each for each in answer.components if each.name == name)


def inserted(session, component, file):
    text = file.read_text()
    file.write_text(text.replace(CURSOR, ""))
    params = {
        "component": msgspec.to_builtins(component),
        "uri": file.as_uri(),
        "position": {"line": 0, "character": 0},
    }
    answer, lines = REQUESTS["insertCall"].answer(session, params), text.split("\n")
    for edit in answer.edits:
        line, column = edit.range.start.line, edit.range.start.character
        lines[line] = lines[line][:column] + edit.new_text + lines[line][column:]
    call = re.sub(r"\$\{\d+:(\w+)\}", r"\1", answer.snippet).replace("\\$", "$")
    file.write_text("\n".join(lines).replace(CURSOR, f"{call}.class" if component.kind == "type" else call))
    return answer


def test_javac_compiles_every_inserted_call(project, session, tmp_path):
    generator, components, files = random.Random(0), [found(session, name) for name in CALLABLE], []
    for number in range(400):
        package = generator.choice(["", "package app;", "package app; // ours", "package taken;", "package lib;"])
        imports = generator.sample(list(IMPORTS), generator.randrange(4))
        members = " ".join([generator.choice(MEMBERS), *map(IMPORTS.get, imports)])
        generics, doc = generator.choice(["", "", "<List>"]), generator.choice(["", "/** A caller. */\n"])
        body = f"{doc}class C{number}{generics} {{ {members}\n void f() {{ {LOCALS}\n Object made = {CURSOR}; }} }}\n"
        header = generator.choice(HEADERS)
        files.append(project.put(f"../callers/C{number}.java", header + "\n".join([package, *imports, body]).lstrip()))
        inserted(session, generator.choice(components), files[-1])
        assert files[-1].read_text().startswith(header.strip())
    command = ["javac", "-nowarn", "-d", tmp_path / "classes", *files, *project.root.rglob("*.java")]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize(
    ("name", "start", "snippet", "result"),
    [
        (
            "java.sql.Date.valueOf",
            "import java.util.Date;\n",
            "java.sql.Date.valueOf(${1:text})",
            "import java.util.Date;\n",
        ),
        ("java.sql.Date.valueOf", "package a;\n", "Date.valueOf(${1:text})", "package a;\n\nimport java.sql.Date;\n"),
        ("java.util.List.copyOf", "import java.util.*;\n", "List.copyOf(${1:source})", "import java.util.*;\n"),
        (
            "lib.Fees.Rate.Rate",
            "import a.B;\nimport z.Y;\n",
            "new Fees.Rate(${1:days})",
            "import a.B;\nimport lib.Fees;\nimport z.Y;\n",
        ),
        ("Late fee calculator", "/* Licence */\n", "Fees.late(${1:days})", "/* Licence */\nimport lib.Fees;\n\n"),
    ],
)
def test_a_name_is_qualified_only_where_it_must_be(project, session, name, start, snippet, result):
    file = project.put("../A.java", f"{start}class A {{}}")
    assert inserted(session, found(session, name), file).snippet == snippet
    assert file.read_text() == f"{result}class A {{}}"


def test_kotlin_gets_its_own_spelling(project, session):
    file = project.put("../A.kt", "package a\n\nimport a.B\n\nfun f() = 1\n")
    assert inserted(session, found(session, "lib.Fees.Rate.Rate"), file).snippet == "Fees.Rate(${1:days})"
    assert file.read_text() == "package a\n\nimport a.B\nimport lib.Fees\n\nfun f() = 1\n"


@pytest.mark.parametrize("name", ["java.io.InputStream.InputStream", "lib.Fees.Line.Line", "Loose.free"])
def test_what_would_not_compile_is_refused(project, session, name):
    with pytest.raises(InputError, match=r"cannot be called|default package"):
        inserted(session, found(session, name), project.put("../A.java", "package a; class A {}"))

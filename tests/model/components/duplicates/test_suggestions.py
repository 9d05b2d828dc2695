import shutil
from pathlib import Path

import pytest

BLANK = "java.lang.String.isBlank"


@pytest.mark.parametrize(
    "member",
    [
        "static boolean onlyWhite<|>Space(String text) { return text.trim().isEmpty(); }",
        "/** Tells whether a string is empty or only white space. */ boolean <|>vacant(String text) {}",
        "// TODO: check whether the string contains only wh<|>ite space\n",
    ],
    ids=["method", "stub", "todo"],
)
def test_it_offers_what_does_the_same_job(project, member):
    assert project.hover(f"=== Form.java\nclass Form {{\n{member} }}")[0] == BLANK


@pytest.mark.parametrize(
    "member",
    [
        "void launch<|>Rocket(Pad pad) { pad.ignite(); }",
        "String get<|>String() { return string; }",
        "static boolean onlyWhiteSpace(String text) { return te<|>xt.trim().isEmpty(); }",
        "// TODO: ask market<|>ing about the launch party\n",
    ],
    ids=["nothing close", "accessor", "not on the name", "todo"],
)
def test_it_is_silent_otherwise(project, member):
    assert project.hover(f"=== Form.java\nclass Form {{\n{member} }}") == []


def test_it_leaves_out_overloads_what_it_overrides_and_sibling_overrides(project):
    doc, body = "/** Computes the area of a polygon. */", "{ return cross(corners) / 2 * scale(corners); }"
    fixture = f"""
        === Shape.java
        public interface Shape {{ {doc} double area(Point[] corners); }}
        === Kite.java
        public class Kite implements Shape {{ {doc} public double area(Point[] corners) {body} }}
        === Rhombus.java
        public class Rhombus extends Kite {{ {doc} public double area(Point[] corners) {body} }}
        === Geometry.java
        public class Geometry {{ {doc} public static double polygonArea(Point[] corners) {body} }}
        === Square.java
        public class Square implements Shape {{
            {doc} public double ar<|>ea(Point[] corners) {body}
            {doc} public double area(Point[] corners, int unit) {body}
        }}
    """
    assert project.hover(fixture) == ["Geometry.polygonArea"]


def test_a_likely_match_is_offered_while_the_method_is_new_and_not_once_it_has_settled(project):
    fixture = (
        "=== Form.java\nclass Form {\nstatic boolean onlyWhite<|>Space(String text) { return text.trim().isEmpty(); } }"
    )
    assert project.hover(fixture) == [BLANK]
    project.commit("Start")
    assert project.hover(fixture) == [BLANK]
    project.day += 40
    project.commit("Much later")
    assert project.hover(fixture) == []
    assert project.hover(fixture.replace("text", "line")) == [BLANK]


HELPERS = {
    "String.join": """static String jo<|>in(List<String> parts, String glue) {
        StringBuilder joined = new StringBuilder();
        for (String part : parts) { if (joined.length() > 0) joined.append(glue); joined.append(part); }
        return joined.toString(); }""",
    "Files.readString": """static String read<|>File(String path) throws IOException {
        return new String(Files.readAllBytes(Paths.get(path)), StandardCharsets.UTF_8); }""",
    "HexFormat.formatHex": """static String to<|>Hex(byte[] bytes) {
        StringBuilder hex = new StringBuilder();
        for (byte each : bytes) hex.append(String.format("%02x", each));
        return hex.toString(); }""",
    "Files.writeString": """void write<|>File(Path path, String text) throws IOException {
        try (Writer out = new FileWriter(path.toFile())) { out.write(text); } }""",
    "Encoder.encodeToString": "static String encode<|>Base64(byte[] data) { return null; }",
    "UUID.randomUUID": "// TODO gene<|>rate a random UUID\n",
    "Thread.sleep": "// todo: let the Thr<|>ead sleep for a second\n",
}
OWN_BUSINESS = [
    """int parse<|>Quantity(String line) {
        String[] cells = line.split(";");
        if (cells.length < 3) throw new IllegalArgumentException("not an order line: " + line);
        return Integer.parseInt(cells[2].trim()); }""",
    "// TODO remove dupli<|>cates from the list\n",
]


def test_with_the_classes_of_a_real_jdk(project, monkeypatch):
    monkeypatch.setenv("JAVA_HOME", str(Path(shutil.which("javac")).resolve().parents[1]))
    firsts = [project.hover(f"=== A.java\nclass A {{\n{each} }}")[:1] for each in [*HELPERS.values(), *OWN_BUSINESS]]
    assert [".".join(name.split(".")[-2:]) for names in firsts for name in names] == list(HELPERS)


def test_a_new_class_is_offered_an_existing_one(project):
    fixture = """
        === LruCache.java
        /** A bounded cache that evicts the least recently used entry. */ public class LruCache {}
        === RecentCache.java
        /** A cache of bounded size that drops the least recently used entry. */ class Recent<|>Cache {}
    """
    assert project.hover(fixture) == ["LruCache"]


@pytest.mark.parametrize(
    ("existing", "hovered"),
    [
        ("{doc} public class JarPacker extends Packer", "{doc} class War<|>Packer extends Packer"),
        ("{doc} public class PackingRequest", "{doc} class Packing<|>Result"),
        ("public class Packer", "class Pack<|>er"),
    ],
    ids=["sibling", "counterpart", "namesake"],
)
def test_a_class_is_not_offered_one_that_only_sounds_alike(project, existing, hovered):
    fixture = f"=== a/A.java\npackage a; {existing} {{{{}}}}\n=== b/B.java\npackage b; {hovered} {{{{}}}}"
    assert project.hover(fixture.format(doc="/** Packs the compiled classes into an archive. */")) == []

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
        === Geometry.java
        public class Geometry {{ {doc} public static double polygonArea(Point[] corners) {body} }}
        === Square.java
        public class Square implements Shape {{
            {doc} public double ar<|>ea(Point[] corners) {body}
            {doc} public double area(Point[] corners, int unit) {body}
        }}
    """
    assert project.hover(fixture) == ["Geometry.polygonArea"]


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

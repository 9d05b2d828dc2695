import pytest
from hypothesis import given
from hypothesis import strategies as st
from tree_sitter import Parser

from waypost_model.index.files import Files, file_rows
from waypost_model.languages.doc_comments import read_doc_comment
from waypost_model.languages.file_kinds import is_test
from waypost_model.languages.java.declarations import parse_java
from waypost_model.languages.java.syntax import GRAMMAR, parse_without_bodies


def symbols(source):
    return [found.symbol for found in parse_java(source).declarations]


def test_java_25_is_read():
    source = '''
    import module java.base;
    void main() {}
    sealed interface Shape permits Square { record Square(int side) implements Shape { Square {} } }
    class Box extends Base {
        Box(int side) { check(side); super(side); }
        String name(Object o) { return switch (o) { case Square(int _) when true -> """
            square"""; default -> ""; }; }
    }'''
    expected = ["main", "Shape", "Shape.Square", "Shape.Square.Square", "Box", "Box.Box", "Box.name"]
    assert symbols(source) == expected


MEMBERS = [
    "void plain() { run(); }",
    "int thrower(int a)\n  throws a.B, C {\n if (a > 0) { return 1; }\n return 0; }",
    """char quoted() { log("} \\" }", '}', '\\'', '"'); return '{'; }""",
    "void commented() { /* } */ // }\n }",
    'String block() { return """\n  } "" \\""" é\n  """; }',
    "void deep() " + "{ if (a) " * 14 + "{}" + "}" * 14,
    "/** Like f() { here. */ A() { this(1); }",
    'String text = "g() {";',
    'int[][] table = {{1, 2}, {"}".length()}}, more = new int[][] {{3}};',
    "@Tags(value = {@Tag(1), @Tag(2)}) int tagged()[] { return null; }",
    "Runnable task = new Runnable() { public void run() {} };",
    "@Tag(1) class Inner { void inner() { a = b / c; } }",
    "enum Kind { ONE(1) { int size() { return 1; } }; Kind(int size) {} }",
    "record Pair(int a) { int twice() { return 2 * a; } }",
    "record /* of */ Point(int a) { int half() { return a / 2; } }",
    "void unclosed() { if (a) {",
]


@given(st.lists(st.sampled_from([*MEMBERS, "\n"]), max_size=8).map(" ".join))
def test_leaving_out_bodies_changes_no_declaration(members):
    def described(text):
        found = parse_java(text).declarations
        return [(d.symbol, d.first_line, d.name_node.start_point, d.node.end_point, d.node.text) for d in found]

    source = f"class A {{ {members} }}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            "waypost_model.languages.java.declarations.parse_without_bodies",
            lambda data: Parser(GRAMMAR).parse(data).root_node,
        )
        expected = described(source)
    assert described(source) == expected


def test_bodies_are_not_parsed():
    assert "return_statement" not in str(parse_without_bodies(b"class A { int one() { return 1; } }"))


def test_a_fault_in_a_body_does_not_hide_later_methods():
    source = "class A { void half() { switch (a) { case null, default -> ) [ } }\n void later() {}\n }"
    assert symbols(source) == ["A", "A.half", "A.later"]


def test_a_broken_file_gives_what_it_can():
    assert {"A", "A.fine"} <= set(symbols("class A { void fine() {} void half( { int x = "))


@pytest.mark.parametrize(
    "expression", ["(" * 5000 + "1" + ")" * 5000, "a" + ".next()" * 5000], ids=["nested", "chained"]
)
def test_extreme_expressions_are_indexed(expression):
    (row,) = file_rows("A.java", f"class A {{ int deep() {{ return {expression}; }} }}")
    assert row.lists[Files.symbols].tobytes() == b"A\nA.deep"


@pytest.mark.parametrize(
    ("comment", "summary"),
    [
        ("/** Joins {@code List<T>} items, e.g. words. More. */", "Joins List<T> items, e.g. words."),
        ("/**\n * Like {@link Map#get(Object, int) get} but <b>safe</b>\n * <p>More */", "Like get but safe"),
        ("/** {@return the size} */", "Returns the size."),
        ("/** @return the size */", "Returns the size"),
        ("/// Trims a text.\n/// @param text any", "Trims a text."),
    ],
)
def test_the_first_sentence_of_a_javadoc(comment, summary):
    assert read_doc_comment(comment).summary == summary


def test_tests_are_told_from_main_code():
    tests = ["src/test/java/a/B.java", "app/src/androidTest/java/B.java", "x.ui.tests/src/B.java", "a/ParserTest.java"]
    main = ["src/main/java/com/example/B.java", "src/main/java/a/test/B.java", "a/latest/Contest.java"]
    assert [is_test(path) for path in tests + main] == [True] * len(tests) + [False] * len(main)

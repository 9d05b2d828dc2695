import pytest

from support import names
from waypost_model.components.extract.sources import extract_components, extract_with_calls
from waypost_model.languages.bodies import loop_depth
from waypost_model.languages.declarations import Visibility


def last(path, source):
    return extract_components(path, source)[-1].component


@pytest.mark.parametrize(
    ("member", "signature"),
    [
        ('@GetMapping("/private/static/logo") public int f() {}', "int f()"),
        (
            'public /* static */ int f(@Parameter(description = "id (numeric), private") final long id) {}',
            "int f(long id)",
        ),
        ("public int f(int a, Object @Nullable ... args) {}", "int f(int a, Object... args)"),
        ("public @Nullable List<@NonNull String> f(String @A [] x, int y[]) {}", "List<String> f(String[] x, int[] y)"),
    ],
)
def test_annotations_and_comments_change_neither_modifiers_nor_signature(member, signature):
    found = last("A.java", f"public class A {{ {member} }}")
    assert (found.signature, found.visibility, found.is_static) == (signature, Visibility.PUBLIC, False)


def test_kotlin_declarations_are_components(project):
    project.write(
        """
        === Texts.kt
        package shop
        /** Shortens a text to some width. */
        fun String.clipped(width: Int, vararg marks: Char): String = take(width)
        object Prices {
            internal fun round(amounts: IntArray) {}
            private fun secret() {}
        }
        """
    )
    first = project.find("shorten a text")[0]
    assert (first.name, first.signature) == (
        "shop.clipped",
        "fun String.clipped(width: Int, vararg marks: Char): String",
    )
    assert first.facets["language"] == "Kotlin"
    assert names(project.find("(int[]) -> void"))[0] == "shop.Prices.round"
    assert last("Texts.kt", (project.root / "Texts.kt").read_text()).visibility is Visibility.PRIVATE


def test_scala_declarations_are_components():
    method = "/** Pads it. */ @deprecated private[shop] def pad(s: String, n: Int*)(implicit c: C): Seq[String] = Nil"
    source = f"package shop\nobject Texts {{\n  {method}\n}}"
    found = last("Texts.scala", source)
    assert (found.name, found.summary, found.parameter_types, found.returns) == (
        "shop.Texts.pad",
        "Pads it.",
        ("String", "int..."),
        "List<String>",
    )
    assert (found.is_static, found.is_deprecated, found.visibility) == (True, True, Visibility.PACKAGE)


def test_calls_are_known_by_their_receivers_type_and_their_arity():
    source = """class A {
        Gson gson;
        void f() { gson.toJson(g(1, 2), new int[] {1, 2}); /* Files.delete(x) */
            var b = new Builder<>(); b.add("x, (y"); }
    }"""
    whole, method = extract_with_calls("A.java", source)
    assert method.calls == ["Gson.toJson", "Builder.Builder", "Builder.add"]
    assert {"Gson.toJson/2", "Builder.Builder/0", "Builder.add/1"} <= whole.file_uses


@pytest.mark.parametrize(
    ("body", "depth"),
    [
        ('{ log("for (;;) {"); }', 0),
        ("{ for (int i = 0; i < f(g()); i++) x(); while (y) { z(); } }", 1),
        ("{ for (A a : all) { if (a.ok) { while (b) c(); } } }", 2),
        ("{ for (A a : all) for (B b : all) for (;;) {} }", 3),
    ],
)
def test_loops_are_counted_by_their_nesting(body, depth):
    assert loop_depth(body) == depth

import numpy as np

from support import COUPON, COUPON_REPORT, SHOP
from waypost_model.embedding.lines import embed_excerpts, embed_lines
from waypost_model.localize.model import shipped_model
from waypost_model.text import terms as t


def test_words_lead_to_the_file_the_method_and_the_line(shop):
    top = shop.top(COUPON_REPORT)
    assert (top.path, top.locations[0].symbol) == (COUPON, "Coupon.isExpired")
    assert top.locations[0].range.start.line == 7
    assert any("lastDay" in line.text or "isExpired" in line.text for line in top.locations[0].lines)


def test_the_top_frame_of_our_own_code_comes_first_with_its_line(shop):
    top = shop.top(
        """java.lang.NullPointerException
        at java.base/java.util.HashMap.hash(HashMap.java:338)
        at shop.catalog.Inventory.reserve(Inventory.java:18)
        at shop.checkout.Checkout.lambda$placeOrder$0(Checkout.java:22)
        at com.customer.Cart.add(Cart.java:9)"""
    )
    assert top.path.endswith("Inventory.java")
    assert top.reasons[0] == "top frame of the stack trace (reserve, line 18)"
    assert top.focus.start.line == 17


def test_a_quoted_message_leads_through_its_bundle(shop):
    top = shop.top('Customers are told "Sorry, Emma is sold out at the moment"')
    assert top.path.endswith("Inventory.java")


def test_a_link_points_at_its_line(shop):
    top = shop.top(f"This is wrong: https://example.com/shop/blob/main/{SHOP}/checkout/Shipping.java#L13")
    assert (top.path, top.focus.start.line) == (f"{SHOP}/checkout/Shipping.java", 12)


def test_a_similar_fix_is_found_through_a_rename(shop):
    shop.append(f"{SHOP}/checkout/Shipping.java", "// rounded\n")
    fix = shop.commit("Fix overseas surcharge charged twice")
    old = shop.root / SHOP / "checkout/Shipping.java"
    shop.put(f"{SHOP}/checkout/Delivery.java", old.read_text().replace("Shipping", "Delivery"))
    old.unlink()
    shop.commit("Rename")
    answer = shop.localize("The overseas surcharge is charged twice")
    assert answer.files[0].path.endswith("Delivery.java")
    assert f"changed by a similar fix: {fix[:7]} Fix overseas surcharge charged twice" in answer.files[0].reasons
    assert [(found.commit, found.files) for found in answer.similar_fixes] == [(fix, [answer.files[0].path])]


def test_a_report_that_matches_nothing_lists_nothing(shop):
    answer = shop.localize("zebra xylophone quasar")
    assert answer.files == []
    assert "Nothing in the code matches" in answer.hint


def test_a_report_that_fits_many_files_alike_has_low_confidence(project):
    for number in range(40):
        project.put(f"p{number}/Pane.java", "class Pane { void paint() { window.refresh(); } }")
    answer = project.localize("window is broken")
    assert answer.low_confidence
    assert "stack trace" in answer.hint
    assert [file.path for file in answer.files] == sorted(file.path for file in answer.files)


def test_scores_are_probabilities_in_order_and_a_limit_only_cuts(shop):
    files = shop.localize(COUPON_REPORT).files
    scores = [file.score for file in files]
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] < 0.5 < scores[0] < 1
    assert shop.localize(COUPON_REPORT, limit=2).files == files[:2]


def test_past_the_budget_of_postings_the_commonest_words_go(project, monkeypatch):
    for number in range(30):
        project.put(f"Pane{number}.java", f"class Pane{number} {{ void paint() {{ window.refresh(); }} }}")
    project.put("Ruler.java", "class Ruler { void paint() { gutter.refresh(); } }")
    assert len(project.localize("refresh of the gutter").files) == 10
    monkeypatch.setattr("waypost_model.localize.retrieve.context.MOST_POSTINGS", 1)
    assert [file.path for file in project.localize("refresh of the gutter").files] == ["Ruler.java"]


def test_a_link_needs_no_word_in_common(project):
    project.write("=== a/X.java\nclass X { void y() {} }\n=== a/Z.java\nclass Z { void y() {} }")
    assert project.top("a/X.java").path == "a/X.java"


def test_files_without_methods_can_be_results(project):
    project.write("=== Colour.java\nenum Colour { CRIMSON, TEAL }\n=== package-info.java\n/** Crimson. */ package a;")
    assert project.top("Colour crimson is wrong").locations[0].symbol == "Colour"


def test_a_line_embedding_follows_the_papers_formula():
    words = shipped_model().words
    file, read = words.of(t.terms("file read"))
    embedded = embed_lines(t.terms_by_line("readFile\n}\nfile"), words, lambda terms: np.full(len(terms), 2.0))
    expected = ((np.log(2) + 1) * 2 * file + 2 * read) / 2
    np.testing.assert_allclose(embedded[:2], [expected, 0 * expected], atol=1e-6)


def test_a_projects_own_word_takes_the_meaning_of_its_lines():
    words = shipped_model().words
    lines = t.terms_by_line("zorblax.connect(socket, port)\nzorblax.paint(color)")  # each is a text of its own
    embedded = embed_excerpts(lines, np.arange(2), lines, words, words.idf_of)
    in_first, in_second = embedded.sums_of(t.terms("zorblax"), np.ones(1), words)
    network, colour = words.of(t.terms("host font"))
    assert in_first @ network > in_first @ colour + 0.2
    assert in_second @ colour > in_second @ network + 0.2

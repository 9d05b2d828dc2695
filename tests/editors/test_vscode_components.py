from playwright.sync_api import expect

from support import COUPON


def test_the_hover_opens_and_dismisses_and_the_finder_inserts_a_call(window, shop):
    window.open("Checkout.java", 28)
    window.hover("fitOnReceipt").get_by_role("link", name="Texts.abbreviate").click()
    expect(window.page.locator(".tab.active")).to_contain_text("Texts.java")
    window.open("Checkout.java", 28)
    window.hover("fitOnReceipt").get_by_role("link", name="Dismiss").click()
    window.notified("Dismissed")
    assert "fitOnReceipt" in (shop.root / ".waypost/dismissed.txt").read_text()

    window.open("Checkout.java", 28)
    window.run("Waypost: Find Component")
    window.type("delete a file")
    expect(window.page.locator(".tab.active")).to_contain_text("Files.java")
    window.keyboard.press("Escape")
    expect(window.page.locator(".tab", has_text="Files.java")).to_have_count(0)
    window.is_at("Checkout.java", 28)
    expect(window.page.locator(".editor-instance .monaco-editor.focused")).to_be_visible()

    window.run("Waypost: Find Component")
    window.type("delete a file")
    expect(window.row("Files.deleteIfExists")).to_contain_text("java.nio.file")
    window.type("read a file into a string")
    window.keyboard.press("Control+Enter")
    expect(window.editor).to_contain_text("Files.readString(path)")
    window.keyboard.press("Escape")
    window.keyboard.press("Control+Home")
    expect(window.editor).to_contain_text("import java.nio.file.Files;")

    window.run("Waypost: Find Component")
    window.type("String.isBlank")
    window.row("String.isBlank").click()
    expect(window.page.locator(".tab.active")).to_contain_text("String.java")
    window.editor.click()
    window.keyboard.type("x")
    expect(window.page.locator(".monaco-editor-overlaymessage")).to_contain_text("read-only")


def test_the_catalog_adds_finds_edits_marks_and_removes(window, shop):
    window.open("Coupon.java", 8)
    window.editor.get_by_text("isExpired", exact=True).click()
    window.page.locator(".lightBulbWidget, .codicon-gutter-lightbulb").first.wait_for()
    window.keyboard.press("Control+.")
    expect(window.page.locator(".action-widget").first).to_contain_text("Add to Waypost catalog")
    window.keyboard.press("Enter")
    window.row("development model").click()
    window.row("spiral").click()
    window.row("Add to Catalog").click()
    window.notified("Added shop.checkout.Coupon.isExpired")

    window.run("Waypost: Find Component by Facets")
    window.row("development model").click()
    window.row("waterfall").click()
    window.row("Search").click()
    expect(window.row("Coupon.isExpired")).to_contain_text("but development model: spiral")
    window.keyboard.press("Escape")

    window.run("Waypost: Focus on Catalog View")
    entry = window.view("Catalog").locator(".monaco-list-row", has_text="Coupon.isExpired")
    window.open("Cart.java", 1)
    entry.click()
    window.is_at("Coupon.java", 8)
    window.act(entry, "Edit Entry")
    window.row("domain").click()
    expect(window.page.locator(".quick-input-message")).to_contain_text("domain")
    window.type("pricing")
    window.keyboard.press("Enter")
    window.row("Save").click()
    expect(entry).to_contain_text("pricing")
    assert shop.json("catalog", "lookup", "--facet", "domain=pricing", "--facet", "development_model=spiral")["found"]

    window.run("View: Close All Editors")
    (shop.root / COUPON).unlink()
    expect(entry).to_contain_text("missing")
    window.act(entry, "Remove Entry")
    window.answer_dialog("Remove shop.checkout.Coupon.isExpired", "Remove")
    expect(entry).to_have_count(0)

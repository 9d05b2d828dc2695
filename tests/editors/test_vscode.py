import shutil

import pytest
from playwright.sync_api import expect
from vscode import vscode

from support import COUPON_REPORT


@pytest.fixture
def window(vsix, shop, tmp_path):
    shop.json("index")
    with vscode(vsix, shop.root, tmp_path / "vscode", {"waypost.server.path": shutil.which("waypost")}) as opened:
        opened.until_ready()
        yield opened


def test_vscode_localizes_a_report_and_a_click_opens_the_line(window):
    window.localize(COUPON_REPORT)
    expect(window.results.first).to_contain_text("Coupon.java")
    expect(window.results.filter(has_text="the summary names Coupon")).to_be_visible()
    window.results.filter(has_text="isBefore").click()
    window.is_at("Coupon.java", 9)
    window.keyboard.press("F4")
    expect(window.page.locator("[id='status.editor.selection']")).not_to_contain_text("Ln 9,")


def test_vscode_hovers_finds_and_inserts_a_call(window):
    window.open("Checkout.java", 28)
    expect(window.hover("fitOnReceipt")).to_contain_text("Texts.abbreviate")
    window.run("Waypost: Find Component")
    window.type("read a file into a string")
    window.row("Files.readString").hover()
    window.row("Files.readString").locator(".codicon-insert").click()
    expect(window.editor).to_contain_text("Files.readString(path)")
    window.keyboard.press("Escape")
    window.keyboard.press("Control+Home")
    expect(window.editor).to_contain_text("import java.nio.file.Files;")


def test_vscode_adds_to_the_catalog_and_finds_by_facets(window, shop):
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
    assert shop.json("catalog", "lookup", "--facet", "development_model=spiral")["found"]

    window.run("Waypost: Find Component by Facets")
    window.row("development model").click()
    window.row("waterfall").click()
    window.row("Search").click()
    expect(window.row("Coupon.isExpired")).to_contain_text("but development model: spiral")

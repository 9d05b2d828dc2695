import json
import re
import shutil

from playwright.sync_api import expect

from support import COUPON, COUPON_REPORT, Project, write_zip

LANGUAGE_MODEL = """
=== extension/package.json
{"name": "model", "publisher": "test", "version": "1.0.0", "engines": {"vscode": "^1.104.0"}, "main": "main.js",
 "activationEvents": ["*"], "contributes": {"languageModelChatProviders": [{"vendor": "test", "displayName": "Test"}]}}
=== extension/main.js
const vscode = require("vscode");
const model = {id: "m", name: "Second Guess", family: "m", version: "1", maxInputTokens: 9999, maxOutputTokens: 99};
exports.activate = () => void vscode.lm.registerLanguageModelChatProvider("test", {
  provideLanguageModelChatInformation: () => [{...model, capabilities: {}}],
  provideTokenCount: async () => 1,
  provideLanguageModelChatResponse: async (_, messages, __, progress) => {
    const reason = messages[0].content[0].value.includes("isBefore") ? "I read the brief" : "There was no code";
    progress.report(new vscode.LanguageModelTextPart(JSON.stringify({reason, order: [2, 1, 99]})));
  },
});
"""


def test_results_open_their_lines_follow_edits_and_outlive_a_reload(window, shop):
    window.localize(COUPON_REPORT)
    expect(window.results.first).to_contain_text(re.compile(r"\d+% Coupon.java"))
    expect(window.result("Suspect commits")).to_be_visible()  # until then the rows may be made anew under the mouse
    expect(window.why).to_contain_text("the summary names Coupon")
    window.result("isBefore").click()
    window.is_at("Coupon.java", 9)
    window.editor.click()
    window.keyboard.press("Control+Home")
    window.keyboard.insert_text("// one\n// two\n")
    expect(window.result("isBefore")).to_contain_text("11: ")
    window.keyboard.press("Control+S")
    window.result("isBefore").click()
    window.is_at("Coupon.java", 11)
    window.keyboard.press("F4")
    expect(window.page.locator("[id='status.editor.selection']")).not_to_contain_text("Ln 11,")

    shop.git("mv", COUPON, COUPON.replace("Coupon", "Voucher"))
    expect(window.result("Voucher.java")).to_be_visible()
    window.run("Developer: Reload Window")
    window.page.wait_for_event("load")
    expect(window.result("Voucher.java")).to_be_visible()
    window.page.locator(".tab", has_text="Untitled").click()
    expect(window.page.locator(".codelens-decoration", has_text="Localize this report")).to_be_visible()


def test_commits_the_brief_and_a_second_opinion(start, shop, tmp_path):
    shop.put(COUPON, (shop.root / COUPON).read_text().replace("today.isBefore", "(today).isBefore"))
    commit = shop.commit("Fix the coupon that is expired on its last day")
    write_zip(tmp_path / "model.vsix", LANGUAGE_MODEL)
    window = start(shop.root, {"chat.disableAIFeatures": False}, [tmp_path / "model.vsix"])
    window.until_ready()
    window.localize(COUPON_REPORT)
    expect(window.result("Suspect commits")).to_be_visible()
    window.results.filter(has_text=re.compile("^Fix the coupon")).first.click()
    expect(window.editor).to_contain_text(commit)
    expect(window.editor).to_contain_text("(today).isBefore")

    window.act(window.view("Suspects"), "Copy Brief")
    window.notified("The brief is on the clipboard")
    assert f"## 1. `{COUPON}`" in window.page.evaluate("navigator.clipboard.readText()")

    window.act(window.view("Suspects"), "Second Opinion")
    window.row("Second Guess").click()
    expect(window.result("Second opinion")).to_contain_text("I read the brief")
    expect(window.result("2. Coupon.java")).to_contain_text("number 1 for Waypost")

    window.run("MCP: List Servers")
    expect(window.row("Waypost")).to_be_visible()


def test_two_folders_are_told_apart_and_results_can_be_narrowed(start, shop, tmp_path):
    shutil.copytree(shop.root, Project(tmp_path / "outlet").root, dirs_exist_ok=True)
    workspace = tmp_path / "both.code-workspace"
    workspace.write_text(json.dumps({"folders": [{"path": str(shop.root)}, {"path": "outlet"}]}))
    window = start(workspace)
    window.until_ready()
    window.localize(COUPON_REPORT)
    coupons = window.results.filter(has_text="% Coupon.java")
    expect(coupons).to_have_count(2)
    window.until_ranked()
    window.act(coupons.filter(has_text=shop.root.name), "Not This One")
    expect(coupons).to_have_text([re.compile("outlet")])
    window.until_ranked()
    window.act(coupons, "Only This Module")
    expect(window.result("One module only")).to_be_visible()
    expect(window.results.filter(has_text=shop.root.name)).to_have_count(0)
    window.until_ranked()
    window.act(window.result("One module only"), "Rank All Files Again")
    expect(coupons).to_have_count(2)

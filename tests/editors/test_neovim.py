import json
import re
import subprocess

from support import COUPON, REPOSITORY, SHOP

SESSION = """
vim.cmd.edit("%s")
local function client() return vim.lsp.get_clients({ name = "waypost" })[1] end
local function ready() return client() and client():request_sync("waypost/status", {}, 60000).result.ready end
assert(vim.wait(60000, ready))
local at = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 26, character = 20 } }
local hover = client():request_sync("textDocument/hover", at, 60000).result.contents.value
vim.cmd.edit("report.md")
vim.cmd.Localize()
assert(vim.wait(60000, function() return #vim.fn.getqflist() > 0 end))
vim.cmd.cfirst()
io.write(vim.json.encode({ file = vim.fn.expand("%%:."), line = vim.fn.line("."), hover = hover }))
"""


def test_neovim_with_the_documented_configuration_hovers_and_fills_the_quickfix_list(nvim, shop, tmp_path):
    (documented,) = re.findall(r"```lua\n(.*?)```", (REPOSITORY / "docs/editors.md").read_text(), re.DOTALL)
    shop.put("report.md", (REPOSITORY / "examples/report.md").read_text())
    script = tmp_path / "session.lua"
    script.write_text(documented + SESSION % f"{SHOP}/checkout/Checkout.java")
    command = [nvim, "--headless", "--clean", "-n", "-l", script]
    finished = subprocess.run(command, cwd=shop.root, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stderr
    seen = json.loads(finished.stdout)
    assert (seen["file"], seen["line"]) == (COUPON, 9)
    assert "Texts.abbreviate" in seen["hover"]

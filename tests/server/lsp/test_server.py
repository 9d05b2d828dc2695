import asyncio
import random
import subprocess
import sys

import psutil
import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from lsp_support import editor, eventually
from support import COUPON, COUPON_REPORT, SHOP, Project
from waypost_server.service.requests import REQUESTS

CHECKOUT = f"{SHOP}/checkout/Checkout.java"
FIT_ON_RECEIPT = (26, 20)


def many_files(project, count):
    for number in range(count):
        project.put(f"many/M{number}.java", f"class M{number} {{ {'void run() { step(); } ' * 10} }}")


async def test_the_server_and_the_command_line_give_the_same_json(shop):
    async with editor(shop.root) as session:
        assert (await session.ready())["files"] == 9
        assert await session.ask("waypost/localizeBug", {"report": COUPON_REPORT}) == shop.json(
            "localize", "--text", COUPON_REPORT
        )
        assert await session.ask("waypost/findComponents", {"query": "read a file"}) == shop.json("find", "read a file")
        assert "tensorflow" not in str(psutil.Process(session.client._server.pid).memory_maps())


async def test_the_first_index_shows_progress_and_its_answers_say_they_are_partial(shop):
    many_files(shop, 450)
    async with editor(shop.root) as session:
        assert (await session.ask("waypost/localizeBug", {"report": COUPON_REPORT}))["partial"]
        await session.ready()
        assert not (await session.ask("waypost/localizeBug", {"report": COUPON_REPORT}))["partial"]
        await eventually(lambda: asyncio.sleep(0, session.progress), lambda kinds: kinds[-1:] == ["end"])
        assert session.progress[:2] == ["begin", "report"]


async def test_a_buffer_overrides_the_disk_until_it_closes(shop):
    file = shop.root / COUPON
    async with editor(shop.root) as session:
        session.open(file, "class Coupon {\r\n\f\r\n  void zeppelin() {}\r\n}")
        await session.ready()
        found, *_ = (await session.ask("waypost/localizeBug", {"report": "zeppelin"}))["files"]
        assert found["locations"][0]["range"]["end"] == {"line": 2, "character": 20}
        session.client.text_document_did_close(
            lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(file.as_uri()))
        )
        await session.sees("zeppelin", [])


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 32), ("utf-16", 29), ("utf-32", 28)])
async def test_columns_are_in_the_clients_encoding(project, encoding, column):
    file = project.put(
        "A.java", "class A { /* é😀 */ boolean  onlyWhiteSpace(String s) { return s.trim().isEmpty(); } }"
    )
    async with editor(project.root, encoding=encoding) as session:
        await session.ready()
        found = await session.ask("waypost/findComponents", {"query": "onlyWhiteSpace"})
        assert found["components"][0]["range"]["start"] == {"line": 0, "character": column}
        assert await session.hover(file, 0, column)
        assert await session.hover(file, 0, column - 1) is None


async def test_folders_come_and_go(shop, tmp_path):
    other = Project(tmp_path / "other").write("=== Blimp.java\nclass Blimp { void zeppelin(Day day) {} }")

    def change(added, removed):
        folders = [[lsp.WorkspaceFolder(root.as_uri(), "") for root in roots] for roots in (added, removed)]
        event = lsp.WorkspaceFoldersChangeEvent(*folders)
        session.client.workspace_did_change_workspace_folders(lsp.DidChangeWorkspaceFoldersParams(event))

    async with editor(shop.root) as session:
        change([other.root], [])
        await session.ready()
        assert await session.paths("zeppelin") == ["Blimp.java"]
        assert (await session.paths(COUPON_REPORT))[0] == COUPON
        change([], [other.root])
        await session.sees("zeppelin", [])


async def test_with_no_root_it_says_so_and_takes_an_opened_files_repository(shop):
    async with editor() as session:
        await session.ready()
        with pytest.raises(JsonRpcException, match="no folder is open"):
            await session.paths(COUPON_REPORT)
        session.open(shop.root / COUPON)
        assert (await session.ready())["files"] == 9


async def test_the_hover_is_markdown_or_plain_text_and_a_setting_turns_it_off(shop):
    async with editor(shop.root, markup="plaintext") as session:
        await session.ready()
        assert (
            "Texts.abbreviate (workspace)"
            in (await session.hover(shop.root / CHECKOUT, *FIT_ON_RECEIPT)).contents.value
        )
    async with editor(shop.root) as session:
        await session.ready()
        markdown = (await session.hover(shop.root / CHECKOUT, *FIT_ON_RECEIPT)).contents.value
        assert f"[Texts.abbreviate]({(shop.root / SHOP).as_uri()}/util/Texts.java#L6)" in markdown
        session.settings = {"hover": False}
        session.client.workspace_did_change_configuration(lsp.DidChangeConfigurationParams(None))
        await eventually(lambda: session.hover(shop.root / CHECKOUT, *FIT_ON_RECEIPT), lambda hover: hover is None)


async def test_a_bad_setting_brings_a_message_and_the_default(shop):
    async with editor(shop.root, options={"hover": "sometimes"}) as session:
        await session.ready()
        assert await session.hover(shop.root / CHECKOUT, *FIT_ON_RECEIPT)
        assert "'hover' is ignored" in session.client.messages[0].message


async def test_a_code_action_localizes_the_selection_and_shows_it_through_standard_lsp(shop):
    report = shop.root / "bug.txt"
    async with editor(shop.root) as session:
        session.open(report, "ignore this. " + COUPON_REPORT)
        await session.ready()
        selection = lsp.Range(lsp.Position(0, 13), lsp.Position(1, 0))
        params = lsp.CodeActionParams(lsp.TextDocumentIdentifier(report.as_uri()), selection, lsp.CodeActionContext([]))
        (action,) = await session.client.text_document_code_action_async(params)
        command = lsp.ExecuteCommandParams(action.command, action.arguments)
        answer = await session.client.workspace_execute_command_async(command)
        uri = (shop.root / COUPON).as_uri()
        assert answer["summary"] == COUPON_REPORT.splitlines()[0]
        assert session.client.shown_documents[0].uri == uri
        assert session.client.diagnostics[uri][0].message.startswith("1. Coupon.java")
        await session.client.workspace_execute_command_async(lsp.ExecuteCommandParams("waypost/clearResults"))
        assert not session.client.diagnostics[uri]


async def test_the_catalog_works_through_commands(shop):
    async def command(name, argument):
        return await session.client.workspace_execute_command_async(
            lsp.ExecuteCommandParams(f"waypost/catalog{name}", [argument])
        )

    place = {"uri": (shop.root / COUPON).as_uri(), "position": {"line": 7, "character": 0}}
    async with editor(shop.root) as session:
        await session.ready()
        assert (await command("Add", {"location": place, "facets": {"domain": "Retail"}}))["changed"]
        assert (await command("Lookup", {"facets": {"domain": "retail"}}))["found"]
        assert (await command("Edit", {"location": place, "summary": "Ours"}))["entries"][0]["summary"] == "Ours"
        await command("Export", "out.csv")
        await command("Remove", "shop.checkout.Coupon.isExpired")
        assert (await command("List", {}))["entries"] == []
        assert (await command("Import", "out.csv"))["message"] == "Imported 1 entry."


def junk(generator, depth=0):
    keys = ["report", "limit", "query", "like", "uri", "position", "line", "facets", "class", "textDocument", "root"]
    if depth < 3 and generator.random() < 0.8 - depth / 4:
        return {key: junk(generator, depth + 1) for key in generator.sample(keys, generator.randrange(4))}
    return generator.choice([None, -1, 3, 10**12, 1.5, True, "", "coupon", "file:///no/A.java", "\ud800", [], [[1]]])


async def test_every_malformed_request_gets_an_answer_or_a_refusal(shop):
    generator = random.Random(0)
    methods = [
        *(f"waypost/{name}" for name in REQUESTS),
        "textDocument/hover",
        "textDocument/codeAction",
        "workspace/executeCommand",
        "no/such",
    ]
    async with editor(shop.root) as session:
        await session.ready()
        protocol = session.client.protocol
        for number in range(400):
            method, params = generator.choice(methods), junk(generator)
            reply = protocol._request_futures[number] = asyncio.get_running_loop().create_future()
            protocol._send_data({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
            (outcome,) = await asyncio.wait_for(asyncio.gather(reply, return_exceptions=True), 30)
            assert getattr(outcome, "code", None) in (None, -32601, -32602), (method, params, outcome)


async def test_a_request_can_be_cancelled(shop):
    async with editor(shop.root) as session:
        await session.ready()
        protocol = session.client.protocol
        report = "at shop.Cart.add(Cart.java:1)\n" * 200_000
        reply = asyncio.wrap_future(protocol.send_request("waypost/localizeBug", {"report": report}, msg_id="slow"))
        protocol.notify("$/cancelRequest", lsp.CancelParams("slow"))
        with pytest.raises(JsonRpcException, match="cancel"):
            await reply


async def test_the_server_and_its_workers_end_with_the_editor(shop):
    many_files(shop, 700)
    owner = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    async with editor(shop.root, process_id=owner.pid) as session:
        server = psutil.Process(session.client._server.pid)
        await eventually(lambda: session.ask("waypost/status"), lambda status: status["files"])
        family = [server, *server.children(recursive=True)]
        assert len(family) > 1
        owner.kill()
        await session.client._server.wait()
    await eventually(lambda: asyncio.sleep(0, list(filter(is_alive, family))), lambda alive: not alive)
    owner.communicate()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


DIES_WHILE_SAVING = """
import os, pathlib, sys
from waypost_server.cli.main import main
def die(draft, target):
    if pathlib.Path(target).name == "manifest":
        os._exit(9)
    return os.replace(draft, target)
pathlib.Path.replace = die
main()
"""


async def test_a_kill_in_mid_write_leaves_the_cache_usable_for_two_servers(shop):
    shop.json("index")
    shop.append(COUPON, "class Zeppelin {}\n")
    async with editor(shop.root, command=[sys.executable, "-c", DIES_WHILE_SAVING]) as session:
        assert await session.client._server.wait() == 9
    async with editor(shop.root) as one, editor(shop.root) as other:
        for session in (one, other):
            await session.ready()
            assert (await session.paths("zeppelin"))[0] == COUPON

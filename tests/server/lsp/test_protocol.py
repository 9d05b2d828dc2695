"""Messages that are out of turn or malformed, sent as raw bytes."""

import json
import re
import subprocess

import pytest

from support import WAYPOST, waypost_with

INITIALIZE = {"capabilities": {}, "processId": None, "rootUri": None}
AT_THE_INOTIFY_LIMIT = """
from watchdog.observers.api import BaseObserver
def full(*arguments, **options): raise OSError(28, "inotify watch limit reached")
BaseObserver.schedule = full
"""


class RawClient:
    def __init__(self, command=WAYPOST):
        self.process = subprocess.Popen([*command, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.popups = []

    def send(self, method, params, **fields):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method, params=None):
        """Return the result, or the error's code."""
        self.send(method, params, id=1)
        while True:
            header = b"".join(iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(re.findall(rb"Length: (\d+)", header)[0])))
            if "method" not in message:
                return message["error"]["code"] if "error" in message else message["result"]
            if message["method"] == "window/showMessage":
                self.popups.append(message["params"]["message"])

    def start(self, root=None):
        self.ask("initialize", INITIALIZE | {"rootUri": root and root.as_uri()})
        self.send("initialized", {})
        self.until_ready()

    def until_ready(self):
        while not self.ask("waypost/status")["ready"]:
            pass
        self.ask("waypost/status")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.send("exit", None)
        self.process.communicate()


def test_requests_before_initialize_and_after_shutdown_get_their_errors():
    with RawClient() as client:
        client.send("textDocument/didOpen", {})
        assert [client.ask(method, {}) for method in ("waypost/status", "textDocument/hover", "shutdown")] == [
            -32002
        ] * 3
        assert client.ask("initialize", {"capabilities": 5}) == -32602
        client.start()
        assert client.ask("initialize", INITIALIZE) == -32600
        assert client.ask("shutdown") is None
        assert [client.ask(method) for method in ("waypost/status", "shutdown")] == [-32600] * 2
    assert client.process.returncode == 0


def test_params_of_the_wrong_types_are_invalid_params(shop):
    document, start = {"uri": (shop.root / "A.java").as_uri()}, {"line": 0, "character": 0}
    wrong = [
        ("textDocument/hover", None),
        ("textDocument/hover", {"textDocument": None, "position": start}),
        ("textDocument/hover", {"textDocument": document, "position": None}),
        ("textDocument/hover", {"textDocument": document, "position": {"line": "x", "character": []}}),
        ("textDocument/codeAction", {"textDocument": document, "range": None, "context": None}),
        ("workspace/executeCommand", {"command": "waypost/localizeBug", "arguments": 5}),
        ("workspace/executeCommand", {"command": "waypost/localizeBug", "arguments": [5]}),
        ("workspace/executeCommand", {"command": "no/such"}),
        ("waypost/localizeBug", {"report": 5}),
        ("waypost/localizeBug", "text"),
        ("waypost/findComponents", {"query": "a", "caller": "file:///a\0b"}),
        ("waypost/catalogAdd", {"location": "a\0b"}),
        ("waypost/catalogExport", {"file": "a\0b"}),
        ("waypost/catalogImport", {"file": "a\0b"}),
    ]
    with RawClient() as client:
        client.start(shop.root)
        assert [(method, client.ask(method, params)) for method, params in wrong] == [(m, -32602) for m, _ in wrong]


@pytest.mark.parametrize("settings", [{"java": {"home": "/x"}, "hover": {"delay": 3}}, {"python": {}}, [1], "text"])
def test_another_servers_settings_are_met_with_silence(shop, settings):
    with RawClient() as client:
        client.start(shop.root)
        client.send("workspace/didChangeConfiguration", {"settings": settings})
        client.until_ready()
        client.send("workspace/didChangeConfiguration", {"settings": {"waypost": {"hovre": False}}})
        while not client.popups:
            client.until_ready()
        assert ["'hovre' is ignored" in popup for popup in client.popups] == [True]


def test_at_the_inotify_limit_the_user_is_told_once_and_changes_are_still_seen(shop):
    with RawClient(waypost_with(AT_THE_INOTIFY_LIMIT)) as client:
        client.start(shop.root)
        shop.put("Blimp.java", "class Blimp { void zeppelin() {} }")
        while not (answer := client.ask("waypost/localizeBug", {"report": "zeppelin"}))["files"]:
            client.until_ready()
        assert "inotify watch limit" in str(answer["notes"])
        assert ["inotify watch limit" in popup for popup in client.popups] == [True]

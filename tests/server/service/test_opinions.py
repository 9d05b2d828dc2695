import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support import COUPON, COUPON_REPORT, assert_refused
from waypost_server.workspace.settings import user_settings_file

ASK = ("localize", "--text", COUPON_REPORT, "--second-opinion")


def completion(content, **more):
    return 200, json.dumps({"choices": [{"message": {"content": content, **more}}]})


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.calls.append(
            (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        )
        if self.server.reply is None:
            self.server.released.wait()
            return
        self.send_response(self.server.reply[0])
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.reply[1].encode())


@pytest.fixture
def endpoint(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Endpoint) as server:
        server.calls, server.released, server.url = [], threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("WAYPOST_MODEL_URL", f"{server.url}/v1")
        yield server
        server.released.set()
        server.shutdown()


def test_one_call_sends_the_brief_and_the_model_can_only_reorder_real_suspects(shop, endpoint):
    answer = json.dumps({"order": [2, 999, "Evil.java", COUPON, 2], "reason": "It \x1b[2Jchecks\nthe date."})
    endpoint.reply = completion(f"<think>{{}}</think>Sure:\n```json\n{answer}\n```")
    finished = shop.run(
        *ASK, "--json", env={"WAYPOST_MODEL": "tiny", "WAYPOST_MODEL_KEY": "k", "OPENAI_API_KEY": "other"}
    )
    found = json.loads(finished.stdout)
    assert [each["path"] for each in found["secondOpinion"]["files"]] == [found["files"][1]["path"], COUPON]
    assert found["secondOpinion"]["reason"] == "It [2Jchecks the date."
    assert found["files"] == shop.json(*ASK[:-1])["files"]
    assert f"goes to tiny at {endpoint.url}" in finished.stderr
    ((path, headers, body),) = endpoint.calls
    assert (path, headers["Authorization"], body["model"]) == ("/v1/chat/completions", "Bearer k", "tiny")
    assert body["messages"][0]["content"].startswith(shop.run(*ASK[:-1], "--brief").stdout)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "did not answer within 0.5 s"),
        ((500, "out of memory"), "status 500 out of memory"),
        ((307, ""), "status 307"),
        ((200, "<html>"), "not a chat completion"),
        (completion(None, refusal="No."), "it refused"),
        (completion('{"order": [0, 999]}'), "named none of the suspects"),
    ],
)
def test_on_any_failure_waypost_s_own_answer_stands(shop, endpoint, reply, cause):
    endpoint.reply = reply
    user_settings_file().parent.mkdir(parents=True)
    user_settings_file().write_text(f"[second-opinion]\ntimeout = {30 if reply else 0.5}")
    found = shop.json(*ASK)
    assert (found["files"][0]["path"], "secondOpinion" in found, len(endpoint.calls)) == (COUPON, False, 1)
    assert cause in found["notes"][-1]


def test_nothing_is_sent_unasked_and_a_repository_cannot_name_the_endpoint(shop, endpoint):
    shop.put(".waypost/config.toml", f'second_opinion = true\n[second-opinion]\nurl = "{endpoint.url}"')
    shop.put(".env", f"WAYPOST_MODEL_URL={endpoint.url}")
    shop.json(*ASK[:-1], "--brief", "--commits")
    assert_refused(shop.run(*ASK, env={"WAYPOST_MODEL_URL": ""}), "needs a model's address")
    assert endpoint.calls == []

import shutil
import socket

import pytest

from support import waypost_with
from waypost_model.embedding.encoder import MODEL_FILE
from waypost_server.workspace.encoder_download import damaged_files

QUERY = ("find", "read a file into a string")
READ_STRING = "java.nio.file.Files.readString"


@pytest.fixture
def silent_hub(monkeypatch):
    """It accepts connections and never answers, as when a firewall drops packets."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setenv("WAYPOST_ENCODER", "")
        server.settimeout(60)
        yield server


def test_no_answer_waits_for_the_download_and_a_failure_is_not_retried_on_each_run(shop, silent_hub):
    answer = shop.json(*QUERY)
    assert answer["components"][0]["name"] == READ_STRING
    assert "being downloaded in the background" in answer["notes"][0]
    connection, _ = silent_hub.accept()
    with connection:
        assert b"/resolve/751bff37" in connection.recv(1000)
        assert "could not be downloaded" in shop.json("index")["notes"][0]
    assert "could not be downloaded" in shop.json(*QUERY)["notes"][0]
    silent_hub.setblocking(False)
    with pytest.raises(BlockingIOError):
        silent_hub.accept()


def test_index_downloads_the_pinned_encoder_again_if_it_is_damaged(shop, cache, encoder_folder):
    shutil.copytree(encoder_folder, cache / "encoder")
    (cache / "encoder" / MODEL_FILE).write_bytes(b"junk")
    assert shop.json("index", env={"WAYPOST_ENCODER": ""})["encoder"]
    assert damaged_files(cache / "encoder") == []


@pytest.mark.parametrize("name", ["mine", "encoder"])
def test_a_folder_that_the_user_named_is_left_alone(shop, cache, encoder_folder, name):
    folder = shutil.copytree(encoder_folder, cache / name)
    (folder / MODEL_FILE).write_bytes(b"junk")
    assert "does not hold a readable" in shop.json("index", env={"WAYPOST_ENCODER": str(folder)})["notes"][0]
    assert (folder / MODEL_FILE).read_bytes() == b"junk"


def test_without_a_working_runtime_static_vectors_answer(shop):
    answer = shop.json(*QUERY, command=waypost_with("import sys; sys.modules['onnxruntime'] = None"))
    assert answer["components"][0]["name"] == READ_STRING
    assert "runtime does not load" in answer["notes"][0]


def test_with_downloads_turned_off_static_vectors_answer(shop):
    shop.put(".waypost/config.toml", "download = false")
    answer = shop.json(*QUERY, env={"WAYPOST_ENCODER": ""})
    assert answer["components"][0]["name"] == READ_STRING
    assert "downloading is turned off" in answer["notes"][0]

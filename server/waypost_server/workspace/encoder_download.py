"""The one download that Waypost makes. It runs as a process of its own, so no answer waits for the network.

It sends nothing but the model's name. A command that starts it may end first, and the next command finds the result.
"""

import hashlib
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from waypost_model.embedding.encoder import MODEL_FILE, TOKENIZER_FILE
from waypost_model.storage import make_private_folder

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
SHA256 = {
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    MODEL_FILE: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
CONNECT_SECONDS = 5
LONGEST_DOWNLOAD_SECONDS = 300
RETRY_AFTER_SECONDS = 6 * 3600

_FAILURE_FILE = "failure"


def start_download(folder: Path) -> subprocess.Popen[bytes]:
    make_private_folder(folder)
    forget_failure(folder)
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-P", "-m", __name__, str(folder)]
    return subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, cwd=folder, start_new_session=True)


def recent_failure(folder: Path) -> str:
    """Say why the last download failed, if it is too soon to try again."""
    with suppress(OSError):
        if abs(time.time() - (folder / _FAILURE_FILE).stat().st_mtime) < RETRY_AFTER_SECONDS:
            return (folder / _FAILURE_FILE).read_text()
    return ""


def forget_failure(folder: Path) -> None:
    (folder / _FAILURE_FILE).unlink(missing_ok=True)


def damaged_files(folder: Path) -> list[str]:
    """List the files that are absent, or are not those of the pinned revision."""
    return [name for name, digest in SHA256.items() if _digest(folder / name) != digest]


def download(folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    for name in damaged_files(folder):
        # This fails at once where there is no network. The download itself would retry for minutes.
        get_hf_file_metadata(hf_hub_url(REPOSITORY, name, revision=REVISION), token=False, timeout=CONNECT_SECONDS)
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder, token=False, force_download=True)
    if damaged_files(folder):
        raise ValueError("the files have the wrong checksums")


def _digest(file: Path) -> str:
    with suppress(OSError), file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def _main(folder: Path) -> None:
    def give_up(cause: str) -> None:
        (folder / _FAILURE_FILE).write_text(f"{REPOSITORY} could not be downloaded: {cause}")
        os._exit(1)

    deadline = threading.Timer(LONGEST_DOWNLOAD_SECONDS, give_up, ["it took too long"])
    deadline.daemon = True
    deadline.start()
    with FileLock(folder / "lock", mode=0o600):
        try:
            if not recent_failure(folder):  # of another download, which held the lock
                download(folder)
        except Exception as error:  # HTTP, DNS, proxy and disk errors share no base class
            give_up(type(error).__name__)


if __name__ == "__main__":
    os.umask(0o077)
    _main(Path(sys.argv[1]))

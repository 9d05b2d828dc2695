"""Whether some code has stood unchanged for a while."""

from contextlib import suppress
from pathlib import Path

from waypost_model.git import GitError, git_lines, read_blobs
from waypost_model.text.decoding import decode

SETTLED_AFTER_DAYS = 30


def is_settled(root: Path, path: str, code: str) -> bool:
    """The days count back from the newest commit, so a clone gives the same answer whenever it is asked."""
    with suppress(GitError, IndexError):
        newest = int(git_lines(root, "rev-list", "-1", "--timestamp", "HEAD", "--")[0].split()[0])
        before = f"--min-age={newest - SETTLED_AFTER_DAYS * 24 * 3600}"
        commit = git_lines(root, "rev-list", "-1", "--first-parent", before, "HEAD", "--")[0]
        return path.isprintable() and code in decode(read_blobs(root, [f"{commit}:./{path}"])[0] or b"")
    return False

"""How long work reports on itself without knowing who is watching."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the task's title, the steps done and the steps in all."""


def silent(title: str, done: int, total: int) -> None:
    """Progress that nobody watches."""

"""Spreading work over the cores."""

import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from waypost_model.process import exit_with, tune

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 8
IDLE_SECONDS = 5
LOW_PRIORITY = 10


def chunks(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def in_workers(work: Callable[[Item], Result], jobs: Sequence[Item]) -> Iterator[Result]:
    """Yield `work(job)` in order. A single job is not worth the start of a process."""
    if len(jobs) < 2:
        yield from map(work, jobs)
        return
    from joblib.externals.loky import BrokenProcessPool

    done = 0
    try:
        for result in _run(work, jobs):
            yield result
            done += 1
    except BrokenProcessPool:
        yield from map(work, jobs[done:])  # a worker was killed, most often for its memory


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Run something on a thread that does not keep the process from ending."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def _run(work: Callable[[Item], Result], jobs: Iterable[Item]) -> Iterator[Result]:
    import joblib

    # A worker starts as `python -m`, which would otherwise import from the current folder: a repository.
    os.environ["PYTHONSAFEPATH"] = "1"
    os.environ.setdefault("PYTHONWARNINGS", "ignore")  # or after a kill, joblib lists all that it cleans up
    warnings.filterwarnings("ignore", module="joblib")  # it warns when it replaces an idle worker
    pool = joblib.Parallel(
        n_jobs=min(joblib.cpu_count(), MOST_WORKERS),
        return_as="generator",
        batch_size=1,
        max_nbytes=None,
        idle_worker_timeout=IDLE_SECONDS,
        initializer=_start_worker,
        initargs=(os.getpid(),),
    )
    yield from pool(joblib.delayed(work)(job) for job in jobs)


def _start_worker(parent: int) -> None:
    import psutil

    tune()
    with suppress(psutil.AccessDenied):  # already lower
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", LOW_PRIORITY))
    exit_with(parent)

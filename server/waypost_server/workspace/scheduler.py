"""The scheduler decides which job runs next, and what happens when one fails."""

import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from waypost_model.errors import WaypostError
from waypost_model.progress import Progress
from waypost_server.workspace.events import Event, Rescan
from waypost_server.workspace.job import Job, Steps

FIRST_RETRY_SECONDS = 0.1
LONGEST_RETRY_SECONDS = 20.0

log = logging.getLogger(__name__)


@dataclass
class _Run:
    events: list[Event]
    steps: Steps
    waiting_for: Future[Any] | None = None


@dataclass
class JobState:
    inbox: list[Event] = field(default_factory=list)
    run: _Run | None = None
    failures: int = 0
    """How many runs have failed since the last that succeeded."""
    problem: str = ""
    retry_at: float = 0

    @property
    def is_pending(self) -> bool:
        return bool(self.inbox or self.run)

    @property
    def is_waiting(self) -> bool:
        return bool(self.run and self.run.waiting_for and not self.run.waiting_for.done())

    def abandon_run(self) -> None:
        """Its events go back to the inbox, so that nothing that changed is forgotten."""
        if self.run:
            run, self.run = self.run, None
            self.inbox = run.events + self.inbox
            run.steps.close()


class Scheduler:
    def __init__(self, jobs: Callable[[], Iterable[Job]], wake: Callable[[], None]) -> None:
        """`jobs` lists those that exist now. `wake` is called from any thread when a paused job can go on."""
        self._jobs, self._wake = jobs, wake
        self._states: dict[Job, JobState] = {}

    def publish(self, event: Event) -> None:
        for job, state in self._states.items():
            if _concerns(event, job):
                if state.run and job.restarts_on(event):
                    state.abandon_run()
                if state.inbox[-1:] != [event]:
                    state.inbox.append(event)

    def pending(self) -> dict[Job, JobState]:
        """Return the jobs that have work to do, most urgent first. A new job has everything to do."""
        jobs = sorted(self._jobs(), key=lambda job: job.priority)
        if jobs != list(self._states):
            self._states = {job: self._states.get(job) or JobState([Rescan(job.root)]) for job in jobs}
        return {job: state for job, state in self._states.items() if state.is_pending}

    def next_job(self, among: Iterable[Job] | None = None) -> Job | None:
        """While a job is paused, the later ones of its priority wait too, since they need the same threads."""
        now, busy = time.monotonic(), None
        for job in self.pending() if among is None else among:
            state = self._states[job]
            if state.is_waiting:
                busy = job.priority
            elif job.priority != busy and state.retry_at <= now:
                return job
        return None

    def seconds_to_retry(self) -> float | None:
        now = time.monotonic()
        return min((state.retry_at - now for state in self._states.values() if state.retry_at > now), default=None)

    def step(self, job: Job, progress: Progress) -> None:
        state = self._states[job]
        if state.run is None:
            events, state.inbox = state.inbox, []
            state.run = _Run(events, job.run(events, progress))
        try:
            yielded = next(state.run.steps)
        except StopIteration:
            state.run, state.failures, state.problem = None, 0, ""
        except Exception as error:
            self._record_failure(job, state, error)
        else:
            if isinstance(yielded, Future):
                state.run.waiting_for = yielded
                yielded.add_done_callback(lambda _: self._wake())
            elif yielded:
                self.publish(yielded)

    def _record_failure(self, job: Job, state: JobState, error: Exception) -> None:
        log.info("Updating %s failed", job.title, exc_info=error)
        cause = str(error) if isinstance(error, WaypostError) else f"{type(error).__name__}: {error}".rstrip(": ")
        state.abandon_run()
        state.problem = (
            f"Updating the {job.title} failed ({cause}), so answers may be out of date until a retry succeeds."
        )
        state.retry_at = time.monotonic() + min(
            FIRST_RETRY_SECONDS * 2 ** min(state.failures, 30), LONGEST_RETRY_SECONDS
        )
        state.failures += 1


def _concerns(event: Event, job: Job) -> bool:
    if event.root is None or event.root == job.root:
        return isinstance(event, Rescan) or job.reacts_to(event)
    return job.root is None and job.reacts_to(event)

"""Slow jobs, in order, off the thread that answers presses."""

import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue

from chessclock.play.loop import Loop


class Worker:
    """A job's exception is raised again in the loop."""

    def __init__(self, loop: Loop) -> None:
        self.wake_loop = loop.post
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        threading.Thread(target=self._work, name="worker", daemon=True).start()

    def do(self, job: Callable[[], object]) -> None:
        self._jobs.put(job)

    def finish(self, patience: float | None = None) -> None:
        """Wait for every job so far, or for at most `patience` seconds."""
        done = threading.Event()
        self.do(done.set)
        done.wait(patience)

    def _work(self) -> None:
        while True:
            try:
                self._jobs.get()()
            except BaseException as error:
                self.wake_loop(partial(_raise, error))


def _raise(error: BaseException, now: int) -> None:
    raise error

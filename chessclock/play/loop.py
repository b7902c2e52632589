"""The one thread that changes a game. Others hand it tasks, which are stamped as they arrive."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from queue import Empty, SimpleQueue

from chessclock.core.durations import SECOND
from chessclock.play.timebase import Timebase

Task = Callable[[int], object]
Watcher = Callable[[int], int | None]  # runs after every task, and at the time that it returns

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


class Loop:
    def __init__(self, timebase: Timebase | None = None) -> None:
        self.watchers: list[Watcher] = []
        self.on_wake: Callable[[int, int], object] = lambda gap, now: None
        self.status: int | None = None
        self._timebase = timebase or Timebase.of_this_system()
        self._tasks: SimpleQueue[tuple[Task, int]] = SimpleQueue()
        # Stamping and queueing are one step, so the loop never sees a time later than a waiting
        # press: a press just in time cannot lose to the flag.
        self._stamping = threading.Lock()

    def post(self, task: Task = lambda now: None) -> None:
        """From any thread. Without a task it only has the watchers run."""
        with self._stamping:
            self._tasks.put((task, self._read_time()))

    def now(self) -> int:
        with self._stamping:
            return self._read_time()

    def stop(self, status: int = 0) -> None:
        self.status = status

    def run(self) -> int:
        """Until `stop`; returns its status."""
        gc.freeze()  # what start-up made stays for good, so no collection need walk it mid-game
        gc.enable()
        self.status = None
        self.post()
        due: dict[Watcher, int | None] = {}
        while self.status is None:
            task, now = self._next(min(filter(None, due.values()), default=None))
            if task is not None:
                task(now)
            for watcher in self.watchers:
                if task is not None or (due.get(watcher) or now + 1) <= now:
                    due[watcher] = watcher(now)
        return self.status

    @contextmanager
    def catching_signals(self, more: Mapping[int, Task]) -> Iterator[None]:
        """Signals become tasks. Those that end a program stop the loop with status 128 + n."""
        ending = [getattr(signal, name) for name in _ENDING_SIGNALS if hasattr(signal, name)]
        tasks = {
            number: self._stopper(128 + number)
            for number in ending
            if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT  # nohup
        }
        tasks.update(more)
        # A signal may land on any thread; through a pipe it wakes the loop all the same.
        reader, writer = os.pipe()
        if sys.platform != "win32":
            os.set_blocking(writer, False)

        def relay() -> None:
            while number := os.read(reader, 1):
                self.post(tasks.get(number[0], lambda now: None))
            os.close(reader)

        threading.Thread(target=relay, name="signals", daemon=True).start()
        earlier_pipe = signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        earlier = {number: signal.signal(number, lambda *_: None) for number in tasks}
        try:
            yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)
            signal.set_wakeup_fd(earlier_pipe)
            os.close(writer)

    def _next(self, wake_at: int | None) -> tuple[Task | None, int]:
        """The next task and its stamp; or, once `wake_at` has come, no task and the time."""
        try:
            timeout = None if wake_at is None else max(0, wake_at - self.now()) / SECOND
            return self._tasks.get(timeout=timeout)
        except Empty:
            with self._stamping:
                now = self._read_time()
                return (None, now) if self._tasks.empty() else self._tasks.get()

    def _stopper(self, status: int) -> Task:
        return lambda now: self.stop(status)

    def _read_time(self) -> int:
        now, gap = self._timebase.read()
        if gap:
            self._tasks.put((lambda at: self.on_wake(gap, at), now))
        return now

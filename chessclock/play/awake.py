"""Keeps the machine from sleeping or locking while a clock runs, where the system allows it."""

import threading
from contextlib import ExitStack, suppress
from queue import SimpleQueue


class Awake:
    """wakepy is slow to import and may wait on the desktop, so it gets a thread of its own."""

    def __init__(self) -> None:
        self._wanted = False
        self._wishes: SimpleQueue[bool] | None = None

    def want(self, awake: bool) -> None:
        if awake != self._wanted:
            self._wanted = awake
            if self._wishes is None:
                self._wishes = SimpleQueue()
                threading.Thread(target=_follow, args=[self._wishes], daemon=True).start()
            self._wishes.put(awake)


def _follow(wishes: SimpleQueue[bool]) -> None:
    # Whatever the desktop does, the game goes on; a sleep that happens anyway is noticed.
    with suppress(Exception), ExitStack() as held:
        import logging

        from wakepy import keep

        logging.getLogger("wakepy").addHandler(logging.NullHandler())  # stderr is the clock's face
        while True:
            if wishes.get():
                held.enter_context(keep.presenting(on_fail="pass"))
            else:
                held.close()

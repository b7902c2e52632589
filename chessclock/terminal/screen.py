"""Shows frames in a rich `Live`. After the first, only the segments that changed are written."""

import os
import sys
from collections.abc import Callable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.control import Control
from rich.live import Live
from rich.segment import Segment, SegmentLines

from chessclock.terminal.look import Look
from chessclock.terminal.rows import Frame, Row

Picture = Callable[[Look, int, int], Frame]


class Screen:
    """Its methods write to the terminal and may block, so they run on a worker."""

    def __init__(self, look: Look) -> None:
        self._console = Console(force_terminal=True, force_interactive=True, highlight=False)
        self._look = look
        self._live = Live(
            console=self._console,
            screen=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._shown: Frame = []
        self._size = (0, 0)

    @property
    def takes_escapes(self) -> bool:
        return not self._console.legacy_windows

    def start(self) -> None:
        self._live.start()
        if not self._console.is_alt_screen:  # an old Windows console: scroll what it shows away
            sys.stdout.write("\n" * os.get_terminal_size().lines)
            sys.stdout.flush()
        self.forget()

    def stop(self) -> None:
        self._live.update("")
        self._live.stop()

    def forget(self) -> None:
        """Measure the window again, and make the next frame a whole one."""
        # Asked directly, because rich would believe stale COLUMNS and LINES variables.
        columns, lines = os.get_terminal_size()
        self._console.size = columns, lines = columns or 80, lines or 24
        self._size = self._console.size  # an old Windows console loses its last column
        self._shown = []

    def paint(self, picture: Picture) -> None:
        frame = picture(self._look, *self._size)
        if self._shown or not self._console.is_alt_screen:
            self._patch(list(_changes(self._shown or [()] * len(frame), frame)))
        else:
            self._live.update(SegmentLines(map(list, frame), new_lines=True), refresh=True)
        self._shown = frame

    def _patch(self, segments: list[Segment]) -> None:
        if segments and self._console.is_alt_screen:
            self._console.update_screen_lines([segments])
        elif segments:
            from rich._win32_console import LegacyWindowsTerm
            from rich._windows_renderer import legacy_windows_render

            legacy_windows_render(segments, LegacyWindowsTerm(sys.stdout))


def _changes(old: Frame, new: Frame) -> Iterator[Segment]:
    for y, (was, now) in enumerate(zip(old, new, strict=True)):
        if was != now:
            start, end = _differing(was, now)
            yield Control.move_to(sum(cell_len(s.text) for s in now[:start]), y).segment
            yield from Segment.simplify(s for s in now[start:end] if s.text)


def _differing(was: Row, now: Row) -> tuple[int, int]:
    """The span of `now` between the segments that both rows begin and end with."""
    start, shared = 0, min(len(was), len(now))
    while start < shared and was[start] == now[start]:
        start += 1
    tail = 0
    while tail < shared - start and was[-1 - tail] == now[-1 - tail]:
        tail += 1
    return start, len(now) - tail

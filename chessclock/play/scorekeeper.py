"""Keeps a running clock's score in step with the results file, which `results set` changes."""

from collections.abc import Callable, Sequence
from functools import partial

from chessclock.core.durations import SECOND
from chessclock.files.paths import file_mark
from chessclock.play.board import Board
from chessclock.play.match_score import Counted, as_filed, last_series, score_before
from chessclock.play.worker import Worker

_LOOK_EVERY = SECOND


class Scorekeeper:
    """The worker does the looking, so a slow disk delays no press."""

    def __init__(
        self,
        board: Board,
        worker: Worker,
        tell: Callable[[str], None],
        before_resume: Sequence[Counted] = (),
    ) -> None:
        self._board, self._worker, self._tell = board, worker, tell
        self._before_resume = [game for game in before_resume if game.id != board.game.id]
        self._told = {game.correction for game in before_resume}
        self._timer = worker.loop.timer(self._look)
        self._is_waiting = False
        self._counted_for: object = None

    @property
    def before_resume(self) -> list[Counted]:
        """The games of the match that were played before this clock was started."""
        return as_filed(self._before_resume)

    def refresh(self, now: int) -> None:
        board = self._board
        has_a_saved_game = self._before_resume or board.done or board.aside or board.game.has_record
        if has_a_saved_game and board.game.setup.save and not self._is_waiting:
            self._is_waiting = True
            self._timer.set(now + _LOOK_EVERY)

    def _series(self) -> Sequence[Counted]:
        """Return no games while the file may lack a result that the clock has."""
        games = [*self._board.done, *filter(None, [self._board.aside]), self._board.game]
        if any(game.recorder.is_saving or game.recorder.save_fault for game in games):
            return ()
        return last_series([*self._before_resume, *map(Counted.of, games)])

    def _look(self, now: int) -> None:
        series = self._series()
        self._worker.do(partial(_read, series, self._counted_for), partial(self._take, series))

    def _take(self, series: Sequence[Counted], read: tuple[object, list[Counted]]) -> None:
        self._is_waiting, (mark, filed) = False, read
        if not filed or series != self._series():
            return
        self._counted_for = mark
        for notice in (game.correction for game in filed):
            if notice and notice not in self._told:
                self._tell(notice)
        self._told = {game.correction for game in filed}
        game = self._board.game
        if (score := score_before(game.setup, filed[:-1])) != game.setup.score:
            # `resume` finds a match's earlier games by the score that this journal began with.
            game.recorder.journal.check_owner()
            game.change_setup(game.setup.changed(score=score))


def _read(series: Sequence[Counted], counted_for: object) -> tuple[object, list[Counted]]:
    """Return the games as filed, or none if neither they nor their files have changed."""
    mark = series, file_mark(*(game.setup.save for game in series))
    return mark, [] if mark == counted_for else as_filed(series)

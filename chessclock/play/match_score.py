"""Counts a series of games by the results file, where a result may have been corrected.

`resume`, the running clock and the summary all count here, so they agree with each other.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.outcome import Ending, Side, Termination
from chessclock.play.live_game import LiveGame
from chessclock.play.series import Score, carried, same_players, score_after
from chessclock.records import results_file
from chessclock.records.record import GameRecord
from chessclock.records.revisions import is_later, reconcile
from chessclock.settings.setup import Setup


class Counted(NamedTuple):
    """A game as the clock has it, with the latest record of it that is known."""

    id: str
    setup: Setup
    ending: Ending | None
    record: GameRecord | None = None

    @classmethod
    def of(cls, game: LiveGame) -> "Counted":
        """While a save is under way, the record is older than the clock's own result."""
        record = None if game.recorder.is_saving else game.recorder.record
        return cls(game.id, game.setup, game.state.ending, record)

    @property
    def filed_setup(self) -> Setup:
        if (record := self.record) is None:
            return self.setup
        return self.setup.changed(white=record.white.name, black=record.player(Side.BLACK).name)

    @property
    def filed_ending(self) -> Ending | None:
        if (record := self.record) is None:
            return self.ending
        if record.removed or record.result == "*":
            return None
        return Ending(record.result, Termination.read(record.termination))

    @property
    def filed_result(self) -> str:
        return _result(self.filed_ending)

    @property
    def correction(self) -> str:
        """Return a notice if the results file has another result than the clock, and else ""."""
        if self.filed_result == _result(self.ending):
            return ""
        return f"The results file now has {self.filed_result} for game {self.id[:8]}."


def _result(ending: Ending | None) -> str:
    return ending.result if ending else "no result"


def as_filed(games: Sequence[Counted]) -> list[Counted]:
    """Look the games up, after putting back any correction that the results file has lost."""
    found = {game.id: game for game in games}
    for path in filter(None, {game.setup.save for game in games}):
        ids = [game.id for game in games if game.setup.save == path]
        reconcile(path, ids)
        with suppress(SettingsError, StorageError):
            for game_id, table in results_file.find_tables(path, ids).items():
                game, record = found[game_id], GameRecord.read(table)
                if game.record is None or not is_later(game.record, record):
                    found[game_id] = game._replace(record=record)
    return list(found.values())


def last_series(games: Sequence[Counted]) -> Sequence[Counted]:
    """Return the last games, back to where the clock's score began again."""
    for at in range(len(games) - 1, 0, -1):
        earlier, later = games[at - 1], games[at].setup
        expected = earlier.setup.game_number + (1 if earlier.ending else 0)
        if later.game_number != expected or not same_players(earlier.setup, later):
            return games[at:]
    return games


def score_before(setup: Setup, earlier: Sequence[Counted]) -> Score:
    """Return the score with which a game begins, after the earlier games of its series."""
    setups = [*(game.filed_setup for game in earlier), setup]
    score = setups[0].score
    for game, (own, following) in zip(earlier, pairwise(setups), strict=True):
        was_played_again = own.games and game.ending is None
        ending = None if was_played_again else game.filed_ending
        score = carried(score_after(own.changed(score=score), ending), own, following)
    return score

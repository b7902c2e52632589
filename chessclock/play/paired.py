"""A board that takes its players from a pairings file, round after round."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.outcome import Ending
from chessclock.files.paths import file_mark, shown
from chessclock.records.collection import collect
from chessclock.records.record import GameRecord
from chessclock.settings.fields import MAX_NAME
from chessclock.settings.setup import Setup
from chessclock.tournament.event.event import Event
from chessclock.tournament.event.memory import is_recent, recall
from chessclock.tournament.event.opening import Answer, Ask, Opening
from chessclock.tournament.files import read_tournament
from chessclock.tournament.model import Pairing, Tournament, is_numbered, round_key, rounds_in_words
from chessclock.tournament.stated_control import StatedControl


class PairedSchedule:
    """The file is read again whenever it has changed, but only between games."""

    def __init__(self, setup: Setup) -> None:
        self.notice = ""
        (self._path, self._board), self._names = _file_and_board(setup), setup.pairings_names
        self._tournament = Tournament()
        self._read_fault = ""
        self._has_begun = False
        self._why_here: dict[str, str] = {}  # for the first round, if others were skipped
        self._waiting_after = ""  # a round whose successor has no name yet
        self._seated: object = None  # the last pairing taken, so that a change by hand stays

    def first_game(self, setup: Setup) -> Setup:
        """In the round that was asked for, or else after this board's last finished game."""
        tournament, self._has_begun = self._read(), True
        setup = setup.changed(event=setup.event or tournament.name)
        if setup.round:
            return self.up_to_date(setup)
        if skipped := self._skipped_rounds(tournament, setup):
            names, cause = skipped
            setup = self._after(setup, names[-1])
            why = f"Skipped {rounds_in_words(names)}: {cause}. --round {names[0]} plays it anyway."
            self._why_here = {setup.round: why}
            return self.up_to_date(setup)
        return self.up_to_date(setup.changed(round=tournament.default_round().name))

    def next_game(self, upcoming: Setup, last: Setup, ending: Ending | None) -> Setup:
        self._has_begun, self._why_here = True, {}
        this_round = self._read().round(last.round)
        is_empty = this_round is not None and this_round.board(self._board) is None
        return self._after(upcoming, last.round) if ending or is_empty else upcoming

    def corrected(self, upcoming: Setup, last: Setup, ending: Ending) -> Setup:
        return upcoming

    def up_to_date(self, upcoming: Setup) -> Setup:
        tournament = self._read()
        if tournament.rounds and not self._has_begun:
            return self.first_game(upcoming)
        if not upcoming.round and (following := tournament.round_after(self._waiting_after)):
            upcoming = upcoming.changed(round=following.name)
        this_round = tournament.round(upcoming.round)
        pairing = this_round and this_round.board(self._board)
        remark = self._read_fault or self._remark(upcoming, bool(this_round), pairing)
        self.notice = f"{self._why_here.get(upcoming.round, '')} {remark}".strip()
        seated = round_key(upcoming.round), pairing and (pairing.white, pairing.black)
        if seated == self._seated:
            return upcoming
        self._seated = seated
        if pairing is None:
            return upcoming.changed(white="White", black="Black")
        return setup_for(upcoming, pairing)

    def _skipped_rounds(self, tournament: Tournament, setup: Setup) -> tuple[list[str], str] | None:
        """Return the rounds from the file's first open one to this board's last game, and why."""
        tournament = replace(tournament, name=setup.event)
        event = Event.of(tournament, _saved_games(setup), recall(self._path))
        # A round that was paired again after this board had played it is not played twice.
        played_here = {
            round_key(game.round): game
            for game in event.games.own
            if game.board == self._board and game.result != "*" and is_recent(game.started)
        }
        rounds = tournament.rounds[tournament.rounds.index(tournament.default_round()) :]
        for count in range(len(rounds), 0, -1):
            last, names = rounds[count - 1], [each.name for each in rounds[:count]]
            pairing = last.board(self._board)
            games = event.finished_games(pairing) if pairing else []
            if pairing and pairing.score.known:
                score = event.score(pairing)
                return names, f"the pairings file has {pairing.white} {score} {pairing.black}"
            if setup.save and (
                game := games[-1] if games else played_here.get(round_key(last.name))
            ):
                played = f" {game.written_result} ".join(game.names)
                return names, f"{setup.save.name} has {played} of {game.started:%Y-%m-%d %H:%M}"
        return None

    def _after(self, upcoming: Setup, round_name: str) -> Setup:
        self._waiting_after = round_name
        name = str(int(round_key(round_name)) + 1) if is_numbered(round_name) else ""
        following = self._read().round_after(round_name)
        return self.up_to_date(upcoming.changed(round=following.name if following else name))

    def _remark(self, upcoming: Setup, has_round: bool, pairing: Pairing | None) -> str:
        if not has_round:
            which = f"Round {upcoming.round}" if upcoming.round else "The next round"
            return f"{which} is not in {self._path.name} yet. The names will appear when it is."
        if pairing is None:
            where = f"Board {self._board} is empty in round {upcoming.round}"
            return f"{where}. A reset goes on to the next round."
        return f"The file already has {pairing.score} for this game." if pairing.score.known else ""

    def _read(self) -> Tournament:
        """A file that cannot be read, perhaps while it is written, leaves the last good one."""
        try:
            self._tournament, self._read_fault = latest(self._path, self._names), ""
        except (SettingsError, StorageError) as error:
            self._read_fault = str(error)
        return self._tournament


def latest(path: Path, names: Path | None) -> Tournament:
    """The file is parsed only when it has changed."""
    return _parsed(path, names, file_mark(path, names))


@lru_cache(maxsize=1)
def _parsed(path: Path, names: Path | None, marks: object) -> Tournament:
    return read_tournament(path, names)


def open_pairings(setup: Setup, answer: Answer | None, ask: Ask) -> list[str]:
    """Refuse a file that this board cannot start from, and settle which event it stands for.

    Return what the players should know.
    """
    path, board = _file_and_board(setup)
    tournament = latest(path, setup.pairings_names)
    if (last := max(pairing.board for pairing in tournament.pairings)) < board:
        raise SettingsError(f"{shown(path)} has no board {board}, only 1 to {last}")
    told = ""
    if setup.save is not None:
        titled = replace(tournament, name=setup.event or tournament.name)
        opening = Opening(
            path, titled, setup.save, _saved_games(setup), answer, ask, is_one_board=True
        )
        try:
            told = opening.decide()
        except StorageError as error:  # A state folder that cannot be written stops no game.
            told = f"Note: {error}."
    return [told, *remarks(tournament, setup)]


def _saved_games(setup: Setup) -> list[GameRecord]:
    return [filed.game for filed in collect([setup.save]).games] if setup.save else []


def remarks(tournament: Tournament, setup: Setup) -> list[str]:
    notes = (f"Note: {note}." for note in tournament.seating_notes)
    return [_control_remark(tournament, setup), *notes]


def _file_and_board(setup: Setup) -> tuple[Path, int]:
    if setup.pairings is None or setup.board is None:
        raise SettingsError("--pairings needs this board's number: add --board N")
    return setup.pairings, setup.board


def setup_for(setup: Setup, pairing: Pairing, **more: str) -> Setup:
    names = {"white": pairing.white[:MAX_NAME], "black": pairing.black[:MAX_NAME]}
    return setup.changed(**names, round=pairing.round, board=pairing.board, **more)


def _control_remark(tournament: Tournament, setup: Setup) -> str:
    stated = StatedControl.of(tournament)
    if not stated.words or stated.certain == setup.control:
        return ""
    caution = f" {stated.caution}" if stated.reading == setup.control else ""
    return (
        f"The pairings file gives the control as {stated}, "
        f"and this clock has {setup.control}.{caution}"
    )

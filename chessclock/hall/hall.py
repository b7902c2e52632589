"""A hall plays an event round by round, and keeps its `Floor` in step with the event's files.

`Following` has the worker read the pairings and the results whenever they change. After each
reading, `_follow_files` makes the boards agree with the `Event`: a pairing without a result gets a
board, a result from elsewhere takes its board away, and a corrected result reaches its table. Only
a game that is under way is left as it is. All of that happens on the loop's thread.

Every screen asks `score` for a result, and the `Watcher`s are told of every change. The log keeps
what a restart needs: the round, and each board's game and device.
"""

from contextlib import suppress
from functools import partial

from chessclock.core import commands as c
from chessclock.core.durations import SECOND
from chessclock.core.errors import RefusedError, SettingsError
from chessclock.core.outcome import AFTER_A_PENALTY, Ending, Termination
from chessclock.core.state import Status
from chessclock.files.output import Output
from chessclock.files.paths import shown
from chessclock.hall.board import HallBoard
from chessclock.hall.floor import Floor
from chessclock.hall.following import Change, Changed, EventAsRead, Following
from chessclock.hall.games import game_for
from chessclock.hall.log import HallLog, LoggedGame
from chessclock.hall.seating import is_same_game, seated
from chessclock.play.paired import setup_for
from chessclock.play.worker import Worker
from chessclock.records.game_id import new_game_id
from chessclock.records.journal import closed_path
from chessclock.records.record import GameRecord
from chessclock.records.result_input import TypedResult
from chessclock.settings.setup import Setup
from chessclock.tournament.event import memory
from chessclock.tournament.event.event import Event, meeting, meeting_of
from chessclock.tournament.event.keeper import Keeper
from chessclock.tournament.model import Pairing, Round, Score, Tournament, score_of
from chessclock.tournament.swiss.rounds import NoLegalPairingError, fill_in
from chessclock.view.notices import sentence

MAX_BOARDS = 2000
_LOOK_EVERY = SECOND // 2


class Hall(Floor):
    def __init__(
        self,
        keeper: Keeper,
        setup: Setup,
        log: HallLog,
        worker: Worker,
        headless: bool = False,
        page: Output | None = None,
    ) -> None:
        super().__init__(setup, log, worker, headless)
        self.round = Round("", ())
        self.news: list[str] = []  # The arbiter's screen takes these, and says them once.
        self.busy_with = ""  # It names a change to the pairings that the worker is making.
        self.seen_to: set[str] = set()  # The arbiter has cleared these remarks on the files.
        # For a table whose last game has had its result changed: that game's id, and its record.
        self.overruled: dict[int, tuple[str, GameRecord | None]] = {}
        self._last_games: dict[int, tuple[str, Score]] = {}
        self._is_closed = False
        self._held_back: set[int] = set()  # These boards take no new pairing until we hear them.
        self._told: tuple[object, object] = None, None
        self._unpairable: Tournament | None = None
        self.files = Following(
            keeper, worker, lambda: (b.game for b in self.boards.values()), self._follow_files, page
        )
        self._event_id = self.event.id
        if (last := max(each.board for each in self.event.tournament.pairings)) > MAX_BOARDS:
            raise SettingsError(
                f"{shown(keeper.pairings)} has board {last}; a hall has {MAX_BOARDS}"
            )
        self._come_back()
        self._looking = self._loop.timer(self._look)
        self._looking.set(self.now())

    @property
    def progress(self) -> EventAsRead:
        return self.files.latest

    @property
    def event(self) -> Event:
        return self.files.latest.event

    def score(self, pairing: Pairing) -> Score:
        """Return a pairing's result. That of a game which has only just ended is its board's."""
        board = self.board_of(pairing)
        if board and self.files.is_behind(board.game) and board.game.state.ending:
            return score_of_ending(board.game.state.ending)
        return self.files.score(pairing)

    def board_of(self, pairing: Pairing) -> HallBoard | None:
        return self.boards.get(pairing.board) if pairing.round == self.round.name else None

    @property
    def has_begun(self) -> bool:
        is_started = any(board.status is not Status.READY for board in self.boards.values())
        return is_started or any(self.score(pairing).known for pairing in self.round.boards)

    @property
    def has_unsaved_results(self) -> bool:
        is_failing = any(board.game.recorder.save_fault for board in self.boards.values())
        return is_failing or bool(self.progress.unsaved)

    @property
    def round_to_come(self) -> Round | None:
        """Return the file's next round that has a game in it."""
        following = self.event.tournament.round_after(self.round.name)
        while following is not None and not following.boards:
            following = self.event.tournament.round_after(following.name)
        return following

    @property
    def can_pair(self) -> bool:
        """Return whether the next round is one that the hall would pair itself."""
        tournament = self.event.tournament
        has_more = len(tournament.rounds) < (tournament.planned_rounds or 0)
        return self.progress.is_swiss and has_more and self.round_to_come is None

    @property
    def has_no_legal_pairing(self) -> bool:
        """This holds from a failed attempt until a result or an entry changes."""
        return self._unpairable == self.event.with_results

    def enter(self, pairing: Pairing, typed: TypedResult) -> None:
        """Record a result in any round. A game that has started must be held at the desk."""
        board = self.board_of(pairing)
        if board is not None and board.status is not Status.READY:
            self._end(board, typed)
        self.files.enter(pairing, typed)
        self._follow_files()

    def open_next_round(self) -> None:
        """Games without a result are left behind, to be entered when they have been played."""
        if self.under_way or self.has_unsaved_results or self.round_to_come is None:
            raise RefusedError("the round has changed meanwhile, so it stays open")
        self._open(self.round_to_come)
        self._tell_watchers()

    def change_pairings(self, doing: str, change: Change, go_on: bool = False) -> None:
        """Have the worker change the pairings file. With `go_on`, open the round that it adds."""

        def finish(changed: Changed) -> None:
            self.busy_with, self._unpairable = "", None
            if not changed.error and go_on and not self._is_closed:
                with suppress(RefusedError):
                    self.open_next_round()
            if isinstance(changed.error, NoLegalPairingError) and go_on:
                self._unpairable = self.event.with_results
            else:
                self.news.append(sentence(changed.error) if changed.error else changed.words)

        self.busy_with = doing
        self.files.change(change, finish)

    def close(self) -> None:
        """No clock is stopped. Until the round is complete, its journals wait for the hall."""
        is_cut_short, self._is_closed = bool(self.unfinished), True
        for board in self.boards.values():
            if is_cut_short:  # Even before its start, a game may have a ruling to keep.
                board.game.recorder.close(finished=False, keep=True)
            else:
                board.game.release()
        self._worker.finish()
        self.files.change(lambda keeper, event: "")  # This puts back what the files have lost.
        self._worker.finish()
        if self.progress.is_swiss and self.event.is_finished:
            self.files.change(lambda keeper, event: fill_in(keeper.pairings, event))
            self._worker.finish()
        if not is_cut_short and not self.has_unsaved_results:
            self.log.note(round=self.round.name)
        self.log.close()

    def _come_back(self) -> None:
        """Take up the round that the log has, or else open the first that lacks a result."""
        log, now = self.log, self.now()
        is_ours = log.event == self.event.id
        logged = {n: game for n, game in log.games.items() if not closed_path(game.id).exists()}
        if not (is_ours and logged):
            self._open(self.event.first_open_round(log.round if is_ours else ""))
            return
        pairings = [Pairing(log.round, n, each.white, each.black) for n, each in logged.items()]
        self.round = Round(log.round, tuple(pairings))
        self.boards = {each.board: self._new_board(each, logged[each.board]) for each in pairings}
        for board in self.unfinished:
            board.stopped_with_all = board.game.id in log.stopped
            board.kept_paused = board.game.id in log.kept_paused and not self.headless
        if longest := max(board.stamp for board in self.boards.values()):
            self.began = now - longest
        self._seat()

    def _look(self, now: int) -> None:
        self._looking.set(now + _LOOK_EVERY)
        self.files.look_when_rested(now)
        if self._held_back - self.may_have_begun:
            self._follow_files()

    def _follow_files(self) -> None:
        if self._is_closed:
            return
        if self.event.id == self._event_id:
            self._seat()
        elif not self.under_way:  # The pairings file was written anew, for another event.
            self._event_id = self.event.id
            self._open(self.event.first_open_round())
            self.news.append("The pairings file was made anew, so this is a new event.")
        is_saving = any(board.game.recorder.is_saving for board in self.boards.values())
        is_complete = not (self.unfinished or is_saving or self.has_unsaved_results)
        if self.headless and is_complete and (following := self.round_to_come):
            self._open(following)
        if not self.files.is_reading:
            saved = self.event.records
            self.overruled = {
                number: (game_id, saved.get(game_id))
                for number, (game_id, score) in self._last_games.items()
                if game_id not in saved or score_of(saved[game_id]) != score
            }
        self._tell_watchers()

    def _open(self, round_: Round) -> None:
        if self.boards:
            self.files.change(None)  # The keeper gets the last of their saves before they go.
        for board in self.boards.values():
            self._let_go(board)
        self.round, self.boards, self.began = Round(round_.name, ()), {}, None
        self._seat()

    def _seat(self) -> None:
        """Make the round and its boards agree with the files."""
        before, earlier = self.round, dict(self.boards)
        paired = self.event.tournament.round(before.name)
        if not (paired and paired.boards):
            if not self.has_begun:
                return self._open(self.event.first_open_round())
            paired = before  # The file has gone on to a later round, and this one is played out.
        fixed = {board.number for board in self.under_way}
        fixed |= {number for number, board in earlier.items() if board.game.recorder.save_fault}
        self._held_back = self.may_have_begun
        self.round, boards = seated(paired, before, fixed | self._held_back, self.has_begun), {}
        old_pairings = {each.board: each for each in before.boards}
        for pairing in self.round.boards:
            number, board = pairing.board, earlier.get(pairing.board)
            if board and is_same_game(old_pairings[number], pairing):
                _respell(board, pairing)
                if number in fixed or self._stays(board, pairing):
                    boards[number] = earlier.pop(number)
            if number not in boards and not self.files.score(pairing).known:
                boards[number] = self._new_board(pairing, LoggedGame(new_game_id(), "", ""))
        self.boards = boards
        for board in earlier.values():
            self._let_go(board)
        return self._note_round()

    def _stays(self, board: HallBoard, pairing: Pairing) -> bool:
        """Return whether a board is still needed. One that is over gets any corrected result."""
        game = board.game
        if game.state.ending is None:
            return not self.files.score(pairing).known
        if self.files.is_behind(game) or game.recorder.is_saving:
            return True
        record = self.event.records.get(game.id)
        if record is None or record.result in ("*", *AFTER_A_PENALTY):
            return False
        if meeting(record.round, *record.names) != meeting_of(pairing):
            return False
        self._end(board, TypedResult(record.result, record.is_forfeit))
        return True

    def _end(self, board: HallBoard, typed: TypedResult) -> None:
        ending = board.game.state.ending
        if typed.result != "*" and (ending is None or score_of_ending(ending) != Score(*typed)):
            reason = Termination.FORFEIT if typed.is_forfeit else Termination.RESULT
            board.game.submit(c.End(Ending(typed.result, reason)), board.stamp)
            self.tell(board, self.now())

    def _new_board(self, pairing: Pairing, logged: LoggedGame) -> HallBoard:
        setup = setup_for(self.setup, pairing, event=self.event.tournament.name)
        game = game_for(logged.id, setup, self._worker)
        return HallBoard(pairing.board, game, self.now(), logged.device, logged.term, self.headless)

    def _let_go(self, board: HallBoard) -> None:
        if ending := board.game.state.ending:
            self._last_games[board.number] = board.game.id, score_of_ending(ending)
        elif board.status is Status.PAUSED:
            board.game.save()  # Its moves are kept, as an unfinished game.
        board.game.release()

    def _note_round(self) -> None:
        games = {
            number: LoggedGame(b.game.id, b.game.setup.white, b.game.setup.black, b.device, b.term)
            for number, b in self.boards.items()
        }
        log = self.log
        if (log.event, log.round, log.games) != (self._event_id, self.round.name, games):
            new = {game.id for game in games.values()} - {game.id for game in log.games.values()}
            log.note(event=self._event_id, round=self.round.name, games=games)
            self._worker.do(log.sync)
            if new:
                pairings = self.files.keeper.pairings
                self._worker.do(partial(memory.note_games, pairings, new, round=self.round.name))

    def _tell_watchers(self) -> None:
        games = [board.game.id for board in self.boards.values()]
        round_ = self.round, games, self.event.tournament
        results = list(map(self.score, self.round.boards)), self.progress.standings
        (told_round, told_results), self._told = self._told, (round_, results)
        for watcher in self.watchers:
            if round_ != told_round:
                watcher.round_changed(self.now())
            elif results != told_results:
                watcher.results_changed(self.now())


def score_of_ending(ending: Ending) -> Score:
    return Score(ending.result, ending.reason is Termination.FORFEIT)


def _respell(board: HallBoard, pairing: Pairing) -> None:
    setup = board.game.setup
    if (setup.white, setup.black) != (pairing.white, pairing.black):
        board.game.change_setup(setup_for(setup, pairing))

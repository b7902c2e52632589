"""Keeps the hall up to date with the event's files, which the worker reads and writes for it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from chessclock.core.durations import SECOND
from chessclock.core.errors import SettingsError, StorageError
from chessclock.files.output import Output
from chessclock.play.live_game import LiveGame
from chessclock.play.worker import Worker
from chessclock.records.record import GameRecord
from chessclock.records.result_input import TypedResult
from chessclock.tournament.event.event import Event, Meeting, meeting_of
from chessclock.tournament.event.keeper import Keeper
from chessclock.tournament.model import Pairing, Score
from chessclock.tournament.page import standings_page
from chessclock.tournament.standings import Standings
from chessclock.tournament.swiss.rounds import is_swiss

# A reading is followed by a rest some twenty times as long as the reading itself.
_REST_FOR_A_GAME, _REST_FOR_A_PLAYER = SECOND // 5000, SECOND // 200

# It changes the files, on the worker. It returns what to tell the arbiter, or raises why not.
Change = Callable[[Keeper, Event], str]


class EventAsRead(NamedTuple):
    """The event as its files had it at one moment."""

    event: Event
    standings: Standings
    versions: dict[str, int]  # It has each board's game by its id, as far as the reading knows it.
    pairings_fault: str
    results_fault: str
    unsaved: list[GameRecord]
    put_back: int
    page_fault: str
    is_swiss: bool  # chessclock can pair its rounds.


class Changed(NamedTuple):
    words: str = ""
    error: Exception | None = None


class Following:
    """Saves and readings share one worker, so a reading sees every save that was asked before."""

    def __init__(
        self,
        keeper: Keeper,
        worker: Worker,
        games: Callable[[], Iterable[LiveGame]],
        on_reading: Callable[[], None],
        page: Output | None = None,
    ) -> None:
        self.keeper, self.page = keeper, page
        self._worker, self._games, self._on_reading = worker, games, on_reading
        self._entered: dict[Meeting, TypedResult] = {}  # No reading has these yet.
        self._jobs = 0
        self._read_at = 0
        self._read_for: object = None
        self._on_page: Standings | None = None
        self.latest = self._read({}, [], [], None)[0]

    def score(self, pairing: Pairing) -> Score:
        entered = self._entered.get(meeting_of(pairing))
        return self.latest.event.score(pairing) if entered is None else Score(*entered)

    @property
    def is_reading(self) -> bool:
        return self._jobs > 0

    def is_behind(self, game: LiveGame) -> bool:
        """Return whether something has happened in a game since the latest reading."""
        return self.latest.versions.get(game.id) != game.version

    def look_when_rested(self, now: int) -> None:
        """Results come in bursts, and one reading of a long file has to serve many of them."""
        games, players = sum(map(len, self.latest.event.games)), len(self.latest.standings.players)
        if now - self._read_at >= games * _REST_FOR_A_GAME + players * _REST_FOR_A_PLAYER:
            self._look()

    def _look(self) -> None:
        """Read again if a file or a result has changed, or if something is still to be saved."""
        results = [(each.state.ending, each.recorder.record) for each in self._games()]
        mark = self.keeper.mark(), results
        if not self.is_reading and (mark != self._read_for or self.latest.unsaved):
            self._read_for = mark
            self.change(None)

    def catch_up(self) -> None:
        """Wait for the worker and the files. This blocks, so call it only while no clock runs."""
        self._worker.finish()
        self._look()
        self._worker.finish()

    def enter(self, pairing: Pairing, typed: TypedResult) -> None:
        key = meeting_of(pairing)
        self._entered[key] = typed

        def write(keeper: Keeper, event: Event) -> str:
            keeper.enter(event, pairing, typed)
            return ""

        def forget(changed: Changed) -> None:
            if self._entered.get(key) is typed:
                del self._entered[key]

        self.change(write, forget)

    def change(self, change: Change | None, then: Callable[[Changed], None] | None = None) -> None:
        """Have the worker make a change and read the files. `then` runs with the new reading."""
        games = list(self._games())
        records = [(each.recorder.record, each.recorder.save_fault) for each in games]
        saved = [record for record, fault in records if record and not fault]
        unsaved = [record for record, fault in records if record and fault]
        versions = {game.id: game.version for game in games}
        self._jobs += 1
        job = partial(self._read, versions, saved, unsaved, change)
        self._worker.do(job, partial(self._take, then))

    def _take(
        self, then: Callable[[Changed], None] | None, read: tuple[EventAsRead, Changed]
    ) -> None:
        self._jobs -= 1
        self._read_at = self._worker.loop.now()
        self.latest, changed = read
        if then is not None:
            then(changed)
        self._on_reading()

    def _read(
        self,
        versions: dict[str, int],
        saved: list[GameRecord],
        unsaved: list[GameRecord],
        change: Change | None,
    ) -> tuple[EventAsRead, Changed]:
        keeper, changed = self.keeper, Changed()
        if change is not None:
            keeper.put_back_pairings()
        event = keeper.read(saved, unsaved)
        if change is not None:
            try:
                changed = Changed(change(keeper, event))
            except (SettingsError, StorageError) as error:
                changed = Changed(error=error)
            event = keeper.read(saved, unsaved)
        table = event.standings()
        faults = keeper.pairings_fault, keeper.fault
        reading = EventAsRead(
            event,
            table,
            versions,
            *faults,
            keeper.unsaved,
            keeper.put_back,
            self._publish(table),
            is_swiss(keeper.source),
        )
        return reading, changed

    def _publish(self, table: Standings) -> str:
        """Write the standings page if it is out of date. Return why that failed, if it did."""
        try:
            if self.page and self.page.path and table != self._on_page:
                self.page.write(standings_page(table))
                self._on_page = table
        except StorageError as error:
            return str(error)
        return ""

"""Follows an event's files, enters results in them, and sees to it that none is lost.

The results file is the user's, so it may be deleted, or an editor may write an older copy over it.
The keeper therefore has a *safe copy* of the event's games in the state folder, which is itself a
results file. Each `read` brings the two together: of each game, the later revision goes to both.
A result is entered by making a later revision, and then reading. If the event has other results
files too, such as those of paired boards, a `read` first takes in their games.

A keeper belongs to one thread at a time. In a hall that is the worker.
"""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from chessclock.core.errors import SettingsError, StorageError
from chessclock.files import folders
from chessclock.files.output import Output
from chessclock.files.paths import file_mark
from chessclock.records import results_file, revisions
from chessclock.records.by_hand import NewGame
from chessclock.records.following import FollowedResults
from chessclock.records.journal_store import CLOSED_KEPT_SECONDS
from chessclock.records.record import GameRecord
from chessclock.records.result_input import TypedResult
from chessclock.records.results_text import Table
from chessclock.records.revisions import is_later
from chessclock.settings.fields import MAX_NAME
from chessclock.tournament.event import memory
from chessclock.tournament.event.belonging import pairs_in
from chessclock.tournament.event.event import Event
from chessclock.tournament.event.memory import Memory
from chessclock.tournament.files import PairingsFile
from chessclock.tournament.model import Pairing, Score, Tournament, round_key, score_of


class Keeper:
    def __init__(
        self, pairings: Path, results: Path, names: Path | None = None, title: str = ""
    ) -> None:
        self.pairings, self.results, self.names = pairings, results, names
        self.pairings_fault = ""  # It says why the last reading used older pairings.
        self.fault = ""  # It says why the results file lacks games, after a reading.
        self.unsaved: list[GameRecord] = []  # These are the games that it lacks.
        self.put_back = 0  # It counts the games that the results file had lost.
        self._title = title
        self._followed = FollowedResults(results)
        self._memory: Memory | None = None
        self._kept: dict[str, GameRecord] = {}  # Each is whole, and at its latest revision.
        self._not_copied: set[str] = set()
        self._entered: set[str] = set()
        self._last_seen: dict[str, GameRecord] = {}
        self._gathered_for: object = None
        self._parsed_for = file_mark(pairings, names)
        self.source = PairingsFile.read(pairings, names)

    def mark(self) -> object:
        """Return a value that changes whenever one of the event's files does."""
        own = self.pairings, self.names, self.results, memory.memory_file(self.pairings)
        return file_mark(*own, *self._other_files())

    def tournament(self) -> Tournament:
        """The pairings file is parsed only when it has changed."""
        if (mark := file_mark(self.pairings, self.names)) != self._parsed_for:
            self.source = PairingsFile.read(self.pairings, self.names)
            self._parsed_for = mark
        return self._titled()

    def _titled(self) -> Tournament:
        tournament = self.source.tournament
        return replace(tournament, name=self._title or tournament.name[:MAX_NAME])

    def saved(self) -> list[GameRecord]:
        games = (game for game in self._followed.read().values() if not game.removed)
        return sorted(games, key=lambda game: game.started)

    def read(
        self, just_saved: Iterable[GameRecord] = (), unsaved: Iterable[GameRecord] = ()
    ) -> Event:
        """Return the event as it stands, after putting back whatever the results file has lost.

        A hall gives the games that its boards have `just_saved`, which the file may have lost
        already, and those that they could not save, which count all the same.
        """
        tournament = self._last_good_tournament()
        self._recall()
        self._gather()
        for game in just_saved:
            self._keep(game)
        self.fault, filed = "", {}
        try:
            filed = self._followed.read()
        except StorageError as error:
            self.fault = str(error)
        lost = {i: game for i, game in self._kept.items() if is_later(game, filed.get(i))}
        games = filed | lost | {game.id: game for game in unsaved}
        event = Event.of(tournament, games.values(), self._memory)
        ours = {game.id for game in event.games.own if game.round} | set(self._kept)
        for game_id in ours & (filed.keys() - lost.keys()):
            self._take_from_file(filed[game_id])
        self._write(lost)
        self._remember(event)
        return event

    def enter(
        self, event: Event, pairing: Pairing, typed: TypedResult, day: date | None = None
    ) -> None:
        """Give a board this result, whatever it had. The next `read` saves it."""
        in_the_file, score = event.score_in_the_file(pairing), Score(*typed)
        overruled = in_the_file.result if in_the_file.known and in_the_file != score else ""
        games = event.finished_games(pairing)
        if not games:
            new = _new_table(event, pairing, typed, day)
            self._enter(revisions.with_result(new, typed, overruled) if overruled else new)
        for game in games:
            is_right = score_of(game) == score and overruled in ("", *game.corrected_results)
            if game.id in self._kept and not is_right:
                table = revisions.with_result(self._kept[game.id].as_table(), typed, overruled)
                is_empty = not (score.known or game.control)  # It was entered, and is taken back.
                self._enter(table | {"removed": True} if is_empty else table)

    def put_back_pairings(self) -> None:
        """Write the pairings as they were last read, if their file has been deleted."""
        if not self.pairings.exists():
            with suppress(SettingsError, StorageError):
                Output(self.pairings, "").write(self.source.filled({}))

    def _enter(self, table: Table) -> None:
        if self._memory is not None and table["id"] not in self._memory.games:
            memory.note_games(self.pairings, [table["id"]])  # It may be dated before the event.
        self._entered.add(table["id"])
        self._keep(GameRecord.read(table))

    def _last_good_tournament(self) -> Tournament:
        """A pairings file may be caught half written, and results must be kept all the same."""
        try:
            self.pairings_fault = ""
            return self.tournament()
        except (SettingsError, StorageError) as error:
            self.pairings_fault = str(error)
            return self._titled()

    def _recall(self) -> None:
        before, self._memory = self._memory, memory.recall(self.pairings)
        if self._memory is not None and (before is None or before.id != self._memory.id):
            self._kept, self._last_seen, self._not_copied = {}, {}, set()
            with suppress(StorageError):
                self._kept = safe_games(self._memory.safe_copy(self.results))

    def _other_files(self) -> list[Path]:
        """Return the event's other results files, and their safe copies."""
        if (known := self._memory) is None:
            return []
        others = [path for path in known.results if path != self.results]
        return [*others, *map(known.safe_copy, others)]

    def _gather(self) -> None:
        ids, paths = self._memory.games if self._memory else set(), self._other_files()
        if (mark := (file_mark(*paths), len(ids))) == self._gathered_for:
            return
        self._gathered_for = mark
        for path in paths:
            with suppress(SettingsError, StorageError):  # Only our own file must be readable.
                for game in map(GameRecord.read, results_file.find_tables(path, ids).values()):
                    if is_later(game, self._kept.get(game.id)):
                        self._entered.add(game.id)  # It is news, and not a game that was lost.
                        self._keep(game)

    def _keep(self, game: GameRecord) -> None:
        is_of_an_earlier_event = self._memory is not None and (
            game.id in self._memory.left_out and game.id not in self._memory.games
        )
        if not is_of_an_earlier_event and is_later(game, self._kept.get(game.id)):
            self._kept[game.id] = game
            self._not_copied.add(game.id)

    def _take_from_file(self, game: GameRecord) -> None:
        if self._last_seen.get(game.id) is not game:
            self._last_seen[game.id] = game
            whole = GameRecord.read(self._followed.table_of(game.id))
            if whole != self._kept.get(game.id):
                self._kept[game.id] = whole
                self._not_copied.add(game.id)

    def _write(self, lost: Mapping[str, GameRecord]) -> None:
        if self._memory is not None and self._not_copied:
            tables = {i: self._kept[i].as_table() for i in self._not_copied}
            with suppress(StorageError):  # The next reading tries again.
                revisions.overwrite(self._memory.safe_copy(self.results), tables)
                self._not_copied.clear()
        try:
            if lost and not self.fault:
                revisions.overwrite(self.results, {i: game.as_table() for i, game in lost.items()})
                self.put_back += len(lost.keys() - self._entered)
                self._entered.clear()
        except StorageError as error:
            self.fault = str(error)
        self.unsaved = [game for game in lost.values() if self.fault and not game.removed]

    def _remember(self, event: Event) -> None:
        """Note the games that have found their pairings, and the pairs of their rounds."""
        if (known := self._memory) is None:
            return
        games = {game.id for games in event.matching.games.values() for game in games} - known.games
        begun = {round_key(pairing.round) for pairing in event.matching.games}
        pairs = {
            round_key(each.name): pairs_in(each)
            for each in event.tournament.rounds
            if round_key(each.name) in begun
            and known.pairs.get(round_key(each.name)) != pairs_in(each)
        }
        if games or pairs:
            with suppress(StorageError):
                memory.note(self.pairings, games=sorted(games), pairs=pairs)


def safe_games(copy: Path) -> dict[str, GameRecord]:
    games = (GameRecord.read(table) for table in results_file.read_tables(copy))
    return {game.id: game for game in games}


def forget_old_copies() -> None:
    """A safe copy is kept as long as a closed journal is."""
    for path in (*folders.events().glob("*.toml"), *folders.events().glob("*.trf")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > CLOSED_KEPT_SECONDS:
                path.unlink()


def _new_table(event: Event, pairing: Pairing, typed: TypedResult, day: date | None) -> Table:
    game = NewGame.model_construct(
        white=pairing.white,
        black=pairing.black,
        event=event.tournament.name,
        round=pairing.round,
        board=pairing.board,
        result=typed,
        date=day,
    )
    return game.as_record().as_table()

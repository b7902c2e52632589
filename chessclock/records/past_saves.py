"""What the clock had saved of a game before it was resumed, made again from the journal."""

from collections.abc import Iterator
from contextlib import suppress

from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.game import Game
from chessclock.files.paths import read_bytes
from chessclock.records.journal import open_path
from chessclock.records.journal_format import Stored, decode
from chessclock.records.journal_store import MAX_JOURNAL_BYTES
from chessclock.records.record import GameRecord
from chessclock.records.summarise import summarise

MOST_RECALLED = 8  # each costs a replay of the game


def past_saves(game_id: str) -> dict[int, GameRecord]:
    """Return the game's latest saves, by the revision that each got."""
    saves = {}
    with suppress(SettingsError, StorageError):
        data = read_bytes(open_path(game_id), MAX_JOURNAL_BYTES)
        for end in list(_ends_of_saves(data))[-MOST_RECALLED:]:
            then = decode(data[:end])
            game = Game(then.setup.terms, then.game.entries[: then.saved_version])
            if then.saved_version >= 0 and (record := _record(then, game)):
                saves[then.revision] = record
    return saves


def as_resumed(stored: Stored) -> GameRecord | None:
    game = Game(stored.setup.terms, stored.game.entries)
    game.pick_up(stored.last_seen, 0)
    return _record(stored, game)


def _record(stored: Stored, game: Game) -> GameRecord | None:
    if stored.started is None:
        return None
    return summarise(
        stored.header.id, 1, stored.started, stored.setup, game.entries, game.state, "quit"
    )


def _ends_of_saves(data: bytes) -> Iterator[int]:
    end = 0
    while (at := data.find(b'"saved":', end)) >= 0:
        yield (end := data.find(b"\n", at) + 1 or len(data))

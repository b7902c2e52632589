"""Puts back the games that results files have lost, from journals and safe copies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from chessclock.core.errors import SettingsError
from chessclock.files import folders
from chessclock.files.paths import shown
from chessclock.records import journal_store, revisions
from chessclock.records.following import FollowedResults
from chessclock.records.past_saves import as_resumed
from chessclock.records.record import GameRecord
from chessclock.records.revisions import BY_HAND, is_later
from chessclock.tournament.event.keeper import safe_games
from chessclock.tournament.event.memory import all_events


def restore_games(only: Sequence[Path]) -> dict[Path, int]:
    """Return how many games went back into each file. With no files named, all are looked at."""
    wanted = {path.resolve() for path in only}
    kept: dict[Path, dict[str, GameRecord]] = defaultdict(dict)
    games = list(_kept_games())
    for path in {*only, *(path for path, _ in games)}:
        games += [(path, game) for game in safe_games(folders.safe_copy(BY_HAND, path)).values()]
    for path, game in games:
        is_wanted = path.resolve() in wanted if wanted else path.parent.is_dir()
        if is_wanted and is_later(game, kept[path.resolve()].get(game.id)):
            kept[path.resolve()][game.id] = game
    if unknown := [path for path in only if path.resolve() not in kept]:
        raise SettingsError(f"this machine has kept no game that was saved in {shown(unknown[0])}")
    restored = {}
    for path, its_games in kept.items():
        filed = FollowedResults(path).read()
        lost = [game for game in its_games.values() if is_later(game, filed.get(game.id))]
        if lost:
            revisions.overwrite(path, {game.id: game.as_table() for game in lost})
        restored[path] = sum(not game.removed for game in lost)
    return restored


def _kept_games() -> Iterator[tuple[Path, GameRecord]]:
    for event in all_events():
        for path in event.results:
            yield from ((path, game) for game in safe_games(event.safe_copy(path)).values())
    for stored in journal_store.saved_games():
        if stored.setup.save and (record := as_resumed(stored)):
            yield stored.setup.save, record.model_copy(update={"revision": stored.revision})

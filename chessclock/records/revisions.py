"""Adds, amends, renames and removes games in a results file. Each change is a new revision."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from copy import deepcopy
from datetime import datetime
from functools import partial
from pathlib import Path

from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.outcome import DRAW, Side, Termination
from chessclock.files import folders
from chessclock.records import results_file
from chessclock.records.names import name_key
from chessclock.records.record import GameRecord
from chessclock.records.result_input import TypedResult
from chessclock.records.results_text import Table, revision_of
from chessclock.records.saver import Saver

BY_HAND = "by-hand"  # The owner of the safe copies that this module keeps.


def save(path: Path, record: GameRecord) -> int:
    """Save a game once, and return its revision. A clock, which saves again, keeps a `Saver`."""
    saved = Saver().save(path, record).record
    _keep_safe(path, [saved])
    return saved.revision


def amend(
    path: Path, game_id: str, values: Mapping[str, str], result: TypedResult | None = None
) -> GameRecord:
    """Change the result, the `event`, the `round`, or the name of `white` or `black`."""

    def change(table: Table, game: GameRecord) -> None:
        if game.is_bye and "black" in values:
            raise SettingsError("a bye has no Black")
        _amend(table, {**values, **(_outcome(game, result) if result else {})})

    return _revise(path, [game_id], change)[-1]


def rename(path: Path, ids: Collection[str], old: str, new: str) -> None:
    def change(table: Table, game: GameRecord) -> None:
        sides = [side.value for side in Side if name_key(game.player(side).name) == name_key(old)]
        _amend(table, dict.fromkeys(sides, new))

    _revise(path, ids, change)


def remove(path: Path, game_id: str, above: int = 0) -> None:
    """Mark a game as removed, at a revision that outranks its older copies and `above`."""

    def change(table: Table, game: GameRecord) -> None:
        table.update(removed=True, revision=max(above, game.revision))

    _revise(path, [game_id], change)


def with_result(table: Table, typed: TypedResult, overruled: str = "") -> Table:
    """Return a game's next revision, with this result.

    `overruled` is the result that a pairings file has for the game. It is noted as an earlier
    value, so that this correction beats it.
    """
    game, table = GameRecord.read(table), deepcopy(table)
    _amend(table, _outcome(game, typed))
    if overruled and overruled not in GameRecord.read(table).corrected_results:
        _note_amendment(table, "result", overruled, typed.result)
    return table | {"revision": game.revision + 1}


def overwrite(path: Path, tables: Mapping[str, Table]) -> None:
    """Write these games into a file, except where it has them at a later revision."""

    def later(ours: Table, filed: Table | None) -> Table:
        return filed if filed and revision_of(filed) > revision_of(ours) else ours

    results_file.update(path, {game_id: partial(later, each) for game_id, each in tables.items()})


def is_later(game: GameRecord, other: GameRecord | None) -> bool:
    """An older copy that somebody has amended since may have a lower revision, but it stands."""
    if other is None:
        return True
    return game.revision > other.revision and all(a in game.amendments for a in other.amendments)


def reconcile(path: Path, ids: Collection[str]) -> None:
    """Of each game that was changed by hand, give the later copy to the file and its safe copy.

    So a file that is deleted or overwritten loses no change, and gets back none that was undone.
    """
    safe_copy = folders.safe_copy(BY_HAND, path)
    with suppress(SettingsError, StorageError):  # A save will say what is wrong with the file.
        kept = results_file.find_tables(safe_copy, ids)
        filed = results_file.find_tables(path, kept) if kept else {}
        records = {game_id: GameRecord.read(table) for game_id, table in filed.items()}
        lost = {i: t for i, t in kept.items() if is_later(GameRecord.read(t), records.get(i))}
        if changed := {i: t for i, t in filed.items() if i not in lost and t != kept[i]}:
            overwrite(safe_copy, changed)
        if lost:
            overwrite(path, lost)


def _revise(
    path: Path, ids: Collection[str], change: Callable[[Table, GameRecord], None]
) -> list[GameRecord]:
    revised = []

    def revise(filed: Table | None) -> Table:
        if filed is None:
            raise SettingsError("the game is no longer in it")
        table = deepcopy(filed)
        change(table, GameRecord.read(filed))
        table["revision"] = revision_of(table) + 1
        revised.append(GameRecord.read(table))
        return table

    results_file.update(path, dict.fromkeys(ids, revise))
    _keep_safe(path, revised)
    return revised


def _keep_safe(path: Path, games: list[GameRecord]) -> None:
    """No journal knows of a change by hand, so `results restore` needs a copy of it."""
    with suppress(OSError, StorageError):
        folders.events().mkdir(parents=True, exist_ok=True, mode=0o700)
        overwrite(folders.safe_copy(BY_HAND, path), {game.id: game.as_table() for game in games})


def _outcome(game: GameRecord, typed: TypedResult) -> dict[str, str]:
    if game.is_bye:
        if typed.is_forfeit or typed.result == "*":
            raise SettingsError("a bye is worth 1, 0.5 or 0 points")
        return {"result": typed.result}
    # Two players who both lose a game that they have played did not forfeit it.
    has_moves = all(game.player(side).moves for side in Side)
    if typed.is_forfeit and not (typed.result == "0-0" and has_moves):
        termination: str = Termination.FORFEIT.value
    elif typed.result == game.result and not game.is_forfeit:
        termination = game.termination
    else:
        termination = "quit" if typed.result == "*" else Termination.RESULT.value
    return {"result": typed.result, "termination": termination}


def _note_amendment(table: Table, field: str, old: str, new: str) -> None:
    now = datetime.now().astimezone().replace(microsecond=0)
    table.setdefault("amendments", []).append({"at": now, "field": field, "old": old, "new": new})


def _amend(table: Table, values: Mapping[str, str]) -> None:
    for field, new in values.items():
        holder, key = (table[field], "name") if field in tuple(Side) else (table, field)
        if (old := str(holder.get(key, ""))) != new:
            holder[key] = new
            _note_amendment(table, field, old, new)
    if "result" in values:
        table.pop("winner", None)
        if table.get("armageddon") and table["result"] == DRAW:
            table["winner"] = Side.BLACK.value

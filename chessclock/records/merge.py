"""Brings together what the clock has to save and what has become of its game in the file.

Each value is compared with the `base`: the clock's own earlier save that the file's table grew
from. Whoever changed a value since then decides it; where both did, the clock does.
"""

from collections.abc import Mapping
from typing import Any

from chessclock.core.outcome import Side
from chessclock.records.results_text import Table, revision_of
from chessclock.records.toml_edit import ABSENT

# These only make sense together, so they come from one side.
_OUTCOME = ("result", "termination", "winner")
# What play itself decides, in a game and in its players.
_PLAY = frozenset(
    ("flagged", "moves", "corrections", "remaining", "overtime", "move_times", "clocks")
) | {"illegal_moves", "penalty_points", "overruns", "moves_at_flag", "earlier_results"}


def plies(table: Table) -> int:
    return sum(map(len, _thinks(table)))


def leads_to(earlier: Table, later: Table) -> bool:
    """Whether `later` starts with all the moves of `earlier`."""
    return all(a == b[: len(a)] for a, b in zip(_thinks(earlier), _thinks(later), strict=True))


def has_same_moves(one: Table, other: Table) -> bool:
    return _thinks(one) == _thinks(other)


def merged(saves: Mapping[int, Table], filed: Table, clock: Table) -> Table:
    """`saves` are the clock's earlier tables, by the revision that each got."""
    base = _base(saves, filed)
    if _has_changed_colours(base, clock) and _names(filed) != _names(clock):
        base, filed = _with_players_exchanged(base), _with_players_exchanged(filed)
    table: Table = _merge(base, filed, clock)
    if filed.get("result") == base.get("result"):
        decider = table if clock["result"] == filed.get("result") != "*" else clock
    elif _was_left_unfinished(filed):
        decider = clock  # an older copy, not somebody's ruling
    else:
        # A result that is entered again is a decision, although it changes nothing at the clock.
        is_untouched = clock["result"] == base.get("result") and _rulings(clock) <= _rulings(base)
        decider = filed if is_untouched else clock
    outcome = {key: decider.get(key, ABSENT) for key in _OUTCOME}
    return _present(table | outcome | {"revision": filed.get("revision", ABSENT)})


def _base(saves: Mapping[int, Table], filed: Table) -> Table:
    # Not simply the latest save: an editor may have written an older one back.
    earlier = [save for revision, save in sorted(saves.items()) if revision <= revision_of(filed)]
    if alike := [save for save in reversed(earlier) if has_same_moves(save, filed)]:
        # The corrections tell them apart, also where amendments have raised the revision.
        return max(alike, key=lambda save: save.get("corrections") == filed.get("corrections"))
    # No save is known to be this one. Its play is the clock's to replace; its amendments are not.
    base = (earlier[-1] if earlier else {}) | _play(filed)
    for side in Side:
        base[side] = _table(base.get(side)) | _play(_table(filed.get(side)))
    if not earlier:
        for field, old in reversed(_amended(filed, "old")):
            base[field] = base[field] | {"name": old} if field in tuple(Side) else old or ABSENT
    return base


def _rulings(table: Table) -> int:
    """Count the results that were entered at the clock, as `core.history.describe` words them."""
    corrections = map(_table, _as_list(table.get("corrections", ABSENT)))
    return sum(1 for each in corrections if str(each.get("what")).startswith("result set"))


def _was_left_unfinished(table: Table) -> bool:
    was_left = table.get("result") == "*" and table.get("termination") in ("quit", "reset")
    return was_left and ("result", "*") not in _amended(table, "new")


def _has_changed_colours(earlier: Table, later: Table) -> bool:
    old, new = _names(earlier), _names(later)
    return any(now == other != was for was, other, now in zip(old, old[::-1], new, strict=True))


def _with_players_exchanged(table: Table) -> Table:
    """What was written of a person follows them. The play stays with its colour."""
    players = {}
    for side in Side:
        person = {k: v for k, v in _table(table.get(side.other)).items() if k not in _PLAY}
        if person.get("name") == side.other.title():
            person["name"] = side.title()
        players[side.value] = person | _present(_play(_table(table.get(side))))
    return table | players


def _merge(base: Any, filed: Any, clock: Any) -> Any:
    if clock == base:
        return filed
    if isinstance(filed, dict) and isinstance(clock, dict):
        values = {}
        for key in filed | clock:
            three = [table.get(key, ABSENT) for table in (_table(base), filed, clock)]
            values[key] = _notes(*three) if key == "notes" else _merge(*three)
        return _present(values)
    if isinstance(filed, list) and isinstance(clock, list) and isinstance(base, list):
        shared = [_merge(*three) for three in zip(base, filed, clock, strict=False)]
        return shared + clock[len(shared) :]
    return clock


def _notes(base: Any, filed: Any, clock: Any) -> Any:
    """Both the clock and people write notes, so each note is merged by itself."""
    if clock == base:
        return filed
    base, filed, clock = map(_as_list, (base, filed, clock))
    kept = [note for note in filed if note in clock or note not in base]
    return kept + [note for note in clock if note not in base and note not in kept] or ABSENT


def _amended(table: Table, which: str) -> list[tuple[str, Any]]:
    amendments = map(_table, _as_list(table.get("amendments", ABSENT)))
    return [(str(each.get("field")), each.get(which)) for each in amendments]


def _names(table: Table) -> list[Any]:
    return [_table(table.get(side)).get("name") for side in Side]


def _thinks(table: Table) -> list[list[Any]]:
    return [_as_list(_table(table.get(side)).get("move_times", ABSENT)) for side in Side]


def _play(table: Table) -> Table:
    return {key: table.get(key, ABSENT) for key in _PLAY}


def _present(table: Table) -> Table:
    return {key: value for key, value in table.items() if value is not ABSENT}


def _table(value: Any) -> Table:
    return value if isinstance(value, dict) else {}


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is ABSENT else [value]

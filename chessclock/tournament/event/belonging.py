"""Which saved games belong to an event. Nothing else in the program decides that.

A game that this machine noted for the event belongs to it, and one that it noted for another
event does not. Any other game was entered by hand or played on another laptop. It belongs if it
was played since the event began, and does not name another event.

Where nothing is remembered of a pairings file, its event is taken to have begun with the last
sitting in which a player played some round again.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from chessclock.records.names import name_key, player_key
from chessclock.records.record import SITTING, GameRecord
from chessclock.tournament.event.memory import Memory, of_this_sitting
from chessclock.tournament.model import Round, Tournament, round_key

_MONTH = (
    r"jan(uary?)?|feb(ruary?)?|m[aä]r(ch|z)?|apr(il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(ust)?"
    r"|sept?(ember)?|o[ck]t(ober)?|nov(ember)?|de[cz](ember)?"
)
_DATE_IN_A_TITLE = re.compile(rf"\d+(st|nd|rd|th)?|\b({_MONTH}|round|rd)(?![^\W\d])|\W")


class Sorted(NamedTuple):
    own: list[GameRecord]
    earlier: list[GameRecord]  # These are of earlier sittings, or of other pairings files.
    of_other_events: list[GameRecord]  # These name another event.


def sort_games(
    tournament: Tournament, games: Sequence[GameRecord], memory: Memory | None
) -> Sorted:
    """`games` go oldest first."""
    noted, left_out = (memory.games, memory.left_out) if memory else ((), ())
    if memory and not memory.is_tentative:
        since: datetime | None = memory.since
    else:
        since = latest_beginning(tournament, by_title(tournament, games, memory).own)
    earlier = {
        game.id
        for game in games
        if game.id not in noted and (game.id in left_out or (since and game.started < since))
    }
    titled = by_title(tournament, [game for game in games if game.id not in earlier], memory)
    return titled._replace(earlier=[game for game in games if game.id in earlier])


def is_rewritten(tournament: Tournament, memory: Memory) -> bool:
    """Return whether half or more of the pairs in the rounds that were played have gone."""
    kept = gone = 0
    for each in tournament.rounds:
        pairs = pairs_in(each)
        for pair in memory.pairs.get(round_key(each.name), ()):
            kept, gone = (kept + 1, gone) if pair in pairs else (kept, gone + 1)
    return gone > 0 and gone >= kept


def pairs_in(round_: Round) -> list[list[str]]:
    return [sorted((player_key(each.white), player_key(each.black))) for each in round_.boards]


def as_it_stands(tournament: Tournament, memory: Memory | None) -> Memory | None:
    """A file that was rewritten by hand stands for a new event, even before a hall opens it."""
    if memory is None or not is_rewritten(tournament, memory):
        return memory
    return of_this_sitting()


def by_title(
    tournament: Tournament, games: Sequence[GameRecord], memory: Memory | None = None
) -> Sorted:
    """Set aside the games that name another event. A date in a title does not make it another."""
    titles = {_title_key(each) for each in (tournament.name, *(memory.titles if memory else ()))}
    keys = {title: _title_key(title) for title in {game.event for game in games}}
    # Where all the games name one event, the pairings file just calls it something else.
    if titles == {""} or len(set(keys.values()) - {""}) < 2:
        return Sorted(list(games), [], [])
    ours = {title for title, key in keys.items() if key in titles or not key}
    noted = memory.games if memory else ()
    own = [game for game in games if game.event in ours or game.id in noted]
    return Sorted(own, [], [game for game in games if not (game.event in ours or game.id in noted)])


def other_titles(tournament: Tournament, games: Iterable[GameRecord]) -> set[str]:
    """Return the titles in these games that are not the pairings file's own."""
    own = _title_key(tournament.name)
    return {game.event for game in games if own and _title_key(game.event) not in ("", own)}


def latest_beginning(tournament: Tournament, games: Iterable[GameRecord]) -> datetime | None:
    """Return when these players last began their rounds anew, or None if they never did."""
    players = set(map(player_key, tournament.names))
    seated: set[tuple[str, str]] = set()
    began = None
    finished = [game for game in games if game.round and game.result != "*"]
    for sitting in reversed(_sittings(finished)):
        seats = {(round_key(g.round), player_key(name)) for g in sitting for name in g.names}
        seats = {seat for seat in seats if seat[1] in players}
        if seats & seated:
            return began
        if seats:
            seated, began = seated | seats, sitting[0].started - SITTING
    return None


def _sittings(games: Sequence[GameRecord]) -> list[list[GameRecord]]:
    sittings: list[list[GameRecord]] = []
    for game in games:
        if not sittings or game.started - sittings[-1][-1].started > SITTING:
            sittings.append([])
        sittings[-1].append(game)
    return sittings


def _title_key(title: str) -> str:
    return _DATE_IN_A_TITLE.sub("", name_key(title)) or name_key(title)

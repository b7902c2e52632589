"""Finds the slips that would spoil a table of standings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice, pairwise

from chessclock.core.outcome import Side
from chessclock.records.collection import Filed
from chessclock.records.names import name_key, near_misses
from chessclock.records.record import SITTING, GameRecord

MOST_OF_A_KIND = 10
_ONE_ROUND = timedelta(days=5)  # The same round a week later is another evening's.


def warnings(games: Sequence[Filed]) -> list[str]:
    lines: list[str] = []
    for found in (_twice_in_a_round(games), _near_names([filed.game for filed in games])):
        lines += islice(found, MOST_OF_A_KIND)
        if next(found, None):
            lines.append("and more of that kind; --event, --round or --date narrows the list")
    return [f"warning: {line}" for line in lines]


def _twice_in_a_round(games: Sequence[Filed]) -> Iterator[str]:
    seats: dict[tuple[str, str, str], list[Filed]] = defaultdict(list)
    for filed in games:
        is_taken_back = filed.game.result == "*" and not filed.game.control
        if (round_name := name_key(filed.game.round)) and not is_taken_back:
            for key in _players(filed.game):
                seats[key, name_key(filed.game.event), round_name].append(filed)
    repeats = [
        (key, first, second)
        for (key, _, _), own in seats.items()
        for first, second in pairwise(own)
        if second.game.started - first.game.started < _ONE_ROUND
    ]
    repeating = Counter(
        day for day, _ in {(b.game.started.date(), b.number) for _, _, b in repeats}
    )
    for key, first, second in repeats:
        # Where several games repeat a round of an earlier day, that is a new event and no slip.
        is_same_sitting = second.game.started - first.game.started < SITTING
        if is_same_sitting or repeating[second.game.started.date()] == 1:
            name, round_name = _players(first.game)[key], first.game.round
            numbers = f"{first.number} and {second.number}"
            yield f"{name} has two games in round {round_name}: numbers {numbers}"


def _near_names(games: Sequence[GameRecord]) -> Iterator[str]:
    tables = [_players(game) for game in games]
    names = {key: name for players in tables for key, name in players.items()}
    met = {frozenset(players) for players in tables}
    rounds: dict[str, set[object]] = defaultdict(set)
    for game, players in zip(games, tables, strict=True):
        for key in players if game.round else ():
            rounds[key].add((name_key(game.event), name_key(game.round), game.started.date()))
    for one, other in near_misses(names):
        # Two who have met, or have both played in one round, are two people.
        if frozenset((one, other)) not in met and rounds[one].isdisjoint(rounds[other]):
            yield (
                f'"{names[one]}" and "{names[other]}" may be one player; '
                "`chessclock results rename` gives them one name"
            )


def _players(game: GameRecord) -> dict[str, str]:
    """The names that somebody gave, by their keys."""
    keyed = {name_key(name): name for name in game.names}
    return {key: name for key, name in keyed.items() if key and key not in tuple(Side)}

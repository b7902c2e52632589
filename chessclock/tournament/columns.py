"""The columns of the standings, from which the text, the CSV and the page are drawn."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from chessclock.core.outcome import in_halves
from chessclock.tournament.crosstable import crosstable
from chessclock.tournament.standings import Standing, Standings

Place = Literal["text", "csv", "page"]
Role = Literal["rank", "name", "points", "count", "tiebreak", "cross"]


class Column(NamedTuple):
    role: Role
    heading: str
    cells: list[str]  # There is one for each player, in the order of the standings.
    title: str = ""  # It says what an abbreviated heading stands for.


def columns_for(place: Place, table: Standings) -> list[Column]:
    def column(role: Role, heading: str, cell: Callable[[Standing], object]) -> Column:
        return Column(role, heading, [str(cell(row)) for row in table.players])

    is_for_programs = place == "csv"
    points = in_halves if place == "page" else "{:.1f}".format
    columns = [
        column("rank", "rank" if is_for_programs else "#", lambda row: row.rank),
        column("name", "name" if is_for_programs else "Player", lambda row: row.name),
        column("points", "Points", lambda row: points(row.points)),
    ]
    if place in ("text", "csv"):
        columns += [
            column("count", "Won", lambda row: row.won),
            column("count", "Drawn", lambda row: row.drawn),
            column("count", "Lost", lambda row: row.lost),
        ]
    if place == "text":
        occasional = [
            column("count", "No result", lambda row: row.without_result or ""),
            column("count", "Byes", lambda row: row.byes or ""),
        ]
        columns += [each for each in occasional if any(each.cells)]
    if is_for_programs:
        columns = [each._replace(heading=each.heading.lower()) for each in columns]
    columns += [_tiebreak(table, code) for code in table.tiebreaks]
    cross = crosstable(table)
    columns += [
        Column("cross", heading, [row[at] for row in cross.rows])
        for at, heading in enumerate(cross.headings)
    ]
    return columns


def rows_of(columns: list[Column]) -> list[tuple[str, ...]]:
    """Return the headings, and then a row for each player."""
    return list(zip(*([each.heading, *each.cells] for each in columns), strict=True))


def _tiebreak(table: Standings, code: str) -> Column:
    """Every value gets as many decimals as the column needs."""
    values = [row.tiebreaks[code] for row in table.players]
    places = max((len(f"{value:g}".partition(".")[2]) for value in values), default=0)
    cells = [f"{value:.{places}f}" for value in values]
    return Column("tiebreak", code, cells, table.tiebreaks[code])

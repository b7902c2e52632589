"""A Swiss TRF while players and rounds are being changed in it.

The players' lines are written anew from their cells. All other lines stay as they are, and so do
a player's title, federation and other fields. The scoring and any penalty or bonus are always
stated, because gacrux refuses points that it cannot account for, and may fail to guess a scoring.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from chessclock.core.durations import plural
from chessclock.core.errors import SettingsError
from chessclock.core.text import quoted
from chessclock.files.text import Decoded
from chessclock.records.names import nobody_called, player_key
from chessclock.tournament.formats import trf_points, trf_scoring
from chessclock.tournament.formats.trf import BOARDS_LINE, Trf, boards_line
from chessclock.tournament.formats.trf_players import PlayerLine, RoundCell
from chessclock.tournament.model import Entrant, Pairing
from chessclock.tournament.scoring import STANDARD

NAME_WIDTH = 33
_DETAILS_START, _DETAILS_WIDTH = 8, 72
# These lines name players by their start numbers, which must then stay as they are.
_BY_NUMBER = re.compile(r"(?m)^(013|2[5-9][0-9]|3[0-9][0-9]|XX[AZP]|[A-Z]{3} +[0-9]+ .{30})")


@dataclass
class Player:
    entrant: Entrant
    details: str  # This is the part of the line from the start number to the points.
    cells: list[RoundCell] = field(default_factory=list)
    rank: str = ""
    adjustment: float = 0.0  # This is an arbiter's penalty or bonus.
    is_adjustment_stated: bool = False
    boards: dict[int, int] = field(default_factory=dict)  # These are by round, as White only.

    def cell(self, round_number: int) -> RoundCell:
        return self.cells[round_number - 1] if round_number <= len(self.cells) else RoundCell()

    def put(self, round_number: int, cell: RoundCell) -> None:
        self.cells += [RoundCell()] * (round_number - len(self.cells))
        self.cells[round_number - 1] = cell
        self.boards.pop(round_number, None)


class Draft:
    def __init__(self, source: Decoded, rounds: int) -> None:
        self.rounds = rounds
        self.notes: list[str] = []
        self._source = source
        trf = Trf.of(source.text)
        lines = trf.players if trf else {}
        self._scoring = trf.scoring if trf else STANDARD
        self.players = {number: self._player(line) for number, line in lines.items()}
        # gacrux counts columns in bytes, and so do we, unless the file shows another habit.
        self._pads_by_bytes = source.encoding == "utf_8" and not any(
            not line.entrant.name.isascii() and not line.shift for line in lines.values()
        )
        if trf:
            self._account_for_points(trf)

    @property
    def paired_rounds(self) -> int:
        cells = (each for player in self.players.values() for each in enumerate(player.cells, 1))
        return max((number for number, cell in cells if cell.opponent), default=0)

    def keep_boards(self, pairings: Iterable[Pairing]) -> None:
        """Keep these games on their boards, whatever becomes of the scores."""
        by_name = {player.entrant.name: player for player in self.players.values()}
        for pairing in pairings:
            by_name[pairing.white].boards[int(pairing.round)] = pairing.board

    def find(self, name: str) -> Player | None:
        keys = player_key(name), player_key(self._fitted(name))
        return next((p for p in self.players.values() if player_key(p.entrant.name) in keys), None)

    def named(self, name: str) -> Player:
        if (player := self.find(name)) is not None:
            return player
        names = [each.entrant.name for each in self.players.values()]
        raise SettingsError(nobody_called(name, names))

    def add(self, entrants: list[Entrant]) -> None:
        """Enter new players, each in the place that their rating gives them. Unrated come last."""
        may_renumber = self._is_ranked_by_rating() and not _BY_NUMBER.search(self._source.text)
        taken = {player_key(p.entrant.name): p.entrant.name for p in self.players.values()}
        for entrant in entrants:
            name = self._fitted(entrant.name)
            if player_key(name) in taken:
                raise SettingsError(
                    f"a TRF has room for only {quoted(name)} of {quoted(entrant.name)}, which is "
                    f"then the same as {quoted(taken[player_key(name)])}. Shorten one of them"
                )
            if name != entrant.name:
                self.notes.append(
                    f"{quoted(entrant.name)} is too long for a TRF: it is {quoted(name)}."
                )
            taken[player_key(name)] = entrant.name
            padding = " " * (NAME_WIDTH - self._width(name))
            details = f"{'':6}{name}{padding} {entrant.rating or '':>4}{'':28}"
            number = max(self.players, default=0) + 1
            self.players[number] = Player(Entrant(name, entrant.rating), details)
        if may_renumber:
            self._rank_by_rating()

    def as_bytes(self) -> bytes:
        try:
            return self._source.encode(self._text(for_gacrux=False))
        except UnicodeEncodeError as error:
            letter = quoted(error.object[error.start])
            raise SettingsError(f"the file's encoding has no {letter}; save it as UTF-8") from None

    def for_gacrux(self) -> str:
        """Return the event without names, whose accents and padding differ between programs.

        Its points are by line 162, which is the only scoring that gacrux reads.
        """
        for player in self.players.values():
            if (theirs := self._points(player, for_gacrux=True)) != self._points(player):
                self.notes.append(
                    f"warning: gacrux cannot follow all of this file's scoring. It paired "
                    f"{player.entrant.name} as having {theirs:g}, and not {self._points(player):g}."
                )
        return self._text(for_gacrux=True)

    def _account_for_points(self, trf: Trf) -> None:
        if stale := trf.with_stale_points():
            self.notes.append(
                f"The points of {plural(len(stale), 'player')} did not fit the results, and are "
                "now their sum."
            )
        for number, points in sorted(trf.adjustments.items()):
            player = self.players[number]
            player.adjustment = points
            player.is_adjustment_stated = number in trf.stated_adjustments
            if not player.is_adjustment_stated:
                self.notes.append(
                    f"The points of {player.entrant.name} differ from the results by {points:+g}. "
                    "A line 299 now states that as a penalty or a bonus, which pairings ignore. "
                    "If it is a mistake, correct the points and remove that line."
                )

    def _points(self, player: Player, for_gacrux: bool = False) -> float:
        scoring = trf_scoring.as_in_line_162(self._scoring) if for_gacrux else self._scoring
        return trf_points.totals(player.cells, scoring)[-1]

    def _text(self, for_gacrux: bool) -> str:
        players = [self._line(n, each, for_gacrux) for n, each in sorted(self.players.items())]
        source = re.split(r"\r*\n|\r", self._source.text.rstrip("\x1a\0\r\n"))
        left_out = ["240"]  # The byes that this line lists are in the players' cells now.
        # Line 162 cannot say that the colours score differently.
        if for_gacrux or self._scoring.is_same_for_both_colours:
            left_out.append("162")
            players.insert(0, trf_scoring.line_162(self._scoring))
        players += [line for line in self._lines_299() if line not in source]
        players += self._boards_lines()
        lines: list[str] = []
        for line in source:
            code = line[:3].upper()
            if code == "001":
                lines, players = [*lines, *players], []
            elif code in ("XXR", "142"):
                lines.append(f"{code} {self.rounds}")
            elif code not in left_out and not BOARDS_LINE.fullmatch(line):
                lines.append(line)
        line_end = re.search(r"\r\n|\r|\n", self._source.text)
        end = "\n" if for_gacrux or not line_end else line_end[0]
        return "".join(line + end for line in (*lines, *players))

    def _boards_lines(self) -> Iterator[str]:
        for number in range(1, self.paired_rounds + 1):
            whites = {p.boards[number]: n for n, p in self.players.items() if number in p.boards}
            if whites:
                yield boards_line(number, (whites[board] for board in sorted(whites)))

    def _lines_299(self) -> Iterator[str]:
        yield from trf_scoring.unplayed_lines(self._scoring)
        for number, player in self.players.items():
            if player.adjustment and not player.is_adjustment_stated:
                yield trf_scoring.adjustment_line(number, player.adjustment)

    def _line(self, number: int, player: Player, for_gacrux: bool) -> str:
        cells = [cell._replace(code="") if cell.is_open else cell for cell in player.cells]
        details, points = player.details, self._points(player, for_gacrux)
        if for_gacrux:
            details = f"{'':6}{'Player':33} {player.entrant.rating or '':>4}{'':28}"
        else:
            points += player.adjustment
        written = ("" if cell == RoundCell() else cell.written for cell in cells)
        rounds = "".join(f"  {each:8}" for each in written)
        # A game to come keeps the blank where its result goes, which some readers count on.
        line = f"001 {number:4}{details}{points:4.1f} {player.rank or number:>4}{rounds}"
        return line if cells and cells[-1].opponent else line.rstrip()

    def _player(self, line: PlayerLine) -> Player:
        text, width = line.line.text, _DETAILS_WIDTH + line.shift
        details = text[_DETAILS_START:][:width].ljust(width)
        rank = text[line.points_column + 5 :][:4].strip()
        return Player(line.entrant, details, list(line.cells), rank)

    def _width(self, name: str) -> int:
        return len(name.encode()) if self._pads_by_bytes else len(name)

    def _fitted(self, name: str) -> str:
        while self._width(name) > NAME_WIDTH:
            name = name[:-1].rstrip(" ,")
        return name

    def _is_ranked_by_rating(self) -> bool:
        """Namesakes are told apart by their start numbers, so these keep the order as it is."""
        ranked = [player.entrant for _, player in sorted(self.players.items())]
        has_namesakes = any(p.entrant.name.endswith(f" ({n})") for n, p in self.players.items())
        return not has_namesakes and all(a.rating >= b.rating for a, b in pairwise(ranked))

    def _rank_by_rating(self) -> None:
        """Nobody passes another who was there before, so the earlier rounds still check."""
        order = sorted(self.players, key=lambda n: (-self.players[n].entrant.rating, n))
        new_number = {old: new for new, old in enumerate(order, start=1)} | {0: 0}
        for player in self.players.values():
            player.cells = [c._replace(opponent=new_number[c.opponent]) for c in player.cells]
            player.rank = ""
        self.players = {new_number[old]: self.players[old] for old in order}

"""A results file as text. Only the games that are wanted are parsed, and only what changed in
them is rewritten: that keeps the user's spelling and comments, and spares a save the seconds
that parsing 10,000 games takes."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from heapq import merge
from itertools import pairwise
from typing import Any, NamedTuple

from chessclock.core.errors import SettingsError
from chessclock.core.text import clean
from chessclock.files.toml import parse_toml
from chessclock.records.toml_edit import comments_in, differences, edited, sections
from chessclock.records.toml_scan import Heading, Scan, occurrences

FORMAT = 1
NEW_FILE = f"format = {FORMAT}\n"
CHECKED_WHOLE_UP_TO = 64_000
SEARCHED_UP_TO = 100  # ids; for more, parsing every game is quicker

Table = dict[str, Any]
Change = Callable[[Table | None], Table]

_NOT_RESULTS = f"it is not a chessclock results file, whose first line would be: format = {FORMAT}"
_PER_MOVE_LIST = r"(?m)^(?:move_times|clocks) = \[[-0-9., \r\n]*\](?=[ \t\r]*[#\n])"
_ESCAPED_ASCII = r"\\(?:(?:u00|U000000|x)[2-7]|\s)"


class _Block(NamedTuple):
    """From a `[[games]]` to the next, or the whole of a file whose games are inline tables."""

    start: int
    end: int
    games: list[Table]


class _Copy(NamedTuple):
    block: _Block
    index_in_block: int

    @property
    def table(self) -> Table:
        return self.block.games[self.index_in_block]


def games_in(text: str, per_move: bool = True) -> list[Table]:
    """The games as plain tables. Without the per-move lists it takes a third of the time."""
    if not per_move:
        scan = Scan(text)

        def blank(found: re.Match[str]) -> str:
            return found[0] if scan.in_string(found.start()) else "\n" * found[0].count("\n")

        text = re.sub(_PER_MOVE_LIST, blank, text)
    try:
        data = parse_toml(text)
    except SettingsError:
        if re.search(r"(?:^|[\r\n])[ \t]*(?:format\s*=|\[+\s*games\b)", text):
            raise
        raise SettingsError(_NOT_RESULTS) from None
    if not data:
        return []
    version, games = data.get("format"), data.get("games", [])
    if type(version) is int and version > FORMAT:
        raise SettingsError(f"it has format {version}, from a newer chessclock; upgrade to use it")
    has_tables = isinstance(games, list) and all(isinstance(game, dict) for game in games)
    if version != FORMAT or not has_tables:
        raise SettingsError(_NOT_RESULTS)
    return list(games)


def dump(table: Table) -> str:
    return sections(("games", 0), table) + "\n"


def revision_of(table: Table) -> int:
    try:
        return int(table.get("revision", 1))
    except (TypeError, ValueError, OverflowError):
        raise SettingsError(f"game {_id_of(table)[:8]}: revision should be a number") from None


class ResultsText:
    def __init__(self, text: str) -> None:
        self._text = text
        self._scan = Scan(text)
        self._first = next(filter(_opens_a_game, self._scan.headings()), None)
        self._newline = "\r\n" if "\r\n" in text[:1000] else "\n"

    def check(self) -> None:
        """Raise unless games can be added. Of a long file only the head and the end are read."""
        if self._first is None or len(self._text) <= CHECKED_WHOLE_UP_TO:
            games_in(self._text)
        else:
            games_in(self._text[: self._first.end])
            self._block_around(len(self._text))

    def find(self, ids: Collection[str]) -> dict[str, Table]:
        return {game_id: copy.table for game_id, copy in self._copies(ids).items()}

    def changed(self, changes: Mapping[str, Change]) -> str:
        """Return the text with each game made `change(its table)`, or `change(None)` added."""
        copies, added = self._copies(changes), []
        edits: dict[int, tuple[_Block, list[Table]]] = {}
        for game_id, change in changes.items():
            if copy := copies.get(game_id):
                _, games = edits.setdefault(copy.block.start, (copy.block, [*copy.block.games]))
                games[copy.index_in_block] = change(copy.table)
            else:
                added.append(change(None))
        pieces, done = [], 0
        for start, (block, games) in sorted(edits.items()):
            pieces += [self._text[done:start], self._edited(block, games)]
            done = block.end
        text = "".join([*pieces, self._text[done:]])
        if not added:
            return text
        return (ResultsText(text) if edits else self)._with_games(added)

    def _with_games(self, tables: list[Table]) -> str:
        text, gap = self._text, ""
        if self._first is None:
            data = parse_toml(text)
            if games := data.get("games"):
                return self._edited(_Block(0, len(text), games), [*games, *tables])
            if not data:
                gap = ("\n" if text.strip() else "") + NEW_FILE
            elif "games" in data:  # `games = []` would forbid the heading
                text = edited(text, data, {k: v for k, v in data.items() if k != "games"})
        gap += "\n" if (gap or text).endswith("\n") else "\n\n"
        addition = (gap + "\n".join(map(dump, tables))).replace("\n", self._newline)
        _confirm(addition if self._first else text + addition, tables)
        return text + addition

    def _edited(self, block: _Block, games: list[Table]) -> str:
        old = self._text[block.start : block.end]
        new = edited(old, {"games": block.games}, {"games": games}, self._newline)
        _confirm(new, games, comments_kept=sorted(comments_in(new)) == sorted(comments_in(old)))
        return new

    def _copies(self, ids: Collection[str]) -> dict[str, _Copy]:
        """Of each game, the copy that counts: the first one at the highest revision."""
        best: dict[str, _Copy] = {}
        for block in self._blocks_that_may_hold(ids):
            for index, table in enumerate(block.games):
                if (game_id := _id_of(table)) in ids:
                    rival = best.get(game_id)
                    if rival is None or revision_of(table) > revision_of(rival.table):
                        best[game_id] = _Copy(block, index)
        return best

    def _blocks_that_may_hold(self, ids: Collection[str]) -> Iterator[_Block]:
        text = self._text
        if self._first is None:
            yield _Block(0, len(text), games_in(text))
            return
        places: Iterable[int]
        if len(ids) <= SEARCHED_UP_TO and all(re.fullmatch(r"[\w-]+", i, re.A) for i in ids):
            escapes = re.finditer(_ESCAPED_ASCII, text) if "\\" in text else ()
            places = merge((e.start() for e in escapes), *(occurrences(text, i) for i in ids))
        else:
            places = (heading.end for heading in self._scan.headings())
        done = self._first.start
        for place in places:
            if place >= done:
                yield (block := self._block_around(place))
                done = block.end

    def _block_around(self, position: int) -> _Block:
        line_end = self._text.find("\n", position) + 1 or len(self._text)
        start = next(filter(_opens_a_game, self._scan.array_headings_before(line_end))).start
        following = next(filter(_opens_a_game, self._scan.headings(line_end)), None)
        end = following.start if following else len(self._text)
        own = _without_other_tables(self._text[start:end])
        try:
            games = parse_toml(own)["games"]
        except SettingsError:  # again, to fail at the right line
            games = parse_toml("\n" * self._text.count("\n", 0, start) + own)["games"]
        return _Block(start, end, games)


def _opens_a_game(heading: Heading) -> bool:
    return heading.is_array and heading.keys == ("games",)


def _id_of(table: Table) -> str:
    return clean(str(table.get("id", "")))


def _without_other_tables(text: str) -> str:
    """The user's own tables may stand amid a game's, and may not parse away from their like."""
    headings = [*Scan(text).headings(), Heading(len(text), len(text), (), False)]
    pieces = [text[: headings[0].start]]
    for heading, following in pairwise(headings):
        section = text[heading.start : following.start]
        pieces.append(section if heading.keys[0] == "games" else "\n" * section.count("\n"))
    return "".join(pieces)


def _confirm(text: str, games: list[Table], comments_kept: bool = True) -> None:
    """The parser has the last word on an edit, before it can cost anything."""
    try:
        found = parse_toml(_without_other_tables(text)).get("games")
    except SettingsError:
        found = None
    if any(differences(found, games)) or not comments_kept:
        raise SettingsError("the game would not read back as it should, so nothing was changed")

"""A results file as text. Games are cut out and put back by id, never re-serialised as a whole:
that keeps the user's comments, and spares a save the seconds that parsing 10,000 games takes."""

import re
from typing import Any

from chessclock.core.errors import SettingsError
from chessclock.settings.files import STRING_OR_COMMENT, parse_toml

FORMAT = 1
NEW_FILE = f"format = {FORMAT}\n"
CHECKED_WHOLE_UP_TO = 64_000

_HEADING = re.compile(r"^[ \t]*\[\[[ \t]*games[ \t]*\]\]", re.M)
_PER_MOVE_LIST = re.compile(r"^(?:move_times|clocks) = \[[-0-9., \r\n]*\]", re.M)


def check(text: str) -> None:
    """Raise unless games can be added. Of a long file only the head and the last game are read."""
    if not text:
        return
    first = _HEADING.search(text)
    if first is None:
        games_in(text)
        if "games" in parse_toml(text):
            raise SettingsError("its games are not written as [[games]] tables")
    elif len(text) <= CHECKED_WHOLE_UP_TO:
        games_in(text)
    else:
        last = _block_start(text, len(text))
        games_in(text[: first.start()] + "[[games]]")
        _parse_block(text, last, text[last:])


def games_in(text: str, per_move: bool = True) -> list[dict[str, Any]]:
    """The games as plain tables. Without the per-move lists it takes a third of the time."""
    if not per_move:
        text = _PER_MOVE_LIST.sub(lambda found: "\n" * found[0].count("\n"), text)
    data = parse_toml(text)
    if not data:
        return []
    version, games = data.get("format"), data.get("games", [])
    if type(version) is int and version > FORMAT:
        raise SettingsError(f"it has format {version}, from a newer chessclock; upgrade to use it")
    has_tables = isinstance(games, list) and all(isinstance(game, dict) for game in games)
    if version != FORMAT or not has_tables:
        raise SettingsError(f"it is not a chessclock results file, which starts: format = {FORMAT}")
    return list(games)


def find(text: str, game_id: str) -> tuple[slice, dict[str, Any]] | None:
    """Where a game stands, and its table. Comments after its last value are the next game's."""
    for mention in re.finditer(re.escape(game_id), text):
        start = _block_start(text, mention.start())
        if not _HEADING.match(text, start):
            continue
        following = _HEADING.search(text, mention.end())
        lines = text[start : following.start() if following else len(text)].split("\n")
        while not lines[-1].strip() or lines[-1].lstrip().startswith("#"):
            lines.pop()
        block = "\n".join(lines).rstrip("\r")
        data = _parse_block(text, start, block)
        if data["games"][0].get("id") == game_id:
            if set(data) != {"games"}:
                raise SettingsError(f"another table stands inside game {game_id[:8]}; move it up")
            return slice(start, start + len(block)), data["games"][0]
    return None


def put(text: str, place: slice | None, table: dict[str, Any]) -> str:
    """The text with a game replaced, or else added at the end."""
    newline = "\r\n" if "\r\n" in text[:1000] else "\n"
    heading, _, body = dump(table).partition("\n")
    if place is None:
        if not re.search(r"^[ \t]*[^#\s]", text, re.M):
            text += ("\n" * bool(text.strip()) + NEW_FILE).replace("\n", newline)
        gap = "\n" if text.endswith("\n") else "\n\n"
        return text + f"{gap}{heading}\n{body}".replace("\n", newline)
    comments = [c.rstrip() for c in re.findall(STRING_OR_COMMENT, text[place]) if c[0] == "#"]
    block = "\n".join([heading, *comments, body.rstrip("\n")])
    return text[: place.start] + block.replace("\n", newline) + text[place.stop :]


def dump(table: dict[str, Any]) -> str:
    import tomli_w

    def on_one_line(array: re.Match[str]) -> str:
        return "[" + ", ".join(line.strip(" ,") for line in array[1].splitlines()) + "]"

    text = tomli_w.dumps({"games": [table]})
    return re.sub(r'\[\n((?: +(?:[-0-9.]+|"[\w+#=-]+"),\n)+) *\]', on_one_line, text)


def _block_start(text: str, position: int) -> int:
    """The start of the last `[[games]]` line before a position, or 0."""
    while (position := text.rfind("[[", 0, position)) >= 0:
        line_start = text.rfind("\n", 0, position) + 1
        if _HEADING.match(text, line_start):
            return line_start
    return 0


def _parse_block(text: str, start: int, block: str) -> dict[str, Any]:
    try:
        return parse_toml(block)
    except SettingsError:
        return parse_toml("\n" * text.count("\n", 0, start) + block)  # fails at the right line

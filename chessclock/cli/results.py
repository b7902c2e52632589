"""`chessclock results`"""

import glob
import shutil
from pathlib import Path
from typing import Annotated

import typer

from chessclock.cli import common, options
from chessclock.cli.options import text_option
from chessclock.core.durations import plural
from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.state import DRAW
from chessclock.records import revisions
from chessclock.records.collection import Collection, Filed, collect, matching, standings
from chessclock.records.pgn import to_pgn
from chessclock.records.tables import to_csv, to_json
from chessclock.settings import folders
from chessclock.settings.files import names_a_file, replace_file, shown, why
from chessclock.settings.models import Choices
from chessclock.settings.text import quoted
from chessclock.terminal.report import close_up, columns, summary

app = options.new_app(
    cls=options.ListByDefault, help="List, look at, amend and export saved games."
)

Files = Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", show_default=False)]
FilesAndGame = Annotated[
    list[str] | None, typer.Argument(metavar="[FILE]... GAME", show_default=False)
]
Player = Annotated[str | None, text_option("NAME", "Only games with this in a player's name.")]
Event = Annotated[str | None, text_option("TEXT", "Only games with this in the event's name.")]
Round = Annotated[str | None, text_option("TEXT", "Only games of this round.", "--round")]

_EXPORTS = {"pgn": to_pgn, "csv": to_csv, "json": to_json}
_RESULTS = {"1-0": "1-0", "0-1": "0-1", "*": "*", "white": "1-0", "black": "0-1"}
_RESULTS |= dict.fromkeys((DRAW, "1/2", "½-½", "0.5-0.5", "=", "draw"), DRAW)


@app.command("list")
def list_games(
    files: Files = None,
    player: Player = None,
    event: Event = None,
    round_name: Round = None,
    config: options.ConfigFile = None,
) -> None:
    """List games, oldest first (the default)."""
    games = _filtered(_collect(files, config), player, event, round_name)
    rows: list[tuple[object, ...]] = [
        ("#", "Id", "Started", "Rd", "White", "Black", "Result", "End", "Control", "Event")
    ]
    for number, game, _ in games:
        started, names = f"{game.started:%Y-%m-%d %H:%M}", (game.white.name, game.black.name)
        result = game.result + (" (Black)" if game.winner else "")
        ending = (result, game.termination, game.controls, game.event)
        rows.append((number, game.id[:8], started, game.round, *names, *ending))
    common.say(columns(rows, right=(0,)))


@app.command()
def show(words: FilesAndGame = None, config: options.ConfigFile = None) -> None:
    """Draw one game. GAME is its number or id in the list; without it, the latest."""
    files, which = _split(words)
    game = _collect(files, config).pick(which).in_full()
    common.say(close_up(game, shutil.get_terminal_size().columns))


@app.command("standings")
def show_standings(
    files: Files = None,
    player: Player = None,
    event: Event = None,
    round_name: Round = None,
    config: options.ConfigFile = None,
) -> None:
    """Give the points of every named player."""
    games = _filtered(_collect(files, config), player, event, round_name)
    table = standings(filed.game for filed in games)
    if not table:
        return common.say(["No game has named players. `chessclock results set` names them."])
    places = {row.points: place for place, row in reversed(list(enumerate(table, start=1)))}
    rows: list[tuple[object, ...]] = [
        ("#", "Player", "Points", "Won", "Drawn", "Lost", "No result")
    ]
    for row in table:
        counts = (row.won, row.drawn, row.lost, row.unfinished or "")
        rows.append((places[row.points], row.name, f"{row.points:.1f}", *counts))
    return common.say(columns(rows, right=(0, 2, 3, 4, 5, 6)))


@app.command("set")
def amend(
    words: FilesAndGame = None,
    result: Annotated[
        str | None, text_option("RESULT", "1-0, 0-1, 1/2-1/2 or *.", "--result")
    ] = None,
    white: Annotated[str | None, text_option("NAME", "White's name.")] = None,
    black: Annotated[str | None, text_option("NAME", "Black's name.")] = None,
    event: Annotated[str | None, text_option("TEXT", "The event.")] = None,
    round_name: Annotated[str | None, text_option("TEXT", "The round.", "--round")] = None,
    config: options.ConfigFile = None,
) -> None:
    """Amend a game's result or names. GAME is its number or id in the list."""
    values = common.from_options(
        Choices, white=white, black=black, event=event, round=round_name
    ).given()
    if result is not None:
        if result.lower() not in _RESULTS:
            raise SettingsError(f"--result: {quoted(result)} is not one of 1-0, 0-1, 1/2-1/2, *")
        values["result"] = _RESULTS[result.lower()]
    files, which = _split(words)
    if which is None or not values:
        raise SettingsError(
            "name a game and a change, as in: chessclock results set 3 --result 1-0"
        )
    _, game, path = _collect(files, config, missing_is_error=True).pick(which)
    amended = revisions.amend(path, game.id, values)
    common.say([*summary(amended), f"Saved to {shown(path)} as revision {amended.revision}"])


@app.command()
def export(
    files: Files = None,
    kind: Annotated[str | None, text_option("KIND", "pgn, csv or json.", "--format")] = None,
    output: Annotated[
        Path | None, text_option("FILE", "Instead of standard output.", "--output", "-o")
    ] = None,
    player: Player = None,
    event: Event = None,
    round_name: Round = None,
    config: options.ConfigFile = None,
) -> None:
    """Write games as PGN, CSV or JSON."""
    kind = (kind or (output.suffix[1:] if output else "") or "pgn").lower()
    if kind not in _EXPORTS:
        raise SettingsError(f"--format: {quoted(kind)} is not one of {', '.join(_EXPORTS)}")
    collection = _collect(files, config, per_move=kind != "csv", aside=True)
    games = _filtered(collection, player, event, round_name, aside=True)
    data = _EXPORTS[kind](filed.game for filed in games)
    if output is None:
        return common.write_bytes(data)
    is_source = output.exists() and any(output.samefile(path) for _, _, path in collection.games)
    if is_source or output.suffix.lower() == ".toml":
        raise SettingsError(f"--output: {shown(output)} would take the place of a results file")
    try:
        if output.exists() and not output.is_file():
            output.write_bytes(data)  # a pipe or a device must not be replaced
        else:
            replace_file(output.resolve(), data)
    except OSError as error:
        raise StorageError(f"cannot write {shown(output)}: {why(error)}") from None
    return common.say([f"Wrote {plural(len(games), 'game')} to {shown(output)}"], error=True)


def _split(words: list[str] | None) -> tuple[list[str], str | None]:
    """The files, and the one word that is not a file."""
    games = [word for word in words or () if word.isalnum() and not names_a_file(word)]
    if len(games) > 1:
        raise SettingsError(f"name one game, not {' and '.join(map(quoted, games))}")
    return [word for word in words or () if word not in games], next(iter(games), None)


def _collect(
    files: list[str] | None,
    config: Path | None,
    per_move: bool = False,
    aside: bool = False,
    missing_is_error: bool = False,
) -> Collection:
    """The games in these files. With none, says so (`aside`: on standard error) and exits."""
    # Windows shells leave `*.toml` to the program.
    paths = [Path(name) for word in files or () for name in sorted(glob.glob(word)) or [word]]  # noqa: PTH207
    paths = paths or [
        common.Surroundings.load(config).config.defaults.save or folders.default_results()
    ]
    collection = collect(paths, per_move)
    missing = [path for path in paths if not path.exists()]
    if missing and len(missing) < len(paths):
        raise SettingsError(f"{shown(missing[0])}: no such file")
    if not collection.games:
        where = ", ".join(map(shown, paths)) + (" (no such file)" if missing else "")
        line = f"No games in {where}. `chessclock 5+3 --save FILE` saves one."
        if missing_is_error:
            raise SettingsError(line)
        common.say([line], error=aside)
        raise typer.Exit
    common.say(collection.conflicts, error=True)
    return collection


def _filtered(
    collection: Collection,
    player: str | None,
    event: str | None,
    round_name: str | None,
    aside: bool = False,
) -> list[Filed]:
    games = matching(collection.games, player, event, round_name)
    if not games:
        common.say([f"None of the {plural(len(collection.games), 'game')} matches."], error=aside)
        raise typer.Exit
    return games

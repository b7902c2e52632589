"""The commands of `chessclock results` that change a results file."""

from pathlib import Path
from typing import Annotated

import typer

from chessclock.cli import common, options
from chessclock.cli import game_selection as select
from chessclock.cli.choosing_event import Afresh, Continue, answer_in
from chessclock.cli.options import Black, Event, Round, Text, White, argument, option
from chessclock.core.durations import plural
from chessclock.core.errors import SettingsError
from chessclock.files.paths import shown
from chessclock.records import by_hand, revisions
from chessclock.settings.validation import from_options
from chessclock.view.report import summary

app = typer.Typer()

Result = Annotated[
    Text, option("--result", "RESULT", "1-0, 0-1, 1/2-1/2, 1/2-0, *; forfeits +/-, -/+, -/-.")
]
Bye = Annotated[Text, option("--bye", "POINTS", "A bye's points: 1, 0.5 or 0.")]


@app.command()
def add(
    file: Annotated[Path | None, argument("FILE", "A results file; by default your own.")] = None,
    white: White = None,
    black: Black = None,
    result: Result = None,
    bye: Bye = None,
    event: Event = None,
    round_name: Round = None,
    board: options.Board = None,
    date: Annotated[Text, option("--date", "DATE", "Its day, if not today.")] = None,
    pairings: Annotated[
        Path | None, option("--pairings", "FILE", "Take --board's players from this file.")
    ] = None,
    names: options.Names = None,
    go_on: Continue = False,
    afresh: Afresh = False,
    config: options.ConfigFile = None,
) -> None:
    """Add a forfeit, a bye, or a game that was played on another clock."""
    if pairings is not None:
        from chessclock.cli.event_files import enter_result, results_of

        if white or black or bye or not (board and result):
            raise SettingsError("with --pairings, give --board and --result, and no names or bye")
        entry = from_options(
            by_hand.Entry, result=result, event=event, round=round_name, board=board, date=date
        )
        path = file or results_of(pairings, config)
        common.say(enter_result(pairings, names, path, entry, answer_in(go_on, afresh)))
        return
    if go_on or afresh:
        raise SettingsError("--continue and --afresh are about an event; add --pairings FILE")
    given = {"white": white, "black": black, "result": result, "bye": bye, "event": event}
    new = from_options(by_hand.NewGame, **given, round=round_name, board=board, date=date)
    game, path = new.as_record(), file or select.default_file(config)
    revisions.save(path, game)
    common.say([*summary(game), f"Saved to {shown(path)} as game {game.id[:8]}"])


@app.command("set")
def amend(
    words: select.FilesAndGame = None,
    result: Result = None,
    bye: Bye = None,
    white: White = None,
    black: Black = None,
    event: Event = None,
    round_name: Round = None,
    config: options.ConfigFile = None,
) -> None:
    """Amend a game's result or names. GAME is its number or id in the list."""
    given = {"white": white, "black": black, "result": result, "bye": bye, "event": event}
    changes = from_options(by_hand.Changes, **given, round=round_name)
    files, which = select.files_and_game(words)
    if which is None or not changes.given():
        raise SettingsError(
            "name a game and a change, as in: chessclock results set 3 --result 1-0"
        )
    filed = select.games_in(files, config, missing_is_error=True).pick(which)
    game = changes.apply(filed)
    common.say([*summary(game), f"Saved to {shown(filed.path)} as revision {game.revision}"])


@app.command()
def remove(words: select.FilesAndGame = None, config: options.ConfigFile = None) -> None:
    """Take a game out of every list and table. GAME is its number or id in the list."""
    files, which = select.files_and_game(words)
    if which is None:
        raise SettingsError("name a game, as in: chessclock results remove 3")
    found = select.games_in(files, config, missing_is_error=True)
    filed = found.pick(which)
    where = ", ".join(map(shown, by_hand.remove(found, filed)))
    undo = "To bring it back, delete its line `removed = true`."
    common.say([*summary(filed.game), f"Removed game {filed.game.id[:8]} from {where}. {undo}"])
    if filed.game.round:
        common.warn(
            "note: if a pairings file has this result already, it still counts there. "
            "To correct it, use `chessclock results add --pairings`"
        )


@app.command()
def rename(
    words: Annotated[
        list[str] | None,
        argument("FILE... OLD NEW", "Results files, the name, and its new spelling."),
    ] = None,
    config: options.ConfigFile = None,
) -> None:
    """Change a player's name in every game."""
    if words is None or len(words) < 2:
        raise SettingsError("give two names, as in: chessclock results rename Anna Ana")
    *files, old, new = words
    counts = by_hand.rename(select.games_in(files, config, missing_is_error=True), old, new)
    common.say(f"Renamed in {plural(n, 'game')} of {shown(path)}" for path, n in counts.items())


@app.command()
def restore(
    files: Annotated[
        list[str] | None, argument("FILE", "Results files; by default all that were played with.")
    ] = None,
) -> None:
    """Put back the games of the last 30 days that a results file has lost."""
    from chessclock.tournament.event.restoring import restore_games

    restored = restore_games(select.paths_named(files))
    lines = [f"Put back {plural(n, 'game')} in {shown(path)}" for path, n in restored.items() if n]
    common.say(lines or ["No game is missing."])

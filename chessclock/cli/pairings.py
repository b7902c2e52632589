"""`chessclock pairings`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from chessclock.cli import common, options, rounds
from chessclock.cli.options import Text, argument, flag, option
from chessclock.core.durations import plural
from chessclock.core.errors import SettingsError
from chessclock.files.output import Kind, Output, starts_like
from chessclock.files.paths import shown
from chessclock.terminal.render.theme import theme_for

app = typer.Typer(help="Make, show and fill in pairings files.", no_args_is_help=True)

_CSV_HEADER = r"round,board,white,black,result\r?\n"
_ONE_ROUND = (
    Kind("text", starts_like(r".*Round .*\n(.*\n)?Board +White")),
    Kind("json", starts_like(r'\{"round": ')),
    Kind("csv", starts_like(rf"{_CSV_HEADER}([^,]*),.*\n(\1,.*\n)*\Z")),
    Kind("html", starts_like(r'(?s)<!doctype html>.*<table class="by-board">')),
)


@app.command()
def show(
    file: options.PairingsFile,
    round_name: Annotated[
        Text, option("--round", "N", "By default the round that is being played.")
    ] = None,
    format_name: Annotated[Text, option("--format", "KIND", "text, json, csv or html.")] = None,
    output: options.OutputFile = None,
    force: options.Force = False,
    names: options.Names = None,
) -> None:
    """Show a round as it was understood, or make a page of it to print."""
    from chessclock.cli.event_files import event_so_far, present_round
    from chessclock.tournament.exports import pairings_csv, round_json
    from chessclock.tournament.files import read_tournament
    from chessclock.tournament.round_page import round_page
    from chessclock.tournament.tables import round_lines
    from chessclock.tournament.text_file import naming

    target = Output.choose(_ONE_ROUND, output, format_name, force, inputs=[file, names])
    event = event_so_far(file, read_tournament(file, names))
    tournament = replace(event.tournament, name=event.title)
    with naming(file):
        round_ = (
            present_round(file, event) if round_name is None else tournament.pick_round(round_name)
        )
    common.say([*tournament.notes, *(f"Not counted: {each}" for each in event.doubts)], error=True)
    if newer := [each for each in round_.boards if event.score(each) != each.score]:
        common.warn(
            f"note: the saved games have a newer result for {plural(len(newer), 'board')} than "
            "this file has. `chessclock pairings fill` writes them in"
        )
    if target.format == "text":
        ascii_only = theme_for().ascii and output is None
        common.deliver(target, round_lines(tournament, round_, ascii_only))
    elif target.format == "html":
        common.deliver(target, round_page(tournament, round_))
    elif target.format == "csv":
        common.deliver(target, pairings_csv([round_], tournament.scoring))
    else:
        common.deliver(target, round_json(round_))


@app.command("round-robin")
def make_round_robin(
    names: Annotated[Path, argument("PLAYERS", "A list of the players.")],
    double: Annotated[bool, flag("--double", "Play twice, with colours reversed.")] = False,
    output: options.OutputFile = None,
    force: options.Force = False,
) -> None:
    """Pair everybody with everybody, by FIDE's Berger tables."""
    from chessclock.tournament.berger import MAX_PLAYERS, round_robin
    from chessclock.tournament.event.opening import beginning_an_event
    from chessclock.tournament.exports import pairings_csv
    from chessclock.tournament.files import unplayed_pairings
    from chessclock.tournament.rosters import read_players

    entrants, report = read_players(names)
    if not 2 <= len(entrants) <= MAX_PLAYERS:
        common.say(report if len(entrants) < 2 else [], error=True)
        raise SettingsError(
            f"{shown(names)}: it has {plural(len(entrants), 'name')}; "
            f"a round robin takes 2 to {MAX_PLAYERS}, one a line"
        )
    target = Output.choose([unplayed_pairings("csv")], output, force=force, inputs=[names])
    common.say(report, error=True)
    paired = round_robin([each.name for each in entrants], double)
    size = f"{plural(len(paired.rounds), 'round')} on {plural(len(entrants) // 2, 'board')}"
    content = pairings_csv(paired.rounds, paired.scoring)
    with beginning_an_event(output, common.warn):
        common.deliver(target, content, f"{len(entrants)} players, {size}")


app.add_typer(rounds.app)

"""The commands of `chessclock pairings` that take an event from one round to the next."""

from pathlib import Path
from typing import Annotated, Any

import typer

from chessclock.cli import common, options
from chessclock.cli.game_selection import Date, Event, Since, Until
from chessclock.cli.options import Text, argument, flag, option
from chessclock.core.durations import plural
from chessclock.core.errors import SettingsError
from chessclock.files.output import Output
from chessclock.settings.models import Choices
from chessclock.settings.validation import from_options

app = typer.Typer()

_WITHOUT_A_PAIRING = (
    "You can end the event here: `chessclock results standings` ranks it as it stands.\n"
    "Or change who plays this round, with --add, --absent or --half-bye, and try again."
)


Results = Annotated[
    list[str] | None, argument("RESULTS", "Results files; by default the event's own.")
]


def _players(name: str, metavar: str, text: str) -> Any:
    return option(name, metavar, text, "Who plays (each may be repeated)")


@app.command()
def swiss(
    players: Annotated[Path, argument("PLAYERS", "A list or a workbook, with any ratings.")],
    rounds: Annotated[int, option("--rounds", "N", "How many rounds.", min=1, max=99)],
    output: Annotated[Path, option("--output -o", "FILE.trf", "The pairings file to make.")],
    event: Annotated[Text, option("--event", "TEXT", "The event's name.")] = None,
    force: options.Force = False,
) -> None:
    """Start a Swiss, and pair its first round.

    The pairing is by FIDE's Dutch system, through gacrux (www.gacrux.no).
    """
    from chessclock.tournament.event.opening import beginning_an_event
    from chessclock.tournament.files import unplayed_pairings
    from chessclock.tournament.rosters import read_players
    from chessclock.tournament.swiss.rounds import new_swiss

    target = Output.choose([unplayed_pairings("trf")], output, force=force, inputs=[players])
    entrants, report = read_players(players)
    data, notes = new_swiss(entrants, rounds, from_options(Choices, event=event).event)
    common.say([*report, *notes], error=True)
    with beginning_an_event(output, common.warn):
        common.deliver(target, data, f"{len(entrants)} players, {plural(rounds, 'round')}")
    _show_latest_round(output)


@app.command("next")
def next_round(
    file: Annotated[Path, argument("FILE.trf", "A Swiss that states its number of rounds.")],
    results: Results = None,
    again: Annotated[bool, flag("--again", "Pair the latest round anew instead.")] = False,
    add: Annotated[
        list[str] | None, _players("--add", "NAME[:RATING]", "Comes late, or comes back.")
    ] = None,
    absent: Annotated[list[str] | None, _players("--absent", "NAME", "Misses this round.")] = None,
    half_bye: Annotated[
        list[str] | None, _players("--half-bye", "NAME", "Misses it, for half a point.")
    ] = None,
    withdraw: Annotated[
        list[str] | None, _players("--withdraw", "NAME", "Plays no further round.")
    ] = None,
    config: options.ConfigFile = None,
) -> None:
    """Fill in a Swiss's results, and pair its next round in the same file."""
    from chessclock.cli.event_files import event_in, games_so_far
    from chessclock.tournament.files import read_tournament
    from chessclock.tournament.swiss import rounds

    added = [rounds.read_entrant(*_name_and_rating(each)) for each in add or ()]
    entries = rounds.Entries(added, absent or (), half_bye or (), withdraw or ())
    try:
        if (said := rounds.pair_first(file, entries)) is None:
            event = event_in({file: read_tournament(file)}, games_so_far(file, results, config))
            common.say(event.tournament.notes, error=True)
            common.say((f"Not counted: {each}" for each in event.doubts), error=True)
            said = (rounds.pair_again if again else rounds.pair_next)(file, event, entries)
    except rounds.NoLegalPairingError as error:
        raise SettingsError(f"{error}. Nothing was changed.\n{_WITHOUT_A_PAIRING}") from None
    common.say(said)
    _show_latest_round(file)


def _name_and_rating(typed: str) -> tuple[str, str]:
    name, colon, rating = typed.rpartition(":")
    return (name, rating) if colon else (typed, "")


def _show_latest_round(file: Path) -> None:
    from chessclock.tournament.files import read_tournament
    from chessclock.tournament.tables import round_lines

    tournament = read_tournament(file)
    common.say(round_lines(tournament, tournament.rounds[-1]))


@app.command()
def fill(
    file: options.PairingsFile,
    results: Results = None,
    output: options.OutputFile = None,
    force: Annotated[bool, flag("--force", "Replace whatever is there, even FILE.")] = False,
    names: options.Names = None,
    event: Event = None,
    since: Since = None,
    until: Until = None,
    date: Date = None,
    config: options.ConfigFile = None,
) -> None:
    """Write FILE again with the results filled in. Every other byte stays as it was."""
    from chessclock.cli.event_files import event_in, games_so_far
    from chessclock.tournament.event import memory
    from chessclock.tournament.event.fill_report import fill_lines, moved_boards
    from chessclock.tournament.files import PairingsFile, read_tournament

    source = PairingsFile.read(file, names)
    target = Output.choose([source.kind(names)], output, force=force, inputs=[file, names])
    saved = games_so_far(file, results, config)
    found = event_in({file: source.tournament}, saved, event, since=since, until=until, date=date)
    common.deliver(target, source.filled_for(target, found.matching.scores))
    if output is not None:
        memory.share(file, output)
        if source.document.format == "trf":
            common.say(moved_boards(source.tournament, read_tournament(output)), error=True)
    common.say(source.tournament.notes, error=True)
    files = {filed.game.id: filed.path for filed in saved.games}
    common.say(fill_lines(found, file, files), error=output is None)
    if found.matching.objections(source.tournament):
        raise typer.Exit(1)

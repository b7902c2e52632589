"""From the files that a command names to their `Event`."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from chessclock.cli import common
from chessclock.cli.choosing_event import continue_or_afresh
from chessclock.cli.game_selection import default_file, paths_named
from chessclock.core.durations import plural
from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.text import quoted
from chessclock.files.paths import shown
from chessclock.records import slips
from chessclock.records.by_hand import Entry
from chessclock.records.collection import Collection, Filed, collect
from chessclock.records.filters import Filters
from chessclock.records.results_file import check_writable
from chessclock.records.revisions import is_later
from chessclock.settings.validation import from_options
from chessclock.tournament.event.belonging import as_it_stands, other_titles
from chessclock.tournament.event.event import Event
from chessclock.tournament.event.keeper import Keeper, safe_games
from chessclock.tournament.event.memory import Memory, noted_games, recall
from chessclock.tournament.event.opening import Answer, Opening
from chessclock.tournament.model import Round, Score, Tournament


def event_in(
    pairings: dict[Path, Tournament],
    collection: Collection,
    event: str | None = None,
    **days: str | None,
) -> Event:
    """Return the event of these pairings files. `days` are since, until and date."""
    filters = from_options(Filters, event=event, **days)
    games = [filed for filed in collection.games if filters.admit(filed.game)]
    saved = [filed.game for filed in games]
    found = Event.of_files(pairings, saved, all_days=bool(filters.since or filters.date))
    common.say(
        slips.warnings([each for each in games if each.game.id in found.records]), error=True
    )
    _mention_borrowed_games(pairings, found)
    return found


def _mention_borrowed_games(pairings: Iterable[Path], event: Event) -> None:
    """Say which results are counted although they may be another event's."""
    noted = noted_games()
    used = [event.matching.records[pairing] for pairing in event.matching.scores]
    # A file that no hall has opened may be a renamed one, or last week's pairings again.
    if not any(map(recall, pairings)) and (borrowed := [g for g in used if g.id in noted]):
        common.warn(
            f"note: counting {plural(len(borrowed), 'result')} that a pairings file of another "
            f"name had on {borrowed[-1].started.date()}"
        )
    from_elsewhere = (game for game in (*used, *event.matching.unlisted) if game.id not in noted)
    for title in sorted(other_titles(event.tournament, from_elsewhere)):
        common.warn(f"note: counting games of {quoted(title)} for {quoted(event.tournament.name)}")


def games_so_far(
    pairings: Path, files: list[str] | None, config: Path | None, or_the_usual_file: bool = True
) -> Collection:
    """With no files named, read those that the event was played with, or else the usual one."""
    paths = paths_named(files)
    if missing := [path for path in paths if not path.exists()]:
        raise SettingsError(f"{shown(missing[0])}: no such file")
    known = recall(pairings)
    paths = paths or (known.results if known else [])
    collection = collect([default_file(config)] if or_the_usual_file and not paths else paths)
    common.say(collection.conflicts, error=True)
    return _with_lost_games(collection, known) if known else collection


def _with_lost_games(collection: Collection, known: Memory) -> Collection:
    """Add what the results files have lost since the event saved it, as the hall would."""
    games = {filed.game.id: filed for filed in collection.games}
    for path in collection.paths:
        lost = [
            game
            for game in safe_games(known.safe_copy(path)).values()
            if game.id not in collection.removed
            if is_later(game, games[game.id].game if game.id in games else None)
        ]
        games |= {game.id: Filed(0, game, path) for game in lost}
        if lost:
            common.warn(
                f"warning: {shown(path)} has lost {plural(len(lost), 'game')} or corrections, "
                "which count all the same. `chessclock results restore` puts them back"
            )
    counted = (filed for filed in games.values() if not filed.game.removed)
    return collection._replace(games=sorted(counted, key=lambda filed: filed.game.started))


def event_so_far(pairings: Path, tournament: Tournament) -> Event:
    """Return the event that this machine has played. A damaged results file is only reported."""
    try:
        saved = games_so_far(pairings, None, None, or_the_usual_file=False).games
    except StorageError as error:
        common.warn(f"warning: {error}")
        saved = []
    return Event.of_files({pairings: tournament}, [filed.game for filed in saved])


def results_of(pairings: Path, config: Path | None) -> Path:
    known = recall(pairings)
    return known.results[-1] if known and known.results else default_file(config)


def present_round(pairings: Path, event: Event) -> Round:
    """A hall may have gone on past a round that has a postponed game."""
    known = as_it_stands(event.tournament, recall(pairings))
    return event.first_open_round(known.round if known else "")


def enter_result(
    pairings: Path, names: Path | None, results: Path, entry: Entry, answer: Answer | None
) -> list[str]:
    """Give a board its result, as R does in a hall. Return what was done."""
    assert entry.result is not None
    check_writable(results)
    keeper = Keeper(pairings, results.absolute(), names, entry.event or "")
    files = pairings, keeper.tournament(), keeper.results, keeper.saved()
    if told := Opening(*files, answer, partial(_ask, pairings), is_one_board=True).decide():
        common.warn(told)
    event = keeper.read()
    round_ = (
        event.tournament.pick_round(entry.round) if entry.round else present_round(pairings, event)
    )
    if (pairing := round_.board(entry.board or 0)) is None:
        raise SettingsError(f"round {round_.name} of {shown(pairings)} has no board {entry.board}")
    old, new = event.score(pairing), Score(*entry.result)
    if old.known and not entry.round:
        raise SettingsError(
            f"{pairing} has {old} already. To correct it, add --round {round_.name}"
        )
    if not new.known and event.score_in_the_file(pairing).known:
        raise SettingsError(
            f"{pairing} has its result in {shown(pairings)}, so it can only be corrected"
        )
    keeper.enter(event, pairing, entry.result, entry.date)
    keeper.read()
    if keeper.fault:
        raise StorageError(keeper.fault)
    instead = f", in place of {old}" if old.known and old != new else ""
    game = f"{pairing.white} {new} {pairing.black}{instead}"
    return [f"Round {pairing.round}, board {pairing.board}: {game}", f"Saved to {shown(results)}"]


def _ask(pairings: Path, found: str) -> Answer | None:
    """A wrong guess about a file that is new to us could not be taken back, so none is made."""
    answer = continue_or_afresh(found)
    if answer is None and recall(pairings) is None:
        raise SettingsError(f"nothing was entered. {found} Add --continue or --afresh")
    return answer

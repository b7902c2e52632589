"""Makes a Swiss, changes who is in it, and pairs its rounds.

The TRF is the event's whole state. A player who misses a round has a Z there, and one with a
half-point bye an H, also in a round that is not paired yet. A player who has withdrawn has a Z in
every round to come. Each change is made on a `Draft`, and the file is replaced only at the end.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chessclock.core.durations import plural
from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.text import quoted
from chessclock.files import folders
from chessclock.files.output import Output
from chessclock.files.paths import shown
from chessclock.files.text import Decoded, decode
from chessclock.records.names import player_key
from chessclock.settings.fields import short_text
from chessclock.tournament.event.event import Event
from chessclock.tournament.files import PairingsFile
from chessclock.tournament.formats.trf import Trf
from chessclock.tournament.formats.trf_players import RoundCell
from chessclock.tournament.model import Entrant, round_key
from chessclock.tournament.swiss.draft import Draft, Player
from chessclock.tournament.swiss.gacrux import pairs_for
from chessclock.tournament.text_file import TextFile

MAX_PLAYERS = 1000
_ABSENT, _HALF_BYE, _BYE = (RoundCell(code=code) for code in "ZHU")
_MOST_LISTED = 20
_NO_NUMBER_OF_ROUNDS = 'it does not state its number of rounds. Add a line such as "XXR 5"'


class NoLegalPairingError(SettingsError):
    pass


class Entries(NamedTuple):
    """Changes to who plays, from the round that is paired next."""

    add: Sequence[Entrant] = ()  # One who is in the event already comes back.
    absent: Sequence[str] = ()
    half_bye: Sequence[str] = ()
    withdraw: Sequence[str] = ()


def read_entrant(name: str, rating: str) -> Entrant:
    """Check a new player's name and rating, as they were typed."""
    name, rating = " ".join(short_text(name).split()), rating.strip()
    if not player_key(name):
        raise SettingsError("a player needs a name")
    if not re.fullmatch("[0-9]{0,4}", rating):
        raise SettingsError(f"{quoted(rating)} is not a rating, such as 1650")
    return Entrant(name, int(rating or 0))


def new_swiss(entrants: list[Entrant], rounds: int, title: str) -> tuple[bytes, list[str]]:
    """Return a TRF with round 1 paired, and what the organiser should know of it."""
    _check_size(len(entrants))
    head = [f"012 {title}".rstrip(), "092 Individual: Swiss-System", "142", "152 W", "XXR", ""]
    draft = Draft(Decoded("\n".join(head), "utf_8", b""), rounds)
    draft.add(entrants)
    _pair(draft, 1)
    most = len(entrants) + len(entrants) % 2 - 1
    if rounds > most or rounds >= max(3, most - 1):
        draft.notes.append(
            f"warning: {plural(len(entrants), 'player')} often cannot be paired for {rounds} Swiss "
            f"rounds. A round robin of {plural(most, 'round')} always works: "
            "`chessclock pairings round-robin`"
        )
    return _checked(draft), draft.notes


def is_swiss(source: PairingsFile) -> bool:
    """Return whether chessclock can pair this file's rounds."""
    tournament = source.tournament
    is_trf = source.document.format == "trf"
    return is_trf and bool(tournament.planned_rounds) and not tournament.round_robin


def pair_first(path: Path, entries: Entries) -> list[str] | None:
    """Pair round 1 of a TRF that has only its players. Return None for any other file."""
    source = TextFile.read(path).source
    trf = Trf.of(source.text)
    if trf is None or trf.paired_rounds:
        return None
    if not (rounds := trf.tournament().planned_rounds):
        raise SettingsError(f"{shown(path)}: {_NO_NUMBER_OF_ROUNDS}")
    return _pair_round(path, Draft(source, rounds), entries, 1, "is paired")


def pair_next(path: Path, event: Event, entries: Entries) -> list[str]:
    """Fill in the results and pair the following round. Return what was done."""
    draft = _draft(path, event)
    if missing := [p for each in event.tournament.rounds for p in event.missing(each)]:
        lines = [f"  {pairing}" for pairing in missing[:_MOST_LISTED]]
        if len(missing) > _MOST_LISTED:
            lines.append(f"  and {len(missing) - _MOST_LISTED} more")
        count = plural(len(missing), "result")
        raise SettingsError("\n".join([f"nothing was paired, because of {count} missing:", *lines]))
    if doubts := [each for each in event.doubts if each.pairing]:
        raise SettingsError(f"nothing was paired, because a result is in doubt: {doubts[0]}")
    number = draft.paired_rounds + 1
    played = (game for game in event.matching.unlisted if game.black and game.result != "*")
    if any(round_key(g.round) == str(number) for g in played):
        hint = f" The one that was last written here is {shown(_copy_of(path))}"
        raise SettingsError(
            f"nothing was paired, because games of round {number} are saved already, and "
            f"{shown(path)} lacks that round. Is it an older copy?"
            + (hint if _copy_of(path).exists() else "")
        )
    if number > draft.rounds:
        fill_in(path, event)
        return [
            f"All {plural(draft.rounds, 'round')} are played, and their results are in the file."
        ]
    return _pair_round(path, draft, entries, number, "is paired")


def pair_again(path: Path, event: Event, entries: Entries) -> list[str]:
    """Pair the latest round anew, if none of its games has a result."""
    draft, latest = _draft(path, event), event.tournament.rounds[-1]
    if played := [pairing for pairing in latest.boards if event.score(pairing).known]:
        raise SettingsError(f"round {latest.name} cannot be paired again: {played[0]} has a result")
    number = draft.paired_rounds
    for player in draft.players.values():
        if player.cell(number).opponent or player.cell(number) == _BYE:
            player.put(number, RoundCell())
    return _pair_round(path, draft, entries, number, "is paired again")


def change_entries(path: Path, event: Event, entries: Entries) -> list[str]:
    """Note the changes for the next round, without pairing it."""
    draft = _draft(path, event)
    if draft.paired_rounds >= draft.rounds:
        raise SettingsError(f"round {draft.rounds} is the last, so there is no round to change")
    _change(draft, entries, draft.paired_rounds + 1)
    _replace(path, draft)
    return draft.notes


def end_event(path: Path, event: Event) -> str:
    """Make the latest round the last."""
    draft = _draft(path, event)
    draft.rounds = draft.paired_rounds
    for player in draft.players.values():
        del player.cells[draft.rounds :]
    _replace(path, draft)
    return ""


def fill_in(path: Path, event: Event) -> str:
    """Write the last round's results, which no pairing of a next round will bring into the file."""
    if event.matching.scores:
        _replace(path, _draft(path, event))
    return ""


def _pair_round(path: Path, draft: Draft, entries: Entries, number: int, done: str) -> list[str]:
    _change(draft, entries, number)
    _pair(draft, number)
    _replace(path, draft)
    return [f"Round {number} of {draft.rounds} {done}.", *draft.notes]


def _draft(path: Path, event: Event) -> Draft:
    source = PairingsFile.read(path)
    if not is_swiss(source):
        raise SettingsError(f"{shown(path)}: {_why_not_swiss(source)}")
    if source.tournament.rounds != event.tournament.rounds:
        raise StorageError(f"{shown(path)} has just changed, so nothing was done. Try again")
    _check_size(len(source.tournament.entrants))
    filled = decode(source.filled(event.matching.scores))
    draft = Draft(filled, source.tournament.planned_rounds or 0)
    draft.keep_boards(source.tournament.pairings)
    return draft


def _why_not_swiss(source: PairingsFile) -> str:
    if source.document.format != "trf" or source.tournament.round_robin:
        return "only a Swiss in a TRF can be paired here. `chessclock pairings swiss` makes one"
    return _NO_NUMBER_OF_ROUNDS


def _check_size(players: int) -> None:
    if not 2 <= players <= MAX_PLAYERS:
        raise SettingsError(
            f"chessclock pairs a Swiss of 2 to {MAX_PLAYERS} players, not {players}"
        )


def _change(draft: Draft, entries: Entries, number: int) -> None:
    """Apply the changes from this round on."""
    new = [entrant for entrant in entries.add if draft.find(entrant.name) is None]
    _check_size(len(draft.players) + len(new))
    draft.add(new)
    to_come = range(number, draft.rounds + 1)
    for entrant in entries.add:
        player = draft.named(entrant.name)
        if entrant in new:
            player.cells = [_ABSENT] * (number - 1)
        elif all(player.cell(each) == RoundCell() for each in to_come):
            raise SettingsError(f"{quoted(player.entrant.name)} is playing already")
        del player.cells[number - 1 :]
        _tell(draft, player, f"{'joins' if entrant in new else 'is back'} in round {number}")
    for name in entries.withdraw:
        for each in to_come:
            draft.named(name).put(each, _ABSENT)
        _tell(draft, draft.named(name), f"has withdrawn before round {number}")
    for names, cell, words in (
        (entries.absent, _ABSENT, "is absent"),
        (entries.half_bye, _HALF_BYE, "has a half-point bye"),
    ):
        for name in names:
            draft.named(name).put(number, cell)
            _tell(draft, draft.named(name), f"{words} in round {number}")


def _tell(draft: Draft, player: Player, what: str) -> None:
    draft.notes.append(f"{player.entrant.name} {what}.")


def _pair(draft: Draft, number: int) -> None:
    present = {n for n, player in draft.players.items() if player.cell(number) == RoundCell()}
    if len(present) < 2:
        raise NoLegalPairingError(f"round {number} has {plural(len(present), 'player')} to pair")
    pairs = pairs_for(draft.for_gacrux(), number)
    if not pairs:
        raise NoLegalPairingError(
            f"round {number} has no legal pairing: every way would repeat a game, a bye or a "
            "colour too often"
        )
    paired = [each for pair in pairs for each in pair if each]
    if len(set(paired)) < len(paired) or not present.issuperset(paired):
        raise StorageError("gacrux paired a player who is not present, so nothing was changed")
    for each in present:  # The file's own lines, such as XXZ, may keep a player out.
        draft.players[each].put(number, _ABSENT)
    for board, (white, black) in enumerate(pairs, start=1):
        draft.players[white].put(number, RoundCell(black, "w") if black else _BYE)
        if black:
            draft.players[black].put(number, RoundCell(white, "b"))
            draft.players[white].boards[number] = board


def _replace(path: Path, draft: Draft) -> None:
    data = _checked(draft)
    Output(path, "trf").write(data)
    with suppress(StorageError):
        Output(_copy_of(path), "trf").write(data)


def _copy_of(path: Path) -> Path:
    """Pairings cannot be made again from the results, so the state folder has a copy."""
    return folders.events() / f"{folders.name_for(path)}.trf"


def _checked(draft: Draft) -> bytes:
    """Return the file's bytes, once they have been read back as the same players."""
    data = draft.as_bytes()
    try:
        trf = Trf.of(decode(data).text)
    except SettingsError:
        trf = None
    meant = {number: player.entrant for number, player in draft.players.items()}
    if trf is None or {number: line.entrant for number, line in trf.players.items()} != meant:
        raise StorageError("the TRF would not read back as it should, so nothing was changed")
    return data

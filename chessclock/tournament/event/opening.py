"""Decides, when a hall or a paired board starts, whether it continues an event or begins one.

A game of an earlier sitting is never silently taken for tonight's. If there are such games, and
the pairings file lacks their results, the user is asked. With nobody to ask, an event goes on only
if this machine played it, with the same pairings and the same results file.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from chessclock.core.durations import plural
from chessclock.core.errors import StorageError
from chessclock.core.text import quoted
from chessclock.files.paths import shown
from chessclock.records.collection import collect
from chessclock.records.record import SITTING, GameRecord
from chessclock.tournament.event import memory
from chessclock.tournament.event.belonging import by_title, is_rewritten, latest_beginning
from chessclock.tournament.event.event import Event, meeting, meeting_of
from chessclock.tournament.event.memory import Memory, is_recent
from chessclock.tournament.model import Tournament

Answer = Literal["continue", "afresh"]
Ask = Callable[[str], Answer | None]  # It is told what was found. None means that nobody is there.

_GOES_ON = (
    "This event was started afresh already today, so it goes on. To start yet again, make the "
    "pairings file anew, or copy it to another name."
)


class Opening(NamedTuple):
    pairings: Path
    tournament: Tournament
    results: Path
    saved: Sequence[GameRecord]
    answer: Answer | None = None  # It was given beforehand, by --continue or --afresh.
    ask: Ask = lambda found: None
    open_games: Sequence[datetime] = ()  # When each game began that a hall left unfinished.
    is_one_board: bool = False  # Each board of an event may have a results file of its own.

    def decide(self) -> str:
        """Make the memory stand for the right event. Return what the user should be told."""
        known = memory.recall(self.pairings)
        told = self._go_on_with(known) if known and known.results else self._open_first(known)
        known = memory.recall(self.pairings)
        if known and self.results not in known.results:
            memory.note(self.pairings, results=str(self.results))
        if known and self.tournament.name not in known.titles:
            memory.note(self.pairings, titles=[self.tournament.name])
        return told

    def _open_first(self, known: Memory | None) -> str:
        """No hall or board has opened this event. If it is `known`, its file was just written."""
        tonight = replace(known, is_tentative=False) if known else memory.not_yet_begun()
        event = Event.of(self.tournament, self.saved, tonight)
        if self.answer == "afresh":
            return self._start_afresh(event.games.own)
        titled = by_title(self.tournament, event.games.earlier).own
        since = latest_beginning(self.tournament, titled)
        run = [game for game in titled if since is None or game.started >= since]
        found = event.that_could_count(run)
        # Nothing is noted before the answer, so a question that is broken off is asked again.
        answer = self.answer or (self.ask(self._about(found)) if found and not known else None)
        if known is None:
            memory.begin(self.pairings, tonight.since)
        if not found:
            return ""
        if answer != "continue":
            return self._left_out(found)
        first = found[0].started
        adopted = [game.id for game in run if game.round and game.started >= first]
        began = (first - SITTING).isoformat()
        memory.note(self.pairings, since=began, games=adopted, **_answered(afresh=False))
        return f"{self._about(found)} That event goes on."

    def _go_on_with(self, known: Memory) -> str:
        is_new_file = self.results not in known.results
        copies = [known.safe_copy(path) for path in known.results]
        elsewhere = [] if self.is_one_board else [each.game for each in collect(copies).games]
        games = {game.id: game for game in (*elsewhere, *self.saved)}.values()
        event = Event.of(self.tournament, games, known)
        own = event.games.own
        in_the_file = {meeting_of(p) for p in self.tournament.pairings if p.score.known}
        found = [
            game
            for game in own
            if game.round and game.result != "*"
            if meeting(game.round, *game.names) not in in_the_file
        ]
        is_playing = any(map(is_recent, self.open_games))
        has_other_pairs = is_rewritten(self.tournament, known) and not is_playing
        is_same_event = not has_other_pairs and (self.is_one_board or not is_new_file)
        was_just_answered = known.answered is not None and is_recent(known.answered)
        # A command that is run again after a crash still has its --afresh, and must lose nothing.
        is_a_restart = is_same_event and was_just_answered and known.is_afresh
        if self.answer == "afresh":
            if event.is_finished or not is_a_restart:
                return self._start_afresh(own)
            return _GOES_ON if own else ""
        if not (found or self.open_games):
            return self._start_afresh(own) if has_other_pairs else ""
        latest = max([*(game.started for game in own), *self.open_games])
        if is_same_event and (was_just_answered or is_recent(latest)):
            return ""
        about = self._about(found)
        answer = self.answer or self.ask(about)
        if answer == "afresh" or not (answer or is_same_event):
            self._start_afresh(own)
            return self._left_out(found)
        if answer:  # Where nobody was asked, the next start still has to ask.
            forgotten: dict[str, list[str]] = {key: [] for key in known.pairs}
            memory.note(self.pairings, pairs=forgotten, **_answered(afresh=False))
        return f"{about} That event goes on."

    def _start_afresh(self, earlier: Sequence[GameRecord]) -> str:
        """Other laptops may have begun a little sooner, so the event covers this whole sitting."""
        left_out = [game.id for game in earlier]
        since = memory.now() - SITTING
        memory.begin(self.pairings, since, left_out=left_out, **_answered(afresh=True))
        return ""

    def _about(self, found: Sequence[GameRecord]) -> str:
        name = shown(Path(self.pairings.name))
        about = f"Found {self._which(found)}, that may belong to {name}."
        if not found:
            return about
        last = found[-1]
        of = f" of {quoted(last.event)}" if last.event else ""
        which = "The last is" if found[1:] else "It is"
        return f"{about} {which} {' - '.join(last.names)}, in round {last.round}{of}."

    def _left_out(self, found: Sequence[GameRecord]) -> str:
        return f"Found {self._which(found)}. This is a new event, so earlier games do not count."

    def _which(self, found: Sequence[GameRecord]) -> str:
        counts = (len(found), "saved game"), (len(self.open_games), "unfinished game")
        what = " and ".join(plural(count, noun) for count, noun in counts if count)
        days = sorted({each.date() for each in (*(g.started for g in found), *self.open_games)})
        when = f"on {days[0]}" if len(days) == 1 else f"from {days[0]} to {days[-1]}"
        return f"{what}, played {when}"


@contextmanager
def beginning_an_event(pairings: Path | None, tell: Callable[[str], None]) -> Iterator[None]:
    """Write a pairings file anew in this block. No game that was played before is then its own."""
    known = memory.recall(pairings) if pairings else None
    was_there = pairings is not None and (pairings.exists() or known is not None)
    yield
    saved = collect([known.safe_copy(path) for path in known.results]).games if known else []
    if tonight := [each for each in saved if is_recent(each.game.started)]:
        tell(
            f"note: this is a new event, so the {plural(len(tonight), 'game')} of today's earlier "
            "one will not count. If the same players have met in the same rounds, add --continue "
            "when you first open it, and those games count after all"
        )
    if pairings is not None and pairings.is_file():
        with suppress(StorageError):  # A hall will then ask about any earlier games.
            memory.begin(pairings, memory.now(), tentative=not was_there)


def _answered(afresh: bool) -> dict[str, Any]:
    return {"answered": memory.now().isoformat(), "afresh": afresh}

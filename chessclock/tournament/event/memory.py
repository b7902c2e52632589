"""What this machine remembers of the events that were played from one pairings file.

Names cannot tell tonight's Ana - Ben in round 1 from last week's. So every game that a hall or a
paired board begins is noted here, under the event that the file then stood for.

There is one file for each pairings file's path. It has a JSON object on each line and is only
appended to, so several boards can share it. A line with `begin` starts a new event, and the lines
after it add to that event.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from chessclock.core.errors import StorageError
from chessclock.files import folders
from chessclock.files.paths import shown, why
from chessclock.files.replacing import sync_file
from chessclock.records.game_id import new_game_id
from chessclock.records.record import SITTING


@dataclass
class Memory:
    """One event."""

    id: str
    since: datetime  # A game that is not noted here, and began before this, is an earlier one.
    is_tentative: bool = False  # The file had a new name, and no hall or board has opened it.
    answered: datetime | None = None  # When somebody last chose to continue or start afresh.
    is_afresh: bool = False  # That choice was to start afresh.
    results: list[Path] = field(default_factory=list)  # The results files that it was played with.
    titles: set[str] = field(default_factory=set)
    games: set[str] = field(default_factory=set)
    left_out: set[str] = field(default_factory=set)  # These are known to be of other events.
    round: str = ""  # This is the round that its hall opened last.
    pairs: dict[str, list[list[str]]] = field(default_factory=dict)  # Who met, by round.

    def safe_copy(self, results: Path) -> Path:
        """Return the file that has a copy of the games which this event saved in `results`."""
        return folders.safe_copy(self.id, results)

    def take(self, line: dict[str, Any]) -> None:
        if "since" in line:
            self.since = datetime.fromisoformat(line["since"])
        if "answered" in line:
            self.answered = datetime.fromisoformat(line["answered"])
            self.is_afresh = bool(line["afresh"])
        if "results" in line:
            self.results.append(Path(line["results"]))
            self.is_tentative = False
        self.round = line.get("round", self.round)
        self.titles.update(line.get("titles", ()))
        self.games.update(line.get("games", ()))
        self.left_out.update(line.get("left_out", ()))
        self.pairs.update(line.get("pairs", {}))


def now() -> datetime:
    """Return the time to the second, as saved games have it."""
    return datetime.now().astimezone().replace(microsecond=0)


def is_recent(moment: datetime) -> bool:
    return now() - moment < SITTING


def of_this_sitting() -> Memory:
    """Return an event of which nothing is noted, and which no earlier evening belongs to."""
    return Memory("", now() - SITTING)


def not_yet_begun() -> Memory:
    """Return what `recall` would give for an event that is begun now."""
    event = of_this_sitting()
    event.left_out = noted_games()
    return event


def memory_file(pairings: Path) -> Path:
    return folders.events() / f"{folders.name_for(pairings)}.jsonl"


def recall(pairings: Path) -> Memory | None:
    """Return the event that this file now stands for, if this machine knows of one."""
    events = _events_in(memory_file(pairings))
    if not events:
        return None
    latest = events[-1]
    for other in all_events():
        if other.id != latest.id:
            latest.left_out |= other.games
    return latest


def all_events() -> Iterator[Memory]:
    for path in folders.events().glob("*.jsonl"):
        yield from _events_in(path)


def noted_games() -> set[str]:
    """Return the id of every game that this machine has noted for some event."""
    return {game_id for event in all_events() for game_id in event.games}


def begin(pairings: Path, since: datetime, **more: Any) -> str:
    """Start a new event for this file, and return its id."""
    note(pairings, begin=(event_id := new_game_id()), since=since.isoformat(), **more)
    return event_id


def note(pairings: Path, **line: Any) -> None:
    _append(pairings, [line])


def note_games(pairings: Path, ids: Iterable[str], **more: str) -> None:
    """If this fails, the games still belong to the event by their time and their players."""
    with suppress(StorageError):
        note(pairings, games=sorted(ids), **more)


def share(pairings: Path, copy: Path) -> None:
    """Have a filled copy of a pairings file stand for the same event."""
    lines = list(_lines(memory_file(pairings)))
    beginnings = [at for at, line in enumerate(lines) if "begin" in line]
    if memory_file(copy) == memory_file(pairings):
        return
    if beginnings:
        _append(copy, lines[beginnings[-1] :])
    elif recall(copy) is not None:  # The copy has replaced another event's file.
        begin(copy, now(), tentative=True)


def _append(pairings: Path, lines: list[dict[str, Any]]) -> None:
    try:
        folders.events().mkdir(parents=True, exist_ok=True, mode=0o700)
        with memory_file(pairings).open("ab", buffering=0) as file:
            # The line break comes first, so that it also ends a line that a crash has torn.
            file.write("".join(f"\n{json.dumps(line)}" for line in lines).encode())
            sync_file(file.fileno())
    except OSError as error:
        cause = f"cannot keep the event's state in {shown(folders.events())}: {why(error)}"
        raise StorageError(cause) from None


def _events_in(path: Path) -> list[Memory]:
    events: list[Memory] = []
    for line in _lines(path):
        with suppress(ValueError, TypeError, LookupError):
            if "begin" in line:
                since = datetime.fromisoformat(line["since"])
                events.append(Memory(line["begin"], since, bool(line.get("tentative"))))
            events[-1].take(line)
    return events


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with suppress(OSError):
        for text in path.read_bytes().splitlines():
            with suppress(ValueError, RecursionError):
                if isinstance(line := json.loads(text), dict):
                    yield line

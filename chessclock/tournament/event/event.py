"""The one answer to what has happened in an event.

The hall, the room, a paired board, `fill`, `next` and `standings` all ask an `Event`, so no two of
them can disagree. `belonging` says which saved games are the event's, and `matching` gives each to
its pairing. A board's result is then:

1. the saved game's, if it corrects the one that the pairings file has;
2. else the pairings file's;
3. else the saved game's.

Any other disagreement is a `Problem`, which changes no result and is reported.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from chessclock.core.durations import plural
from chessclock.core.text import quoted
from chessclock.records.names import player_key
from chessclock.records.record import GameRecord
from chessclock.tournament.combining import WHOLE, Part, combined
from chessclock.tournament.event.belonging import Sorted, as_it_stands, by_title, sort_games
from chessclock.tournament.event.matching import Problem, match_records
from chessclock.tournament.event.memory import Memory, noted_games, recall
from chessclock.tournament.model import (
    Pairing,
    Round,
    Score,
    Tournament,
    in_order,
    round_key,
    score_of,
)
from chessclock.tournament.standings import Standings, standings

Meeting = tuple[str, str, str]


def meeting(round_name: str, white: str, black: str) -> Meeting:
    """Return what identifies a game, whatever its board and however its names are spelt."""
    return round_key(round_name), player_key(white), player_key(black)


def meeting_of(pairing: Pairing) -> Meeting:
    return meeting(pairing.round, pairing.white, pairing.black)


class Event:
    def __init__(self, tournament: Tournament, games: Sorted, event_id: str = "") -> None:
        self.tournament = tournament  # It has the results that the pairings file has, and no more.
        self.games = games
        self.id = event_id
        self.matching = match_records(tournament, games.own)
        self.records = {game.id: game for game in games.own}

    @classmethod
    def of(
        cls, tournament: Tournament, saved: Iterable[GameRecord], memory: Memory | None
    ) -> "Event":
        games = sorted((game for game in saved if not game.removed), key=lambda game: game.started)
        return cls(tournament, sort_games(tournament, games, memory), memory.id if memory else "")

    @classmethod
    def of_files(
        cls, files: dict[Path, Tournament], saved: Sequence[GameRecord], all_days: bool = False
    ) -> "Event":
        """Join the files of an event's rounds. With `all_days` the user has chosen the days."""
        whole = combined(list(files.values())) if len(files) > 1 else next(iter(files.values()))
        each_files = [
            by_title(part, saved) if all_days else _games_of_file(path, part, saved)
            for path, part in files.items()
        ]
        own = {game.id for games in each_files for game in games.own}
        _, earlier, others = ([g for g in games if g.id not in own] for games in each_files[-1])
        return cls(whole, Sorted([game for game in saved if game.id in own], earlier, others))

    def score(self, pairing: Pairing) -> Score:
        return self._scores.get(meeting_of(pairing), Score())

    def score_in_the_file(self, pairing: Pairing) -> Score:
        return self._scores_in_the_file.get(meeting_of(pairing), Score())

    def is_paired(self, pairing: Pairing) -> bool:
        return meeting_of(pairing) in self._scores_in_the_file

    def finished_games(self, pairing: Pairing) -> list[GameRecord]:
        games = (game for game in self.games.own if game.result != "*")
        return [game for game in games if meeting(game.round, *game.names) == meeting_of(pairing)]

    def missing(self, round_: Round) -> list[Pairing]:
        return [pairing for pairing in round_.boards if not self.score(pairing).known]

    def first_open_round(self, start: str = "") -> Round:
        """Return the first round from `start` on that lacks a result, or else the last round."""
        rounds = [each for each in self.tournament.rounds if each.boards]
        keys = [round_key(each.name) for each in rounds]
        later = rounds[keys.index(round_key(start)) :] if round_key(start) in keys else rounds
        return next(filter(self.missing, later), rounds[-1])

    @cached_property
    def with_results(self) -> Tournament:
        """Return the pairings with every result that is in force."""

        def scored(pairing: Pairing) -> Pairing:
            result, forfeit = self.matching.scores.get(pairing, pairing.score)
            return pairing._replace(result=result, forfeit=forfeit)

        rounds = (r._replace(boards=tuple(map(scored, r.boards))) for r in self.tournament.rounds)
        return replace(self.tournament, rounds=tuple(rounds))

    @property
    def title(self) -> str:
        titles = (game.event for game in reversed(self.games.own) if game.event)
        return self.tournament.name or next(titles, "")

    @property
    def is_finished(self) -> bool:
        rounds, planned = self.tournament.rounds, self.tournament.planned_rounds
        return len(rounds) >= (planned or 0) and not any(map(self.missing, rounds))

    @property
    def has_final_standings(self) -> bool:
        return self.is_finished and self.knows_its_length

    @property
    def progress(self) -> str:
        """Say how far the results go, as in "Round 2: 3 of 6 games are in"."""
        rounds = [each for each in self.tournament.rounds if each.boards]
        begun = [each for each in rounds if len(self.missing(each)) < len(each.boards)]
        if not begun:
            return f"Before round {rounds[0].name}"
        last, planned = begun[-1], self.tournament.planned_rounds or len(rounds)
        if missing := self.missing(last):
            count = len(last.boards) - len(missing)
            verb = "is" if count == 1 else "are"
            return f"Round {last.name}: {count} of {len(last.boards)} games {verb} in"
        if self.has_final_standings:
            return f"Final standings, after round {last.name}"
        words = f"After round {last.name}" + (f" of {planned}" if self.knows_its_length else "")
        postponed = sum(len(self.missing(each)) for each in rounds[: rounds.index(last)])
        return f"{words}, with {plural(postponed, 'game')} still to play" if postponed else words

    @cached_property
    def doubts(self) -> list[Problem]:
        """Return the saved results that are not counted. One with no round is a friendly game."""
        return [each for each in self.matching.objections(self.tournament) if each.games[0].round]

    @property
    def passed_over(self) -> list[str]:
        """Say which saved games look like this event's, but are not counted."""
        others = Counter(game.event for game in self.games.of_other_events)
        lines = [f"{plural(n, 'game')} of another event, {quoted(t)}" for t, n in others.items()]
        if fitting := self.that_could_count(self.games.earlier):
            day = fitting[-1].started.date()
            count = plural(sum(game.started.date() == day for game in fitting), "game")
            lines.append(f"{count} of an earlier event, on {day}. --since {day} counts them")
        return lines

    def that_could_count(self, games: Iterable[GameRecord]) -> list[GameRecord]:
        """Return those of these games that would give this event a result which it lacks."""
        lacking = {meeting_of(p) for p in self.tournament.pairings if not self.score(p).known}
        players = set(map(player_key, self.tournament.names))
        first = round_key(self.tournament.rounds[0].name)
        counted_rounds = {round_key(game.round) for game in self.matching.unlisted}

        def is_of_a_lacking_round(game: GameRecord) -> bool:
            key = round_key(game.round)
            is_before = bool(key) and in_order([first, key])[0] != first
            is_ours = not players.isdisjoint(map(player_key, game.names))
            return is_before and is_ours and key not in counted_rounds

        return [
            game
            for game in games
            if game.result != "*"
            and (meeting(game.round, *game.names) in lacking or is_of_a_lacking_round(game))
        ]

    def standings(self, tiebreaks: str | None = None, part: Part = WHOLE) -> Standings:
        name = self.title
        # The games of rounds that the file lacks may have had another title then.
        unlisted = [game.model_copy(update={"event": name}) for game in self.matching.unlisted]
        tournament = self.with_results
        if self.games.own:  # The file's own points may count byes of rounds to come. Ours do not.
            entrants = (each._replace(points_ahead=0) for each in tournament.entrants)
            tournament = replace(tournament, entrants=tuple(entrants))
        table = standings(tournament, unlisted, tiebreaks, part)
        not_counted = [f"not counted: {each}" for each in self.matching.problems]
        progress = self.progress if part.is_whole else ""
        return table._replace(event=name, notes=[*table.notes, *not_counted], progress=progress)

    @property
    def knows_its_length(self) -> bool:
        """A file with a single round may be one of a series, so it does not say how many come."""
        return bool(self.tournament.planned_rounds) or len(self.tournament.rounds) > 1

    @cached_property
    def _scores_in_the_file(self) -> dict[Meeting, Score]:
        return {meeting_of(each): each.score for each in self.tournament.pairings}

    @cached_property
    def _scores(self) -> dict[Meeting, Score]:
        unlisted = (game for game in self.matching.unlisted if game.result != "*")
        scores = {meeting(game.round, *game.names): score_of(game) for game in unlisted}
        return scores | {meeting_of(each): each.score for each in self.with_results.pairings}


def _games_of_file(path: Path, tournament: Tournament, saved: Sequence[GameRecord]) -> Sorted:
    """A file that no hall has opened may be another's copy, so it gets the games that fit it."""
    if (known := recall(path)) is None:
        noted = noted_games()
        others = match_records(tournament, (game for game in saved if game.id in noted))
        strays = {each.games[0].id for each in others.objections(tournament) if not each.pairing}
        saved = [game for game in saved if game.id not in strays]
    return sort_games(tournament, saved, as_it_stands(tournament, known))

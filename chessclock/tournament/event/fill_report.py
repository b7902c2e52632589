"""What filling a pairings file left open, and the commands that mend it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from chessclock.core.durations import plural
from chessclock.core.text import shell_command
from chessclock.tournament.event.event import Event
from chessclock.tournament.event.matching import Matching
from chessclock.tournament.event.remedies import Remedies, Remedy
from chessclock.tournament.model import Pairing, Tournament, round_key, rounds_in_words, score_of


def fill_lines(event: Event, pairings: Path, files: Mapping[str, Path]) -> list[str]:
    """`files` has the results file of each game, by its id."""
    tournament, matching = event.tournament, event.matching
    missing = [pairing for each in tournament.rounds for pairing in event.missing(each)]
    lines = list(_missing(tournament, matching, missing))
    lines += [f"Passed over: {games}" for games in event.passed_over]
    for pairing, score in matching.scores.items():
        if pairing.score.known:
            lines.append(f"Corrected: {pairing}, from {pairing.score} to {score}")
    remedies = Remedies(tournament, matching)
    for problem in matching.objections(tournament):
        lines.append(f"Not used: {problem}")
        for remedy in remedies.of(problem):
            lines += [f"  {remedy.when}:", f"    {_command(remedy, files[remedy.game.id])}"]
        if (own := problem.pairing) and own.score.known and problem.games[0].result != "*":
            game = problem.games[0]
            words: list[object] = ["results", "add", files[game.id], "--pairings", pairings]
            words += ["--round", own.round, "--board", own.board, "--result", score_of(game)]
            lines += [
                "  If the saved game is right:",
                f"    {shell_command(['chessclock', *words])}",
            ]
    days = sorted({matching.records[pairing].started.date() for pairing in matching.scores})
    if len(days) > 1 and not tournament.name:  # nothing else tells last week's games from these
        lines.append(f"The results are from {days[0]} to {days[-1]}; --since leaves out old ones.")
    still = f"{plural(len(missing), 'game')} still missing" if missing else "none is missing"
    return [*lines, f"Filled in {plural(len(matching.scores), 'result')}; {still}."]


def moved_boards(before: Tournament, after: Tournament) -> Iterator[str]:
    """Another program's TRF orders its boards by the scores, so an earlier result can move them."""
    for old, new in zip(before.rounds, after.rounds, strict=False):
        if [each.white for each in old.boards] != [each.white for each in new.boards]:
            yield (
                f"warning: the new scores have renumbered the boards of round {new.name}. "
                "Go by the players' names, or print that round again"
            )


def _missing(tournament: Tournament, matching: Matching, missing: list[Pairing]) -> Iterator[str]:
    played = [p for p in tournament.pairings if p.score.known or p in matching.records]
    begun = {round_key(pairing.round) for pairing in played}
    begun |= {round_key(problem.games[0].round) for problem in matching.problems}
    later: Counter[str] = Counter()
    for pairing in missing:
        record = matching.records.get(pairing)
        if round_key(pairing.round) not in begun:
            later[pairing.round] += 1
        elif record and record.result == "*":
            yield f"Missing: {pairing} (game {record.id[:8]} has no result)"
        else:
            yield f"Missing: {pairing}"
    if later:
        yield f"Not begun: {rounds_in_words(list(later))} ({plural(later.total(), 'game')})"


def _command(remedy: Remedy, file: Path) -> str:
    words = ["chessclock", "results", "set" if remedy.changes else "remove"]
    words += [str(file), remedy.game.id[:8]]
    words += [word for name, value in remedy.changes.items() for word in (f"--{name}", value)]
    return shell_command(words)

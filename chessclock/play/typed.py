"""What a player may type in a refereed game."""

from chessclock.core.commands import Command, End
from chessclock.core.errors import RefusedError
from chessclock.core.state import DRAW, Ending, Side, Status, win_for
from chessclock.play.match import Match


def typed_command(match: Match, side: Side, text: str) -> Command:
    """A move, `claim`, `resign`, or `draw`, for which the caller has both players' consent."""
    if match.position is None:
        raise RefusedError("this game has no referee, so there are no moves to type")
    if match.state.status is not Status.RUNNING:
        raise RefusedError("the clock is not running")
    if text.lower() == "resign":
        return End(Ending(win_for(side.other), "resignation"))
    if text.lower() == "draw":
        return End(Ending(DRAW, "agreement"))
    if side is not match.state.turn:
        raise RefusedError(f"it is {side.other.title()}'s turn")
    if side in match.state.fallen:
        raise RefusedError(f"{side.title()}'s flag has fallen, so the move does not count")
    return match.position.judge(text)

"""What the desk proposes for an illegal move, a wrong claim or a flag, and the other choices."""

from collections.abc import Mapping
from dataclasses import replace

from chessclock.core import commands as c
from chessclock.core.outcome import DRAW, Ending, Side, Termination, win_for
from chessclock.core.rules import Rulebook
from chessclock.core.state import State
from chessclock.play.live_game import LiveGame

Choices = dict[str, tuple[str, c.Command]]  # Each key has a label and a ruling.


def menu_line(labels: Mapping[str, str]) -> str:
    return "   ".join(f"{key.upper()} {label}" for key, label in labels.items())


def illegal_move(state: State, side: Side) -> c.Illegal:
    has_pressed = state.last_press is not None and side is not state.turn
    ruling = c.Illegal(state.rules.penalty_in(state.white.control), side, 1 if has_pressed else 0)
    return _losing(ruling, side) if state.rules.illegal_move_loses(state.white.control) else ruling


def wrong_claim(state: State, side: Side) -> c.WrongClaim:
    return c.WrongClaim(side, state.rules.penalty_in(state.white.control))


def flags_to_call(state: State) -> list[Side]:
    """Return the early flags, even dismissed ones, and then a flag that waits for a claim."""
    early = [side for side in (*state.early_flags, *Side) if state[side].short_at is not None]
    unclaimed = state.fallen[:1] if state.ending is None else ()
    return list(dict.fromkeys((*(side for side in early if side not in state.fallen), *unclaimed)))


def variants(game: LiveGame, command: c.Command) -> Choices:
    state, choices = game.state, Choices()
    match command:
        case c.Illegal(_, side, presses, ending) if side is not None:
            choices[side.other[0]] = f"it was {side.other.title()}", illegal_move(state, side.other)
            if not presses and state.last_press and state.last_press.before.last_press:
                choices["t"] = "take back the last two presses", replace(command, presses=2)
            if ending is None and state[side].offences:
                choices["l"] = f"{side.title()} loses", _losing(command, side)
            elif ending is not None and ending.result != DRAW:
                drawn = replace(command, ending=ending._replace(result=DRAW))
                choices["="] = _draw_against(side.other, game.rulebook), drawn
        case c.CallFlag(side, ending):
            if side.other in flags_to_call(state):
                other = game.flag_ruling(side.other)
                choices[side.other[0]] = f"{side.other.title()}'s flag", other
            if ending.result == DRAW:
                if game.rulebook is Rulebook.US_CHESS:  # The referee sees only short forced wins.
                    label = f"a loss, since {side.other.title()} has a forced win"
                    loss = Ending(win_for(side.other), Termination.TIME)
                    choices["l"] = label, c.CallFlag(side, loss)
            elif len(state.fallen) > 1:
                choices["="] = "a draw, since both flags are down", c.End(Ending(DRAW))
            else:
                draw = Ending(DRAW, Termination.TIME_INSUFFICIENT_MATERIAL)
                choices["="] = _draw_against(side.other, game.rulebook), c.CallFlag(side, draw)
    return choices


def law(game: LiveGame, command: c.Command) -> str:
    """Return what the game's own rule book says of a ruling, if it says more than a penalty."""
    state, is_us_chess = game.state, game.rulebook is not Rulebook.FIDE
    match command:
        case c.CallFlag(side) if is_us_chess:
            return _us_draw_rule(side, game.rulebook)
        case c.Illegal(side=side) if side is not None:
            if state.rules.illegal_move_loses(state.white.control):
                draw_rule = _us_draw_rule(side, Rulebook.US_BLITZ)
                return f"An illegal move loses, if it is claimed. {draw_rule}"
            offender = state[side]
            is_chess = not (offender.mode.counted or offender.mode.counts_up)
            follows_fide = game.setup.rules == "fide" or (is_chess and not is_us_chess)
            if follows_fide and offender.offences:
                return "Under FIDE's Laws a second illegal move loses the game."
    return ""


def _us_draw_rule(loser: Side, rulebook: Rulebook) -> str:
    winner, no_pawns = loser.other.title(), f"two knights while {loser.title()} has no pawns"
    if rulebook is Rulebook.US_BLITZ:
        return (
            f"In US Chess blitz it is a draw if {winner} has only a king, a bishop or a knight. "
            f"With {no_pawns}, it is a draw unless there is a forced win."
        )
    return (
        f"By US Chess rule 14E it is a draw if {winner} has no forced win and only a king, "
        f"a bishop, a knight, or {no_pawns}."
    )


def _draw_against(side: Side, rulebook: Rulebook) -> str:
    why = "cannot mate" if rulebook is Rulebook.FIDE else "has too little material"
    return f"a draw, if {side.title()} {why}"


def _losing(ruling: c.Illegal, side: Side) -> c.Illegal:
    return replace(ruling, penalty=0, ending=Ending(win_for(side.other), Termination.ILLEGAL_MOVE))

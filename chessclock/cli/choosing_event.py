"""Whether a hall or a paired board continues an earlier event: the options, and the question."""

from typing import Annotated, Literal

import typer

from chessclock.cli import common
from chessclock.cli.options import TOURNAMENT, flag
from chessclock.core.errors import SettingsError
from chessclock.terminal.terminal import has_terminal

Continue = Annotated[bool, flag("--continue", "Go on with an earlier sitting's event.", TOURNAMENT)]
Afresh = Annotated[bool, flag("--afresh", "Leave an earlier sitting's games out.", TOURNAMENT)]


def answer_in(go_on: bool, afresh: bool) -> Literal["continue", "afresh"] | None:
    if go_on and afresh:
        raise SettingsError("--continue and --afresh contradict each other")
    if go_on:
        return "continue"
    return "afresh" if afresh else None


def continue_or_afresh(found: str, may_ask: bool = True) -> Literal["continue", "afresh"] | None:
    if not (may_ask and has_terminal()):
        return None
    common.say(
        [
            found,
            "  C  Continue that event: those games count.",
            "  A  Start afresh: they stay in their results file, but do not count tonight.",
        ]
    )
    while True:
        typed = str(typer.prompt("Type C or A, and Enter")).strip().lower()
        if typed in ("c", "continue", "a", "afresh"):
            return answer_in(typed[0] == "c", typed[0] == "a")

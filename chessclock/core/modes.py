"""How a period spends and earns time. A new mode is one class here and one rule in the grammar.

Every mode works on the same purse: main time, a spare allowance that is spent before it (a delay)
or after it (overtime), and a count of stones. Nothing outside this file asks which mode it has.
"""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from chessclock.core.durations import (
    MINUTE,
    SECOND,
    ceil_div,
    in_notation,
    in_seconds,
    in_words,
    plural,
)


class Purse(NamedTuple):
    main: int
    spare: int = 0
    stones: int = 0


class Reading(NamedTuple):
    time: int  # the large digits; below zero only where the mode counts up
    delay: int = 0  # runs down first, while `time` stands still
    note: str = ""


@dataclass(frozen=True)
class Mode:
    """Sudden death, and the behaviour that the other modes depart from."""

    stands_alone: ClassVar[bool] = False  # cannot be one of several periods
    can_pass: ClassVar[bool] = False
    feeds_opponent: ClassVar[bool] = False

    def fill(self, main: int) -> Purse:
        """The purse as the period begins."""
        return Purse(main)

    def budget(self, purse: Purse) -> int | None:
        """How long the player can think before reaching zero; None if for ever."""
        return purse.main + purse.spare

    def spend(self, purse: Purse, elapsed: int) -> Purse:
        from_main = min(elapsed, purse.main)
        spare = max(0, purse.spare - (elapsed - from_main))
        return Purse(purse.main - from_main, spare, purse.stones)

    def refill(self, purse: Purse, period_time: int) -> Purse:
        """The purse after a press, before any increment."""
        return purse

    def increment(self, move: int) -> int:
        return 0

    def read(self, purse: Purse) -> Reading:
        return Reading(purse.main)

    def set(self, purse: Purse, time: int) -> Purse:
        """The purse that reads `time`."""
        return purse._replace(main=max(0, time))

    def short(self, length: str) -> str:
        return f"{length}+0"

    def words(self, length: str) -> str:
        return length

    def pgn(self, seconds: str) -> str | None:
        """This period in a PGN TimeControl tag; None if PGN cannot say it."""
        return seconds if type(self) is Mode else None


@dataclass(frozen=True)
class Increment(Mode):
    amount: int
    from_move: int = 1

    def increment(self, move: int) -> int:
        return self.amount if move >= self.from_move else 0

    def short(self, length: str) -> str:
        return f"{length}+{in_seconds(self.amount)}{self._start}"

    def words(self, length: str) -> str:
        return f"{length}, plus {in_words(self.amount)} a move{self._start}"

    def pgn(self, seconds: str) -> str | None:
        if self.from_move > 1 or self.amount % SECOND:
            return None
        return f"{seconds}+{in_seconds(self.amount)}"

    @property
    def _start(self) -> str:
        return f" from move {self.from_move}" if self.from_move > 1 else ""


@dataclass(frozen=True)
class Delay(Mode):
    amount: int

    def fill(self, main: int) -> Purse:
        return Purse(main, self.amount)

    def spend(self, purse: Purse, elapsed: int) -> Purse:
        from_spare = min(elapsed, purse.spare)
        return Purse(max(0, purse.main - (elapsed - from_spare)), purse.spare - from_spare)

    def refill(self, purse: Purse, period_time: int) -> Purse:
        return self.fill(purse.main)

    def read(self, purse: Purse) -> Reading:
        return Reading(purse.main, delay=purse.spare)

    def short(self, length: str) -> str:
        return f"{length} d{in_seconds(self.amount)}"

    def words(self, length: str) -> str:
        return f"{length}, with a delay of {in_words(self.amount)} a move"


class Bronstein(Delay):
    def read(self, purse: Purse) -> Reading:
        return Reading(purse.main + purse.spare)

    def set(self, purse: Purse, time: int) -> Purse:
        spare = max(0, min(purse.spare, time))
        return Purse(max(0, time - spare), spare)

    def short(self, length: str) -> str:
        return f"{length} b{in_seconds(self.amount)}"

    def words(self, length: str) -> str:
        return f"{length}, with a Bronstein delay of {in_words(self.amount)} a move"


class PerMove(Mode):
    stands_alone = True
    can_pass = True

    def refill(self, purse: Purse, period_time: int) -> Purse:
        return Purse(period_time)

    def short(self, length: str) -> str:
        return f"{length}min/move" if length.isdigit() else f"{length}/move"

    def words(self, length: str) -> str:
        return f"{length} for every move"


class Hourglass(Mode):
    stands_alone = True
    feeds_opponent = True

    def short(self, length: str) -> str:
        return f"hourglass {length}"

    def words(self, length: str) -> str:
        return f"{length} in an hourglass: what one uses, the other gains"

    def pgn(self, seconds: str) -> str | None:
        return f"*{2 * int(seconds)}"  # PGN counts all the sand in the glass


@dataclass(frozen=True)
class Byoyomi(Mode):
    """The spare holds all the periods, and a press rounds it up to whole ones."""

    stands_alone = True
    count: int
    each: int

    def fill(self, main: int) -> Purse:
        return Purse(main, self.count * self.each)

    def refill(self, purse: Purse, period_time: int) -> Purse:
        return purse._replace(spare=self._left(purse) * self.each)

    def read(self, purse: Purse) -> Reading:
        left = self._left(purse)
        if purse.main:
            return Reading(purse.main, note=f"then {left} x {in_seconds(self.each)}s")
        if not left:
            return Reading(0)
        state = "last period" if left == 1 else f"{left} periods left"
        return Reading(purse.spare - (left - 1) * self.each, note=f"byo-yomi: {state}")

    def set(self, purse: Purse, time: int) -> Purse:
        if purse.main or time > self.each:
            return super().set(purse, time)
        return Purse(0, max(0, self._left(purse) - 1) * self.each + max(0, time))

    def short(self, length: str) -> str:
        return f"{length} byoyomi {self.count}x{in_seconds(self.each)}s"

    def words(self, length: str) -> str:
        return f"{length}, then {plural(self.count, 'byo-yomi period')} of {in_words(self.each)}"

    def _left(self, purse: Purse) -> int:
        return ceil_div(purse.spare, self.each)


@dataclass(frozen=True)
class Canadian(Mode):
    """The move on which main time runs out is the first stone of the first block."""

    stands_alone = True
    stones: int
    block: int

    def fill(self, main: int) -> Purse:
        return Purse(main, self.block, self.stones)

    def refill(self, purse: Purse, period_time: int) -> Purse:
        if purse.main:
            return purse
        return purse._replace(stones=purse.stones - 1) if purse.stones > 1 else self.fill(0)

    def read(self, purse: Purse) -> Reading:
        stones = plural(purse.stones, "stone")
        if purse.main:
            return Reading(purse.main, note=f"then {stones} in {in_notation(self.block, 'min')}")
        return Reading(purse.spare, note=f"overtime: {stones} to go")

    def set(self, purse: Purse, time: int) -> Purse:
        return super().set(purse, time) if purse.main else purse._replace(spare=max(0, time))

    def short(self, length: str) -> str:
        unit = "min" if self.block < 3 * MINUTE else ""
        return f"{length} canadian {self.stones}/{in_notation(self.block, unit)}"

    def words(self, length: str) -> str:
        return f"{length}, then {plural(self.stones, 'stone')} every {in_words(self.block)}"


class CountUp(Mode):
    stands_alone = True

    def budget(self, purse: Purse) -> int | None:
        return None

    def spend(self, purse: Purse, elapsed: int) -> Purse:
        return Purse(purse.main - elapsed)

    def read(self, purse: Purse) -> Reading:
        return Reading(purse.main, note="overtime" if purse.main <= 0 else "")

    def set(self, purse: Purse, time: int) -> Purse:
        return Purse(time)

    def short(self, length: str) -> str:
        return f"{length} overtime"

    def words(self, length: str) -> str:
        return f"{length}, then overtime that counts up, with no flag"

from hypothesis import strategies as st

from chessclock import Control, Rules
from chessclock.core import modes
from chessclock.core.controls import Period

MS, SECOND = 10**6, 10**9

lengths = st.one_of(
    st.integers(1, 180).map(lambda minutes: minutes * 60 * SECOND),
    st.integers(1, 300).map(lambda seconds: seconds * SECOND),
    st.integers(500, 10_800_000).map(lambda milliseconds: milliseconds * MS),
)
counts = st.integers(1, 6) | st.integers(1, 120)
bonuses = st.one_of(
    st.just(modes.Mode()),
    st.builds(modes.Increment, lengths, st.integers(1, 4)),
    st.builds(modes.Delay, lengths),
    st.builds(modes.Bronstein, lengths),
)


def _single(mode):
    return st.builds(lambda time, mode: Control((Period(time, None, mode),)), lengths, mode)


@st.composite
def _several(draw):
    shared = draw(st.none() | bonuses)
    moves = draw(st.lists(counts, min_size=1, max_size=3)) + draw(st.sampled_from([[], [None]]))
    return Control(tuple(Period(draw(lengths), n, shared or draw(bonuses)) for n in moves))


CONTROLS = {
    "sudden death": _single(st.just(modes.Mode())),
    "increment": _single(st.builds(modes.Increment, lengths, st.integers(1, 4))),
    "delay": _single(st.builds(modes.Delay, lengths)),
    "bronstein": _single(st.builds(modes.Bronstein, lengths)),
    "per move": _single(st.just(modes.PerMove())),
    "hourglass": _single(st.just(modes.Hourglass())),
    "byoyomi": _single(st.builds(modes.Byoyomi, counts, lengths)),
    "canadian": _single(st.builds(modes.Canadian, counts, lengths)),
    "count up": _single(st.just(modes.CountUp())),
    "periods": _several(),
}
rules = st.builds(
    Rules,
    increment_first=st.booleans(),
    next_period=st.sampled_from(["moves", "flag"]),
    on_flag=st.sampled_from(["stop", "continue"]),
)
thinks = st.integers(0, 5 * SECOND) | st.integers(0, 400 * SECOND) | lengths

from datetime import timedelta

from chessclock import Clock, Rules, parse_control


class FakeTime:
    def __init__(self):
        self.now = 987_654_321_123  # odd, so that code which assumes a zero origin fails

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += round(seconds * 1e9)


class Bench:
    """A started clock and its time."""

    def __init__(self, control, black=None, rules=None, **options):
        self.time = FakeTime()
        rules = Rules.named(rules) if rules else Rules(**options)
        self.clock = Clock(parse_control(control), black and parse_control(black), rules, self.time)
        self.clock.start()

    def think(self, seconds):
        self.time.advance(seconds)

    def move(self, *thinks):
        for seconds in thinks:
            self.think(seconds)
            self.clock.switch_turn()

    @property
    def left(self):
        """White's and Black's remaining seconds."""
        return tuple(
            self.clock.remaining(side) / timedelta(seconds=1) for side in ("white", "black")
        )

    def notes(self, side):
        return self.clock.snapshot()[side].notes

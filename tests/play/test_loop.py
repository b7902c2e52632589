import sys
import threading
from contextlib import contextmanager
from types import SimpleNamespace

from chessclock.play.awake import Awake
from chessclock.play.loop import Loop
from chessclock.play.timebase import Timebase
from tests.support.time import FakeTime
from tests.support.window import until


def test_scenario_20_the_clock_wakes_paused_and_the_gap_may_be_charged(board):
    game, with_sleep, awake = board("15"), FakeTime(), FakeTime()
    loop = Loop(Timebase(with_sleep, awake))
    loop.on_wake = game.table.wake
    game.type(" ")
    with_sleep.advance(10 + 8 * 60)
    for time in (awake, game.time):
        time.advance(10)
    loop.post(lambda now: loop.stop())
    loop.run()
    assert (game.scene.status, game.times) == ("paused", ("14:50", "15:00"))
    assert "Asleep for 8 minutes" in game.scene.notice
    game.type("ag\r")
    assert (game.times, game.table.gap) == (("06:50", "15:00"), 0)
    assert game.saved()[0]["corrections"][0]["what"] == "White charged 8 minutes of sleep"


def test_a_task_keeps_the_stamp_of_its_arrival_however_late_it_runs():
    time = FakeTime()
    loop, seen, start = Loop(Timebase(time, time)), [], time()
    loop.watchers.append(seen.append)
    loop.post(lambda now: time.advance(5))  # a slow task, with a press waiting behind it
    time.advance(1)
    loop.post(lambda now: loop.stop(7))
    assert loop.run() == 7
    assert seen == [start, start + 10**9]


def test_the_machine_is_held_awake_only_while_wanted(monkeypatch):
    held = threading.Event()

    @contextmanager
    def presenting(on_fail):
        held.set()
        yield
        held.clear()

    monkeypatch.setitem(
        sys.modules, "wakepy", SimpleNamespace(keep=SimpleNamespace(presenting=presenting))
    )
    awake = Awake()
    awake.want(True)
    assert until(held.is_set)
    awake.want(False)
    assert until(lambda: not held.is_set())

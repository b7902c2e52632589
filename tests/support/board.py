import tomllib

from chessclock.play.loop import Loop
from chessclock.play.match import Match
from chessclock.play.table import Table
from chessclock.play.worker import Worker
from chessclock.records import shelf
from chessclock.settings import folders
from chessclock.settings.preferences import Display, Keys
from chessclock.settings.setup import Setup
from chessclock.terminal.controller import Controller
from chessclock.terminal.keys import Decoder, Key
from tests.support.time import FakeTime


def games_in(path):
    return tomllib.loads(path.read_text("utf-8")).get("games", [])


class Board:
    def __init__(self, control=None, keys=None, display=None, resume=None, **setup):
        self.time, self.loop = FakeTime(), Loop()
        self.worker = Worker(self.loop)
        if resume:
            journal, stored = shelf.reopen(shelf.find(resume), take_over=False)
            match = Match.resumed(stored, journal, self.worker, self.time())
        else:
            setup.setdefault("save", folders.default_results())
            match = Match(Setup(control=control, **setup), self.worker)
        self.table = Table(match, self.worker)
        self.quit = self.closed = False
        self.controller = Controller(
            self.table, Keys(**keys or {}), Display(**display or {}), self._stop
        )

    def _stop(self):
        self.quit = True

    def wait(self, seconds):
        self.time.advance(seconds)
        self.table.match.tick(self.time())

    def type(self, text):
        for key in Decoder().feed(text.encode(), self.time()):
            self.controller.key(key, self.time())

    def escape(self):
        self.controller.key(Key("escape"), self.time())

    def move(self, *thinks):
        for seconds in thinks:
            self.wait(seconds)
            self.type(" ")

    @property
    def id(self):
        return self.table.match.id

    @property
    def scene(self):
        return self.controller.scene(self.time())[0]

    @property
    def times(self):
        return tuple(dial.time for dial in self.scene.dials)

    @property
    def moves(self):
        return tuple(dial.moves for dial in self.scene.dials)

    def close(self):
        if not self.closed:
            self.closed = True
            self.table.close(self.time(), cut_off=False)
        return self.table.played()

    def crash(self):
        """Let go of the journal as a killed process does: with no last word."""
        self.closed = True
        self.worker.finish()
        self.table.match.journal.close()

    def saved(self):
        """Quit, and read the results file."""
        self.close()
        return games_in(self.table.match.setup.save)

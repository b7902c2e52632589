import pytest
from hypothesis import HealthCheck, settings

from tests.support.board import Board
from tests.support.command import run_command
from tests.support.window import Window

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own config, data and state folder, and leaves the desktop alone."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("CHESSCLOCK_HOME", str(folder))
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    for name in ("CHESSCLOCK_CONFIG", "CHESSCLOCK_DEBUG", "NO_COLOR", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def cli(capsysbinary):
    """Runs a command in this process."""
    return lambda *words: run_command(capsysbinary, words)


@pytest.fixture
def board():
    """Makes boards with keys and a scene, but a fake time and no terminal."""
    made = []

    def make(*arguments, **settings):
        made.append(Board(*arguments, **settings))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def window():
    """Starts the real command in pseudo-terminals."""
    opened = []

    def start(*arguments, **settings):
        opened.append(Window(*arguments, **settings))
        return opened[-1]

    yield start
    for each in opened:
        each.close()

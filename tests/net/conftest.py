import pytest

from tests.support.network import Client, HostProcess


@pytest.fixture
def host():
    """Starts headless hosts: with a control a new one, else by the `resume` command given."""
    started = []

    def start(*words):
        words = words if words[0] == "resume" else ("host", *words, "--headless", "--port", "0")
        started.append(HostProcess(*words))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture
def client():
    opened = []

    def start(link, **options):
        opened.append(Client(link, close_timeout=0.1, **options))
        return opened[-1]

    yield start
    for each in opened:
        each.socket.close()

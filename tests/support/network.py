"""Hosts and raw clients on loopback."""

import json
import subprocess
from itertools import count

from websockets.sync.client import connect

from tests.support.window import COMMAND, PATIENCE


class HostProcess:
    def __init__(self, *arguments, env=None):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([*COMMAND, *arguments], text=True, env=env, **pipes)
        lines = [self.process.stdout.readline().split() for _ in range(3)]
        assert all(lines), self.process.stderr.read()
        self.links = dict(lines)

    def close(self):
        self.process.kill()
        self.process.communicate()


class Client:
    _ids = count()

    def __init__(self, link, **options):
        self.socket = connect(link.replace("http", "ws", 1), proxy=None, **options).__enter__()
        self.heard = []
        self.hello = self.receive()
        self.state = None
        self.wait(lambda clock: True)

    def receive(self):
        self.heard.append(self.socket.recv(PATIENCE))
        message = json.loads(self.heard[-1])
        if message["type"] != "hello":
            self.state = message.get("state", message) or self.state
        return message

    def wait(self, condition):
        for _ in range(10 * PATIENCE):
            if self.state and condition(self.state["clock"]):
                return self.state["clock"]
            self.receive()
        raise AssertionError(self.state)

    def request(self, do="press", **fields):
        basis = {"game": self.state["game"], "version": self.state["clock"]["version"]}
        return {"id": f"r{next(self._ids)}", "do": do, **basis, **fields}

    def send(self, request):
        self.socket.send(request if isinstance(request, str) else json.dumps(request))
        while (message := self.receive())["type"] != "answer":
            pass
        return message

    def ask(self, do="press", **fields):
        return self.send(self.request(do, **fields))

    def sync(self, other):
        self.wait(lambda clock: clock["version"] >= other.state["clock"]["version"])
        return self

    def close(self):
        self.socket.close()

"""Headless Chromium, through its DevTools socket."""

import base64
import json
import os
import subprocess
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from websockets.sync.client import connect

from tests.support.window import PATIENCE, until

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --no-proxy-server --remote-debugging-port=0"
)


class Browser:
    def __init__(self, program, link, profile):
        as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        command = [program, *FLAGS.split(), *as_root, only_loopback, f"--user-data-dir={profile}"]
        self._process = subprocess.Popen([*command, link], stderr=subprocess.DEVNULL)
        self._port_file = profile / "DevToolsActivePort"

    def __enter__(self):
        try:
            port = until(lambda: self._port_file.exists() and self._port_file.read_text().split())[
                0
            ]

            def pages():
                with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/json") as reply:
                    return [target for target in json.load(reply) if target["type"] == "page"]

            address = until(pages)[0]["webSocketDebuggerUrl"]
            self._socket = connect(address, proxy=None, max_size=None).__enter__()
        except BaseException:
            self._process.kill()
            raise
        return self

    def __exit__(self, *error):
        self._socket.close()
        self._process.terminate()
        self._process.wait()

    def call(self, method, **parameters):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while "id" not in (reply := json.loads(self._socket.recv(PATIENCE))):
            pass
        return reply.get("result", {})

    def evaluate(self, code):
        return self.call("Runtime.evaluate", expression=code).get("result", {}).get("value")

    def see(self, *texts):
        def shown():
            return self.evaluate("document.body?.innerText") or ""

        until(lambda: all(text in shown() for text in texts), shown)

    def shoot(self, folder):
        for name, (width, height) in {"projector": (1280, 720), "phone": (390, 760)}.items():
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.call("Emulation.setDeviceMetricsOverride", **size)
            picture = base64.b64decode(self.call("Page.captureScreenshot")["data"])
            (Path(folder) / f"{name}.png").write_bytes(picture)

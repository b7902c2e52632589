"""A program in a pseudo-terminal of its own."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import termios


class Program:
    def __init__(self, command, env=None, size=(80, 24)):
        self.master, self.slave = os.openpty()
        self.resize(*size)
        self.modes_at_start = termios.tcgetattr(self.slave)
        self.process = subprocess.Popen(
            [str(word) for word in command],
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=os.environ | {"TERM": "xterm-256color"} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def resize(self, columns, lines):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    def send(self, text):
        os.write(self.master, text.encode())

    def read(self, wait):
        ready, _, _ = select.select([self.master], [], [], max(0, wait))
        return os.read(self.master, 1 << 16) if ready else b""

    def hang_up(self):
        """Close the window."""
        os.close(self.master)
        self.master = None

    def close(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        for descriptor in (self.master, self.slave):
            if descriptor is not None:
                os.close(descriptor)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

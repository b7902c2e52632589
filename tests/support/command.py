from typing import NamedTuple

from chessclock.cli.main import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def run_command(capture, words):
    status = run([str(word) for word in words])
    out, err = (data.decode() for data in capture.readouterr())
    assert "unexpected" not in err, err
    return Outcome(status, out, err)

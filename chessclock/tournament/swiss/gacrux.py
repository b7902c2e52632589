"""Asks gacrux for a round's pairs, by FIDE's Dutch system. We have no pairing rules of our own.

gacrux (www.gacrux.no) was written by Otto Milvang and given to FIDE. It runs as a process of its
own, through its documented command, so a hall goes on answering and a crash harms nothing.
"""

import subprocess
import sys

from chessclock.core.errors import StorageError
from chessclock.core.text import clean

PATIENCE_SECONDS = 300
# -P keeps the user's folder out of the import path. -t gives a first colour if the file has none.
COMMAND = (sys.executable, "-P", "-m", "gacrux.pairingchecker", "-i", "-", "-p", "-dT", "-t", "w")


def pairs_for(trf: str, round_number: int) -> list[tuple[int, int]]:
    """Return White's and Black's start numbers, in the order of the boards.

    The bye's opponent is 0. There are no pairs if no pairing is legal.
    """
    try:
        done = subprocess.run(
            [*COMMAND, "-n", str(round_number)],
            input=trf.encode("ascii", "replace"),
            capture_output=True,
            timeout=PATIENCE_SECONDS,
            start_new_session=True,  # Ctrl+C is for chessclock.
        )
    except subprocess.TimeoutExpired:
        raise _failure(f"it had not finished after {PATIENCE_SECONDS} seconds") from None
    except OSError as error:
        raise _failure(str(error)) from None
    words = done.stdout.split()
    # It exits with 0 even when it fails, so only a count and that many pairs are an answer.
    if words and all(map(bytes.isdigit, words)) and len(words) == 1 + 2 * int(words[0]):
        return list(zip(map(int, words[1::2]), map(int, words[2::2]), strict=True))
    said = done.stdout.strip() or b"".join(done.stderr.strip().splitlines()[-1:])
    raise _failure(" ".join(said.decode(errors="replace").split())[:300] or "it gave no answer")


def _failure(cause: str) -> StorageError:
    return StorageError(
        f"the pairing library gacrux failed, so nothing was changed: {clean(cause)}"
    )

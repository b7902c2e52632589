"""What the benchmarks share."""

import os
import sysconfig
from pathlib import Path

SCRIPTS = Path(sysconfig.get_path("scripts"))


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def private_home(folder):
    """An environment in which the clock touches nothing of the user's."""
    env = {name: value for name, value in os.environ.items() if name != "CHESSCLOCK_CONFIG"}
    return env | {"CHESSCLOCK_HOME": str(folder)}


def table(heading, rows):
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(row) + " |")
    print()

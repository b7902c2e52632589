import subprocess
import sys

SCRIPT = """
import sys
from chessclock.cli.tuning import hasten_start
hasten_start()
import chessclock
print(chessclock.parse_control("5+3"), "importlib.metadata" in sys.modules)
from pydantic.plugin._loader import PYDANTIC_ENTRY_POINT_GROUP
print(PYDANTIC_ENTRY_POINT_GROUP)
"""


def test_the_plugin_loader_is_skipped_until_more_of_it_is_wanted():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["5+3", "False", "pydantic"], "")

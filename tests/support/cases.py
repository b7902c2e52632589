from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def shared_case(name):
    """A file of public test cases. They are kept beside the project, not in it."""
    path = ROOT.parent / "shared" / "cases" / name
    if not path.exists():
        pytest.skip(f"the public test cases are absent: no ../shared/cases/{name}")
    return path.read_text("utf-8")

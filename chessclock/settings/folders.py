"""Where things live on this machine."""

import os
from pathlib import Path

import platformdirs

_APP = "chessclock"


def config_file() -> Path:
    return _folder("config") / "config.toml"


def user_presets() -> Path:
    return _folder("config") / "presets"


def default_results() -> Path:
    return _folder("data") / "results.toml"


def journals() -> Path:
    return _folder("state") / "journals"


def recent_choices() -> Path:
    return _folder("state") / "recent.txt"


def built_in_presets() -> Path:
    package = Path(__file__).parent.parent
    # A wheel carries the folder inside the package; an editable install leaves it in the checkout.
    return package / "presets" if (package / "presets").is_dir() else package.parent / "presets"


def _folder(kind: str) -> Path:
    if home := os.environ.get("CHESSCLOCK_HOME"):
        return Path(home).expanduser().absolute()
    find = {
        "config": platformdirs.user_config_path,
        "data": platformdirs.user_data_path,
        "state": platformdirs.user_state_path,
    }
    return find[kind](_APP, appauthor=False)

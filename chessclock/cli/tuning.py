"""Start-up savings that only the command may make, since they touch the whole interpreter."""

import gc
import sys
from importlib import import_module
from types import ModuleType

_PLUGIN_LOADER = "pydantic.plugin._loader"


class _NoPlugins(ModuleType):
    """Stands in for pydantic's plug-in loader, whose imports are a fifteenth of our start-up.

    PYDANTIC_DISABLE_PLUGINS would stop the search, but not the imports.
    """

    def get_plugins(self) -> tuple[()]:
        return ()

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        # A later pydantic that wants more of its loader gets the real one.
        del sys.modules[_PLUGIN_LOADER]
        return getattr(import_module(_PLUGIN_LOADER), name)


def hasten_start() -> None:
    gc.disable()  # until a `Loop` runs; commands without one are over too soon to need it
    sys.modules.setdefault(_PLUGIN_LOADER, _NoPlugins(_PLUGIN_LOADER))

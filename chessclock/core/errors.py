"""The errors that the project raises on purpose. Their messages are written for users."""


class SettingsError(ValueError):
    """A control, option or settings file that cannot be used."""


class AmbiguousError(SettingsError):
    """Input with two readings. The message names both."""


class RefusedError(Exception):
    """A command that does not apply to the game as it stands. Nothing has changed."""


class StorageError(Exception):
    """A file or a connection could not be read or written."""


class SupersededError(StorageError):
    def __init__(self) -> None:
        super().__init__("another chessclock has taken this game over, so this one has stopped")

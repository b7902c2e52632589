"""Reads and changes a results file. Changes are locked and atomic, so boards may share one."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chessclock.core.errors import SettingsError, StorageError
from chessclock.records import results_text
from chessclock.settings import folders
from chessclock.settings.files import decode, read_bytes, replace_file, shown, why

MAX_RESULTS_BYTES = 500_000_000
LOCK_WAIT_SECONDS = 20

Table = dict[str, Any]


def check_writable(path: Path) -> None:
    """Refuse now what would fail after the game."""
    with _explained(path, "save to"):
        path = _prepared(path)
        results_text.check(_text_of(path))
        probe = path.with_name(f".{path.name}.{os.getpid()}.tmp")
        try:
            probe.write_bytes(b"\n")
        finally:
            probe.unlink(missing_ok=True)


def read_tables(path: Path, per_move: bool = True) -> list[Table]:
    with _explained(path, "read"):
        return results_text.games_in(_text_of(path), per_move)


def read_table(path: Path, game_id: str) -> Table | None:
    with _explained(path, "read"):
        found = results_text.find(_text_of(path), game_id)
        return found and found[1]


def update(path: Path, game_id: str, change: Callable[[Table | None], Table]) -> Table:
    """Replace a game by `change(its table)`, or add `change(None)`. Returns what was written."""
    from filelock import FileLock, Timeout

    with _explained(path, "save to"):
        path = _prepared(path)
        try:
            with FileLock(path.with_name(f".{path.name}.lock"), timeout=LOCK_WAIT_SECONDS):
                text = _text_of(path)
                results_text.check(text)
                place, old = results_text.find(text, game_id) or (None, None)
                table = change(old)
                replace_file(path, results_text.put(text, place, table).encode())
                return table
        except Timeout:
            raise SettingsError(f"it stayed locked for {LOCK_WAIT_SECONDS} seconds") from None


def _prepared(path: Path) -> Path:
    if path == folders.default_results():
        path.parent.mkdir(parents=True, exist_ok=True)
    path = Path(os.path.realpath(path))  # replace a link's target, not the link
    if not path.parent.is_dir():
        raise SettingsError("its folder does not exist")
    if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise SettingsError("it is read-only")
    return path


def _text_of(path: Path) -> str:
    if not path.exists():
        return ""
    if not path.is_file():
        raise SettingsError("it is not an ordinary file")
    return decode(read_bytes(path, MAX_RESULTS_BYTES))


@contextmanager
def _explained(path: Path, doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"cannot {doing} {shown(path)}: {why(error)}") from None
    except SettingsError as error:
        raise StorageError(f"cannot {doing} {shown(path)}: {error}") from None

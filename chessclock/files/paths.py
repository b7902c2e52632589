"""Reads a file's bytes within a limit, and names files and their errors in messages."""

import os
from contextlib import suppress
from pathlib import Path

from chessclock.core.errors import SettingsError, StorageError
from chessclock.core.text import clean

_CHUNK_BYTES = 65_536


def why(error: OSError) -> str:
    return (error.strerror or str(error)).rstrip(".").lower()


def shown(path: Path) -> str:
    return clean(str(path))


def names_a_file(text: str) -> bool:
    return os.path.isfile(text)  # noqa: PTH113 (Path raises on a long name)


def file_mark(*paths: Path | None) -> object:
    """Return a value that changes whenever one of these files does."""
    marks = []
    for file in filter(None, paths):
        with suppress(OSError):
            status = file.stat()
            marks.append((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return tuple(marks)


def read_bytes(path: Path, limit: int) -> bytes:
    chunks: list[bytes] = []
    try:
        with path.open("rb") as file:
            stated, size = os.fstat(file.fileno()).st_size, 0  # a pipe or a device states none
            while max(stated, size) <= limit and (chunk := file.read(stated or _CHUNK_BYTES)):
                chunks.append(chunk)
                stated, size = 0, size + len(chunk)
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError) as error:
        raise SettingsError(f"{shown(path)}: {why(error)}") from None
    except OSError as error:
        raise StorageError(f"cannot read {shown(path)}: {why(error)}") from None
    if max(stated, size) > limit:
        raise SettingsError(f"{shown(path)} is over {limit // 1_000_000} MB, the limit")
    return b"".join(chunks)

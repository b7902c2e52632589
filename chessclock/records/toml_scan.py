"""Finds the headings in a long TOML text without parsing it.

A line that looks like a heading is one, unless it stands in a multi-line string or is an item of
an array. The strings are found by lexing only the lines that hold three quotes, and an item is
known by the comma or bracket that must follow it.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

from chessclock.core.errors import SettingsError
from chessclock.files.toml import DOTTED_KEY, SIMPLE_KEY, STRING_OR_COMMENT, parse_toml

GAP = r"[ \t\r\n]*(?:#[^\n]*(?:\n|\Z)[ \t\r\n]*)*"

_STRETCH = 250_000
_HEADING_LINE = re.compile(rf"[ \t]*\[(\[)?[ \t]*({DOTTED_KEY})[ \t]*\](?(1)\])(?!{GAP}[,\]])")


class Heading(NamedTuple):
    start: int  # of its line
    end: int
    keys: tuple[str, ...]
    is_array: bool


def keys_of(written: str) -> tuple[str, ...]:
    return tuple(
        parse_toml(f"key = {part}")["key"] if part[0] in "\"'" else part
        for part in re.findall(SIMPLE_KEY, written)
    )


def occurrences(text: str, word: str) -> Iterator[int]:
    """Search a stretch at a time, because no other thread can run during a search."""
    for start in range(0, len(text), _STRETCH):
        end = start + _STRETCH + len(word) - 1
        at = text.find(word[:1], start, end)  # Where this fails, it is far quicker than the word.
        while at >= 0 and (at := text.find(word, at, end)) >= 0:
            yield at
            at += 1


class Scan:
    def __init__(self, text: str) -> None:
        self.text = text
        self._edges = list(self._long_string_edges())

    def in_string(self, position: int) -> bool:
        """Whether a multi-line string covers this place."""
        return bisect(self._edges, position) % 2 == 1

    def headings(self, start: int = 0, end: int | None = None) -> Iterator[Heading]:
        """From the line that begins at `start`."""
        end = len(self.text) if end is None else end
        while (bracket := self.text.find("[", start, end)) >= 0:
            if heading := self._heading_around(bracket):
                yield heading
            start = self.text.find("\n", bracket) + 1 or end

    def array_headings_before(self, position: int) -> Iterator[Heading]:
        """The nearest first."""
        while (position := self.text.rfind("[[", 0, position)) >= 0:
            if heading := self._heading_around(position):
                yield heading
            position = self.text.rfind("\n", 0, position) + 1

    def _heading_around(self, position: int) -> Heading | None:
        start = self.text.rfind("\n", 0, position) + 1
        found = _HEADING_LINE.match(self.text, start)
        if found is None or self.in_string(start):
            return None
        return Heading(start, found.end(), keys_of(found[2]), bool(found[1]))

    def _long_string_edges(self) -> Iterator[int]:
        text, lexed = self.text, 0
        tokens = re.compile(STRING_OR_COMMENT)
        for quotes in merge(occurrences(text, '"""'), occurrences(text, "'''")):
            lexed = max(lexed, text.rfind("\n", lexed, quotes))
            while lexed <= quotes and (token := tokens.search(text, lexed)):
                start, lexed = token.span()
                opening = text[start : start + 3]
                if opening in ('"""', "'''"):
                    if not text.endswith(opening, start + 3, lexed):
                        line = text.count("\n", 0, start) + 1
                        raise SettingsError(f"line {line}: the text after {opening} never ends")
                    yield from (start, lexed)

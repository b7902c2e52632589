"""Where each value of a valid TOML text stands, however its keys and tables are spelt."""

import re
from collections import Counter
from dataclasses import dataclass, field

from chessclock.files.toml import DOTTED_KEY, STRING
from chessclock.records.toml_scan import GAP, Scan, keys_of

Place = tuple[str | int, ...]  # the keys and indexes that lead to a value

_GAP = re.compile(GAP)
_ASSIGNMENT = re.compile(rf"({DOTTED_KEY})[ \t]*=[ \t]*")
_SCALAR = re.compile(rf"{STRING}|[\w+.:-]+(?: \d\d:[\w+.:-]+)?")  # a date-time may hold a space


@dataclass
class Item:
    """A key with its value, or a member of an array."""

    place: Place
    line: int  # where the outermost statement around it starts
    start: int
    value: int
    end: int
    comma: int | None = None


@dataclass
class Holder:
    """What items stand in: a heading's section, an inline table or an array."""

    place: Place
    start: int
    opened: int  # just after its heading or bracket
    end: int  # of a section's last value, or at the closing bracket
    is_inline: bool
    items: list[Item] = field(default_factory=list)


class Layout:
    def __init__(self, text: str) -> None:
        self._text = text
        self.holders: dict[Place, Holder] = {}
        self.items: dict[Place, Item] = {}
        self.sections = [Holder((), 0, 0, 0, is_inline=False)]
        lengths: Counter[Place] = Counter()
        for heading in Scan(text).headings():
            place: Place = ()
            for depth, key in enumerate(heading.keys, start=1):
                place += (key,)
                lengths[place] += heading.is_array and depth == len(heading.keys)
                place += (lengths[place] - 1,) if lengths[place] else ()
            self.sections.append(Holder(place, heading.start, heading.end, heading.end, False))
        for section in self.sections:
            self.holders[section.place] = section
            while _ASSIGNMENT.match(text, start := self._skip(section.end)):
                section.end = self._read_item(section, start, start, keyed=True).end

    def _read_item(self, holder: Holder, line: int, start: int, keyed: bool) -> Item:
        if keyed:
            assignment = self._match(_ASSIGNMENT, start)
            place, value = holder.place + keys_of(assignment[1]), assignment.end()
        else:
            place, value = (*holder.place, len(holder.items)), start
        if self._text[value] in "[{":
            end = self._read_inline(place, line, value)
        else:
            end = self._match(_SCALAR, value).end()
        item = self.items[place] = Item(place, line, start, value, end)
        holder.items.append(item)
        return item

    def _read_inline(self, place: Place, line: int, start: int) -> int:
        holder = self.holders[place] = Holder(place, start, start + 1, start + 1, is_inline=True)
        at = self._skip(start + 1)
        while self._text[at] not in "]}":
            item = self._read_item(holder, line, at, keyed=self._text[start] == "{")
            at = self._skip(item.end)
            if self._text[at] == ",":
                item.comma, at = at, self._skip(at + 1)
        holder.end = at
        return at + 1

    def _skip(self, at: int) -> int:
        return self._match(_GAP, at).end()

    def _match(self, pattern: re.Pattern[str], at: int) -> re.Match[str]:
        if (found := pattern.match(self._text, at)) is None:
            raise ValueError("not valid TOML")
        return found

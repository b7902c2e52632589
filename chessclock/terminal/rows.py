"""A frame is rows of styled segments, each row exactly as wide as its space."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.segment import Segment
from rich.style import Style

from chessclock.terminal.look import PLAIN

Row = tuple[Segment, ...]
Frame = Sequence[Row]


def cut(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


def blank(width: int, style: Style = PLAIN) -> Row:
    return (Segment(" " * width, style),)


def centred(text: str, width: int, style: Style = PLAIN) -> Row:
    text = cut(text, width)
    return (Segment(set_cell_size(" " * ((width - cell_len(text)) // 2) + text, width), style),)


def flush_left(text: str, width: int, style: Style = PLAIN) -> Row:
    return (Segment(set_cell_size(cut(text, width), width), style),)


def padded(segments: Iterable[Segment], width: int, style: Style = PLAIN) -> Row:
    """Segments that are known to fit, in the middle of a row."""
    row = tuple(segments)
    spare = width - sum(cell_len(segment.text) for segment in row)
    return (*blank(spare // 2, style), *row, *blank(spare - spare // 2, style))


def beside(left: Frame, right: Frame, gap: int = 0) -> list[Row]:
    return [a + blank(gap) + b for a, b in zip(left, right, strict=True)]


def wrapped(parts: Iterable[str], width: int, joiner: str = " ") -> list[str]:
    """Parts in as few lines as hold them, each part unbroken if it can be."""
    lines: list[str] = []
    for part in parts:
        if lines and cell_len(lines[-1] + joiner + part) <= width:
            lines[-1] += joiner + part
        elif cell_len(part) <= width:
            lines.append(part)
        else:
            lines += (
                wrapped(part.split(), width) if " " in part else chop_cells(part, max(2, width))
            )
    return lines

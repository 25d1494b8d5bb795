"""Users' text, made safe to print."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

# Controls, and the marks that make a terminal reorder what follows.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST_COLUMN = 36


def escape_controls(text: str) -> str:
    """Each control character as the escape that JSON has for it."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def printable(text: str) -> str:
    """The text on one line, with no control characters."""
    return escape_controls(" ".join(text.split()))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 0 if unicodedata.combining(c) else 1
        for c in text
    )


def aligned(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    """Lines with the cells in columns. A very wide cell shifts only its own row."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [
        max((width for width in map(_width, column) if width <= _WIDEST_COLUMN), default=0)
        for column in zip(*cells, strict=True)
    ]
    for row in cells:
        padded = (
            cell + " " * (width - _width(cell))
            for cell, width in zip(row, widths, strict=True)
            if cell or width
        )
        yield (indent + "  ".join(padded)).rstrip()

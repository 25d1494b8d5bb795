"""Cuts a text wherever something begins or ends.

The page's script then counts pieces, not characters: its strings count astral characters
twice, and a browser changes line endings as it reads.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

Offsets = tuple[int, int]


class Piece(NamedTuple):
    """`owner` is the number of the highlight that is on top here, if any."""

    text: str
    owner: int | None


def cut(
    text: str, highlights: Sequence[tuple[Offsets, int]], others: Iterable[Offsets]
) -> tuple[list[Piece], dict[int, int]]:
    """The pieces, and for each offset the index of the piece that begins there.

    Where highlights overlap, the one that begins later, or else the shorter, is on top.
    """
    spans = [*(span for span, _ in highlights), *others, (0, len(text))]
    cuts = sorted({offset for span in spans for offset in span})
    waiting = sorted(highlights, key=lambda each: (-each[0][0], each[0][1]))
    begun: list[tuple[Offsets, int]] = []
    pieces = []
    for start, end in pairwise(cuts):
        while waiting and waiting[-1][0][0] == start:
            begun.append(waiting.pop())
        while begun and begun[-1][0][1] <= start:
            begun.pop()
        pieces.append(Piece(text[start:end], begun[-1][1] if begun else None))
    return pieces, {offset: i for i, offset in enumerate(cuts)}

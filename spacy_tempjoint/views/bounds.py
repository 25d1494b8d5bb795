"""Finds the date behind each event's bounds, and the links that lead to it.

`timeline.explain` would give each event a whole chain, and a long story with one date has
quadratically many steps in all. Here each end point holds one step, and chains share them.
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..reasoning.algebra import LABELS, ORDERINGS
from ..records import Event, Timex, TLink
from .axis import extent

_ORDERINGS = dict(zip(LABELS, ORDERINGS, strict=True))
START, END = 0, 1
Point = tuple[str, int]
"""The id of an event or a time, and START or END."""


class Source(NamedTuple):
    """A point is bounded by that `side` of `time`, through `towards`.

    `link` is the index of the link that joins the two points, or None within one event.
    """

    time: Timex
    side: int
    towards: Point | None = None
    link: int | None = None

    @property
    def moment(self) -> np.datetime64 | None:
        return (self.time.begin, self.time.end)[self.side]


def trace(
    events: Sequence[Event], times: Sequence[Timex], links: Sequence[TLink], bound: int
) -> dict[Point, Source]:
    """The nearest date at or before each point if `bound` is START; at or after it if END."""
    edges: dict[Point, list[tuple[Point, int | None]]] = defaultdict(list)
    for i, link in enumerate(links):
        a, b = link.source.id, link.target.id
        corners = (a, START), (a, END), (b, START), (b, END)
        for ordering in _ORDERINGS[link.label]:
            edges[corners[ordering[bound]]].append((corners[ordering[1 - bound]], i))
    nodes: list[Event | Timex] = [*events, *times]
    for node in nodes:
        edges[node.id, bound].append(((node.id, 1 - bound), None))
    for event in events:
        if not event.happened:
            del edges[event.id, bound]
            edges.pop((event.id, 1 - bound), None)

    dates: list[tuple[int, Point, Source]] = []
    for time in times:
        if span := extent(time):
            # The document was written at some moment of its day: only one side of it is sure.
            for side in (bound,) if time.start_char is None else (START, END):
                dates.append((span[side], (time.id, side), Source(time, side)))
    dates.sort(key=lambda date: date[0], reverse=bound == START)
    sources: dict[Point, Source] = {}
    for _, seed, source in dates:
        if seed in sources:
            continue
        sources[seed] = source
        queue = deque([seed])
        while queue:
            point = queue.popleft()
            for other, index in edges.get(point, ()):
                if other not in sources:
                    sources[other] = Source(source.time, source.side, point, index)
                    queue.append(other)
    return sources

"""Places dates along the timeline, in two ways: to scale, and spread out."""

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import log10
from typing import NamedTuple

import numpy as np

from ..records import Timex
from ..times.periods import LENGTHS, MONTHS_IN, Period, add, astronomical, date_at, seconds_at
from .wording import Date, date_of, read_value

MARGIN = 0.07
"""The share of the width left at each end, for labels and for bounds that are open."""
_LABEL_WIDTH = 0.135
_STEPS = [
    *((size, "minute") for size in (1, 2, 5, 15, 30)),
    *((size, "hour") for size in (1, 2, 3, 6, 12)),
    *((size, "day") for size in (1, 2, 4)),
    *((size, "week") for size in (1, 2)),
    *((size, "month") for size in (1, 2, 3, 6)),
    *((size * 10**power, "year") for power in range(5) for size in (1, 2, 5)),
]

Scale = Callable[[int], float]


class Tick(NamedTuple):
    """A line where a period opens, or else a label over the middle of a date of the text."""

    position: float
    date: Date
    opens: bool


class Placed(NamedTuple):
    """A time that is on the calendar: its extent in seconds, and its value in words."""

    span: tuple[int, int]
    date: Date | None


def seconds(moment: np.datetime64) -> int:
    return int(moment.view(np.int64))


def extent(time: Timex | None) -> tuple[int, int] | None:
    if time is None or time.begin is None or time.end is None:
        return None
    return seconds(time.begin), seconds(time.end)


def on_calendar(times: Iterable[Timex | None]) -> list[Placed]:
    return [Placed(span, date_of(time)) for time in times if time and (span := extent(time))]


class Axis:
    """Both scales, for some times that are on the calendar. Positions run from 0 to 1.

    To scale, a text about fifty years and three days shows those days as one dot. Spread out,
    each gap between dates gets a width that grows with the logarithm of its length.
    """

    def __init__(self, placed: Sequence[Placed]) -> None:
        self._dates = Counter((span, date) for span, date in placed if date)
        self._knots = sorted({moment for span, _ in placed for moment in span})
        if len(self._knots) == 2:
            # A lone date would fill the axis, with no room to be before or after it.
            begin, end = self._knots
            self._knots = [begin - 3 * (end - begin), begin, end, end + 3 * (end - begin)]
        gaps = [end - begin for begin, end in pairwise(self._knots)]
        shortest = min(gaps)
        self._offsets = [0.0, *accumulate(1 + log10(gap / shortest) / 3 for gap in gaps)]

    def covers(self, span: tuple[int, int]) -> bool:
        return self._knots[0] <= span[0] and span[1] <= self._knots[-1]

    def to_scale(self, moment: int) -> float:
        return _within_margins((moment - self._knots[0]) / (self._knots[-1] - self._knots[0]))

    def spread(self, moment: int) -> float:
        i = min(max(bisect(self._knots, moment), 1), len(self._knots) - 1)
        (begin, end), (left, right) = self._knots[i - 1 : i + 1], self._offsets[i - 1 : i + 1]
        offset = left + (right - left) * (moment - begin) / (end - begin)
        return _within_margins(offset / self._offsets[-1])

    @property
    def is_crowded(self) -> bool:
        """Whether the true scale tells apart far fewer dates than the other."""
        to_scale, spread = (
            len({round(25 * _middle(scale, span)) for span, _ in self._dates})
            for scale in (self.to_scale, self.spread)
        )
        return to_scale < 0.7 * spread

    def scale_ticks(self) -> list[Tick]:
        """Round dates, no closer together than the most exact date of the text is long."""
        finest = min((LENGTHS[date.unit] for _, date in self._dates), default=LENGTHS["year"])
        least = (self._knots[-1] - self._knots[0]) * _LABEL_WIDTH / (1 - 2 * MARGIN)
        size, unit = next(
            (size, unit)
            for size, unit in _STEPS
            if size * LENGTHS[unit] >= max(least, finest)
            and LENGTHS[unit] >= min(finest, LENGTHS["month"])
        )
        ticks = [
            Tick(position, _name_moment(moment, unit), True)
            for moment in _round_moments(self._knots[0], self._knots[-1], size, unit)
            if 0 <= (position := self.to_scale(moment)) <= 0.9
        ]
        return ticks if len(ticks) > 1 else self._date_ticks(self.to_scale)

    def spread_ticks(self) -> list[Tick]:
        return self._date_ticks(self.spread)

    def _date_ticks(self, scale: Scale) -> list[Tick]:
        """As many of the text's dates as fit: the first, the last, then the most used."""
        candidates = [
            Tick(_middle(scale, span), date, False) for (span, date), _ in self._dates.most_common()
        ]
        ticks: list[Tick] = []
        for tick in [min(candidates), max(candidates), *candidates] if candidates else []:
            if all(abs(tick.position - other.position) >= _LABEL_WIDTH for other in ticks):
                ticks.append(tick)
        return sorted(ticks)


def _within_margins(share: float) -> float:
    return MARGIN + share * (1 - 2 * MARGIN)


def _middle(scale: Scale, span: tuple[int, int]) -> float:
    return (scale(span[0]) + scale(span[1])) / 2


def _round_moments(begin: int, end: int, size: int, unit: str) -> Iterator[int]:
    if unit == "year":
        # Round as they are written, in which there is no year 0.
        for year in range((date_at(begin)[0] - 1) // size * size, date_at(end)[0] + 1, size):
            if year or size > 1:
                yield seconds_at(astronomical(year or 1))
        return
    enclosing = "year" if unit in MONTHS_IN else "week" if unit == "week" else "day"
    moment = Period(unit, begin).enclosing(enclosing).begin
    while moment < end:
        yield moment
        moment = add(moment, size, unit)


def _name_moment(moment: int, unit: str) -> Date:
    date = read_value(Period({"week": "day", "hour": "minute"}.get(unit, unit), moment).value)
    assert date is not None
    return date

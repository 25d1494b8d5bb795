"""The two ends of a range lend each other what one of them leaves out."""

import re
from dataclasses import replace

from .lexicon import RANGE_WORD
from .periods import DAY
from .values import Amount, Clock, Duration, Parsed, Point

CONNECTOR = re.compile(rf",? ?(?:--?|/|{RANGE_WORD}) ?(?:the |on )?")
_HALF_DAY = DAY // 2


def borrow(first: Parsed | None, last: Parsed | None) -> tuple[Parsed | None, Parsed | None]:
    """Complete "3" and "5 March 2021", or "1990" and "95", from each other."""
    if isinstance(first, Point) and isinstance(last, Duration) and first.number is not None:
        return Duration((Amount(first.number, last.amounts[0].unit),)), last
    if not (isinstance(first, Point) and isinstance(last, Point)):
        return first, last
    is_years = not (first.month or last.month or first.year_part or last.year_part)
    if first.year is not None and last.year is not None and is_years:
        return _share_years(first, last)
    if first.number is not None:
        first = _like(first.number, last) or first
        if first.short_year and not last.month:
            return _share_years(first, last)
    elif last.number is not None:
        last = _like(last.number, first) or last
        if last.short_year and not last.month:
            return _share_years(first, last)
    if first.clock and last.clock and not (first.names_date and last.names_date):
        return _share_day(first, last)
    if first.day and not first.month and not first.order and last.month and last.day:
        month = last.month if first.day <= last.day else (last.month - 2) % 12 + 1
        first = replace(first, month=month)
    elif last.day and not last.month and first.month and first.day:
        last = replace(last, month=first.month if first.day <= last.day else first.month % 12 + 1)
    return _share_year(first, last)


def lend_day(time: Parsed | None, day: Parsed | None) -> Parsed | None:
    """The first expression of "[5:30 am] Baghdad time on [20 March]" takes the second's day."""
    if not (isinstance(time, Point) and isinstance(day, Point)):
        return time
    if time.clock and not time.names_date and day.names_day and not day.clock:
        return replace(day, clock=time.clock, zone=time.zone, mod=time.mod)
    return time


def _like(number: int, other: Point) -> Point | None:
    """A bare number as the same kind of thing as the other end."""
    if other.clock:
        return Point(clock=Clock(number * 3600, half_known=not 1 <= number <= 12))
    if other.day:
        return Point(day=number)
    if other.year is not None:
        return Point(year=number, short_year=True)
    return None


def _share_years(first: Point, last: Point) -> tuple[Point, Point]:
    assert first.year is not None and last.year is not None
    if last.year < 0 < first.year:
        ending = -last.year
        if ending < 100 <= first.year and first.year - ending > 100:  # 431-04 BC
            ending = first.year - (first.year - ending) % 100
        return replace(first, year=-first.year, short_year=False), replace(last, year=-ending)
    if last.short_year and first.year >= 100:
        modulus = 10 if last.year < 10 and last.year > first.year % 10 else 100
        year = first.year + (last.year - first.year) % modulus
        return first, replace(last, year=year, short_year=False)
    if first.short_year != last.short_year and max(first.year, last.year) < 100:
        return replace(first, short_year=False), replace(last, short_year=False)
    return first, last


def _share_year(first: Point, last: Point) -> tuple[Point, Point]:
    if first.day and last.year_unit == "century" and last.year is not None:  # 17th-18th centuries
        year = (first.day - 1) * 100
        return Point(year=year if last.year >= 0 else -max(year, 1), year_unit="century"), last
    if first.month and last.month:
        wraps = (first.month, first.day or 0) > (last.month, last.day or 32)
        wraps = wraps and "open" not in (first.order, last.order)
    elif first.year_part and last.year_part:
        order = "Q1 Q2 Q3 Q4 H1 H2 SP SU FA WI"
        wraps = order.find(first.year_part) > order.find(last.year_part)
    else:
        return first, last
    if first.year is None and last.year is not None and not first.step:
        first = replace(first, year=last.year - wraps, short_year=last.short_year)
    elif first.year is not None and last.year is None and not last.step:
        last = replace(last, year=first.year + wraps, short_year=first.short_year)
    elif last.unit == "year" and last.step and first.year is None and not first.step:
        first = replace(first, unit="year", step=last.step._replace(size=last.step.size - wraps))
    return first, last


def _share_day(first: Point, last: Point) -> tuple[Point, Point]:
    assert first.clock and last.clock
    start, finish = first.clock, last.clock
    if finish.half_known and not start.half_known:
        seconds = finish.seconds - (finish.seconds - start.seconds) % _HALF_DAY
        start = start._replace(seconds=seconds % DAY, half_known=True)
    elif not finish.half_known:
        seconds = start.seconds + (finish.seconds - start.seconds) % _HALF_DAY
        finish = finish._replace(seconds=seconds % DAY, half_known=True)
    zone = last.zone if first.zone is None else first.zone
    if last.names_date and not first.names_date:
        first, last = last, Point(zone=last.zone, mod=last.mod)
    last = replace(last, clock=finish, zone=zone if last.zone is None else last.zone)
    return replace(first, clock=start, zone=zone), last

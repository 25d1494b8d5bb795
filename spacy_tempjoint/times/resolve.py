"""Resolve parsed points, in reading order, against the document's date and the story so far."""

from dataclasses import replace

from .amounts import whole_units
from .context import Context
from .instances import (
    adjacent,
    cycle_of,
    in_story,
    instance_in,
    instances_around,
    near_document,
    needs_year,
)
from .periods import (
    CALENDAR,
    DAY,
    LENGTHS,
    MONTHS_IN,
    Period,
    add,
    astronomical,
    date_at,
    seconds_at,
)
from .values import Anchor, Clock, Offset, Point

_MONTH = LENGTHS["month"]
_LEAP_YEAR = 1972  # stands in for an unknown year, so that 29 February exists
UNKNOWN_DAY = Period("day", 0, "today", "")


class Resolver:
    """Keeps the time that the story has reached."""

    def __init__(self, now: Period) -> None:
        self.now = now
        self.last: Period | None = None  # the latest point
        self.focus: Period | None = None  # the latest point that is not an aside
        self.dated: Period | None = None  # the latest focus in the calendar
        self.day: Period | None = None  # the latest focus that fixes a day
        self.quarter: Period | None = None  # the quarter that a report is about
        self.says_pm = False  # whether `day` was told by a twelve-hour clock
        self.n_frames = 0

    def resolve(self, point: Point, context: Context) -> Period | None:
        """The date part of a point, or for "two hours later" its time. None if impossible."""
        if point.offset:
            return self._offset(point.offset, context)
        cycle = cycle_of(point)
        if point.year is not None:
            years = self._years(point, context)
            period = instance_in(years, point) if cycle == "year" else years
        elif point.unit:
            period = self._stepped(point, context)
            if cycle:
                period = self._named_in(period, point, cycle)
        elif cycle:
            period = self._named(point, cycle, context)
        else:
            period = self._day_of_clock(point, context)
        if period and point.widen_to:
            return self._enclosing(period, point.widen_to)
        return period

    def move_to(self, period: Period, point: Point, context: Context) -> None:
        self.last = period
        is_reported = 0 <= self.now.begin - period.begin < 7 * _MONTH and period.frame == CALENDAR
        if period.unit == "quarter" and is_reported and not self.quarter:
            self.quarter = period
        is_comparison = (
            point.offset and point.offset.sign < 0 and period.unit in ("year", "quarter")
        )
        if (
            context.is_aside
            or (is_comparison and not context.follows_story)
            or (not period.fixes("year") and self.focus)
        ):
            return
        is_same = point.step and point.step.size == 0 and point.unit and not cycle_of(point)
        if is_same and self.focus and not period.fixes("day") and _overlap(period, self.focus):
            return
        self.focus = period
        if period.frame == CALENDAR:
            self.dated = period
        if period.fixes("day"):
            self.day = period
            self.says_pm = bool(point.clock and not point.clock.is_24_hour)

    def lose_day(self, day: Period | None) -> None:
        """After an unsettled date the story is on an unknown day, at best of a known year."""
        self.last = self.focus = self.day = self._unknown("day")
        if day and day.frame == CALENDAR:
            self.dated = day.enclosing("year")

    def settle_half(self, clock: Clock, day: Period) -> Clock:
        """After "6 pm", "9:30" on the same day is in the evening."""
        before = self.day
        if clock.half_known or not (before and self.says_pm and _overlap(before, day)):
            return clock
        seconds, reached = clock.seconds % (DAY // 2), before.begin % DAY
        if seconds < reached - 3 * 3600 and seconds + DAY // 2 >= reached:
            return clock._replace(seconds=seconds + DAY // 2, half_known=True)
        return clock

    def _unknown(self, unit: str, known: str = "", begin: int = 0) -> Period:
        """A period that cannot be compared with anything before it."""
        self.n_frames += 1
        return Period("day", begin, f"story {self.n_frames}", known).enclosing(unit)

    def _anchor(self, anchor: Anchor, unit: str, context: Context) -> Period:
        """A period narrow enough to count `unit` from."""
        if anchor == "document" or (anchor == "either" and not context.follows_story):
            return self.now
        focus = self.focus
        if focus and not focus.known and LENGTHS[unit] >= _MONTH:
            focus = self.dated or focus
        if focus and focus.fixes(unit):
            return focus
        if focus and not context.follows_story:
            # After "this year" or "in May", news is still on a day within that time.
            for day in (self.day, self.now):
                if day and day.known and day.fixes(unit) and _overlap(day, focus):
                    return day
        return self._unknown("day")

    def _enclosing(self, period: Period, unit: str) -> Period:
        """Without a date, "last month" can be compared with "next month" but with no day."""
        needs = "w" if unit.startswith("week") else "m" if unit in MONTHS_IN else ""
        if needs not in period.known and period.unit != unit:
            period = Period(period.unit, period.begin, f"{period.frame} {unit}", "")
        return period.enclosing(unit)

    def _years(self, point: Point, context: Context) -> Period:
        assert point.year is not None
        year = point.year
        if point.short_year:
            anchor = self.dated if context.follows_story or not self.now.known else None
            if anchor:
                latest = anchor.year + 50
                if self.now.known:
                    latest = min(latest, self.now.year + 20)
            elif self.now.known:
                ahead = {"past": 0, "future": 60}.get(context.direction or "", 10)
                latest = self.now.year + (0 if point.year_unit == "decade" else ahead)
            else:
                latest = 2068 if point.year_unit == "year" else 2019  # as POSIX reads %y
            year = latest - (latest - year) % 100
        return Period("year", seconds_at(astronomical(year))).enclosing(point.year_unit)

    def _stepped(self, point: Point, context: Context) -> Period:
        assert point.step and point.unit
        anchor, size = point.step
        if point.unit == "quarter" and anchor == "either" and self.quarter:
            return self.quarter
        base = self._anchor(anchor, point.unit, context)
        if anchor == "story" and not base.known and not self.focus and point.unit != "day":
            base = self.now if context.direction == "future" else base
        period = self._enclosing(base, point.unit)
        if point.unit == "weekend" and size == 0 and period.begin > base.begin:
            is_nearer = anchor == "either" and period.begin - base.begin > 2 * DAY
            is_past = context.direction == "past" or (is_nearer and not context.direction)
            size = -is_past
        return self._checked(base, period.shifted(size))

    def _checked(self, start: Period, result: Period) -> Period:
        """Forget the fields that counting from a partly known date does not settle."""
        if start.frame == CALENDAR or not result.known or result.unit in MONTHS_IN:
            return result
        low, high = sorted((date_at(start.begin)[:2], date_at(result.begin)[:2]))
        is_sure = low == high or (low[0], 2) < low and high <= (low[0] + 1, 2) or high < (low[0], 3)
        if "m" in result.known and not is_sure:
            return self._unknown(result.unit)
        if result.known == "d" and (low != high or date_at(result.begin)[2] > 28):
            return result._replace(known="")
        return result

    def _offset(self, offset: Offset, context: Context) -> Period | None:
        amounts = [whole_units(amount) for amount in offset.amounts]
        unit = offset.unit or amounts[-1][1]
        origin = offset.origin

        if isinstance(origin, Point):
            base = self.resolve(origin, context)
            if base and origin.clock:
                base = base.at("minute", base.begin + origin.clock.seconds)
            if base is None:
                return None
        elif amounts == [(1, "year")] and offset.sign < 0 and self.quarter:
            base, unit = self.quarter, "quarter"
        else:
            base = self._anchor(origin, unit, context)
        if unit == "week" and origin != "document" and base.unit != "week":
            unit = "day"
        if unit == "hour":
            unit = "minute" if base.fixes("minute") else unit
        if not base.fixes(unit) and not base.fixes("day"):
            base = self._unknown("day")
        if not base.fixes(unit):
            # Hours counted from a day with no clock time: probably this day, but not surely.
            n_days = sum(size * LENGTHS[step] for size, step in amounts) // DAY
            return self._checked(base, base.shifted(offset.sign * n_days))._replace(frame="")
        begin = base.begin
        for size, step in amounts:
            begin = add(begin, offset.sign * size, step)
        if not base.known and LENGTHS[unit] > DAY:
            # With no calendar to round to, the result is one unit centred on the count.
            return base.at(unit, (begin - LENGTHS[unit] // 2) // DAY * DAY + DAY)
        return self._checked(base, self._enclosing(base.at(base.unit, begin), unit))

    def _named_in(self, container: Period, point: Point, cycle: str) -> Period | None:
        if container.unit == "day":
            return container
        if container.frame == CALENDAR:
            return instance_in(container, point)
        return self._undated(point, cycle)

    def _undated(self, point: Point, cycle: str) -> Period | None:
        """A named time on its own, in a new frame."""
        known = {"year": "md", "month": "d", "week": "w"}[cycle]
        if point.nth:
            return self._undated(Point(month=point.month), cycle) if point.month else None
        if needs_year(point):
            return self._unknown("day" if point.holiday or point.weekday else "week")
        return instance_in(self._unknown(cycle, known, seconds_at(_LEAP_YEAR)), point)

    def _named(self, point: Point, cycle: str, context: Context) -> Period | None:
        step = point.step
        is_told = step.anchor == "story" if step else context.follows_story
        if context.ends_range and self.last and not step and self.last.fixes(cycle):
            anchor, is_told, size = self.last, True, 0
        else:
            size = step.size if step else 0
            focus = self.focus if cycle != "year" or not self.dated else self.dated
            anchor = focus if focus and (is_told or not self.now.known) else self.now
            is_told = anchor is not self.now
        needed = {"year": "m", "month": "d", "week": "w"}[cycle]

        if (
            needed not in anchor.known
            or not anchor.fixes(cycle)
            or (anchor.frame != CALENDAR and (needs_year(point) or (cycle == "week" and step)))
        ):
            return self._undated(point, cycle)
        instances = instances_around(anchor, point, cycle)
        if not instances:
            return None if point.day else self._undated(point, cycle)
        if context.ends_range and anchor is self.last and not step:
            chosen = next((p for p in instances if p.end > anchor.begin), instances[-1])
        elif size:
            chosen = adjacent(instances, anchor, size)
        elif is_told:
            chosen = in_story(instances, anchor, cycle, context.upcoming)
        else:
            chosen = near_document(instances, anchor, point, context.direction, context.is_guess)
        if anchor.frame != CALENDAR and abs(chosen.begin - anchor.begin) > 0.6 * LENGTHS[cycle]:
            return self._undated(point, cycle)
        return chosen

    def _day_of_clock(self, point: Point, context: Context) -> Period:
        """The day of a time that is written without one."""
        last = self.last if context.ends_range else self.focus
        if not last or not last.fixes("day"):
            if (context.follows_story and last) or not self.now.known:
                return self._unknown("day")
            last = self.now
        day = last.enclosing("day")
        if point.clock and last.unit != "day" and last is not self.now:
            gone_back = last.begin % DAY - point.clock.seconds
            if point.clock.half_known and gone_back > (0 if context.ends_range else 15 * 3600):
                return self._checked(day, day.shifted(1))
        return day


def _overlap(first: Period, second: Period) -> bool:
    return first.frame == second.frame and first.begin < second.end and second.begin < first.end


def swapped(point: Point) -> Point:
    """The other reading of 03/04."""
    return replace(point, month=point.day, day=point.month)

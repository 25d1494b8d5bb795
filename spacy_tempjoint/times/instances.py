"""Where a named time such as "19 May", "Friday" or "Easter" falls in a given year, month or week."""

from . import feasts
from .periods import (
    DAY,
    MONTHS_IN,
    SEASON_STARTS,
    SECONDS,
    Period,
    date_at,
    seconds_at,
)
from .values import Point


def cycle_of(point: Point) -> str | None:
    """The unit in which the named time comes round once."""
    if point.month is not None or point.year_part or point.holiday:
        return "year"
    if point.day is not None:
        return "month"
    return "week" if point.weekday else None


def instance_in(cycle: Period, point: Point) -> Period | None:
    """None if there is no such time in this cycle, as for 29 February 2023."""
    year, month, _ = date_at(cycle.begin)
    try:
        if point.month is not None and point.day is None:
            return cycle.at("month", seconds_at(year, point.month))
        if point.day is not None:
            month = month if point.month is None else point.month
            return cycle.at("day", seconds_at(year, month, point.day))
        if point.holiday:
            day = feasts.month_and_day(point.holiday, year)
            return cycle.at("day", seconds_at(year, *day)) if day else None
        if part := point.year_part:
            if part in SEASON_STARTS:
                return cycle.at("season", seconds_at(year, SEASON_STARTS[part]))
            if part[0] != "W":
                unit = "quarter" if part[0] == "Q" else "half"
                return cycle.at(unit, seconds_at(year, (int(part[1]) - 1) * MONTHS_IN[unit] + 1))
            first_week = cycle.at("day", seconds_at(year, 1, 4)).enclosing("week")
            cycle = first_week.shifted(int(part[1:]) - 1)
            if date_at(cycle.begin + 3 * DAY)[0] != year:  # a week belongs to its Thursday's year
                return None
    except ValueError:
        return None
    if point.weekday:
        return cycle.at("day", cycle.enclosing("week").begin + (point.weekday - 1) * DAY)
    return cycle


def instances_around(anchor: Period, point: Point, unit: str) -> list[Period]:
    """The instances in the cycles near the anchor, in order."""
    cycle = anchor.enclosing(unit)
    reach = 4 if (point.month, point.day) == (2, 29) else 2 if point.year_part == "WI" else 1
    found = (instance_in(cycle.shifted(n), point) for n in range(-reach, reach + 1))
    instances = [instance for instance in found if instance]
    if point.weekday and point.day and "w" in anchor.known:
        weekday = (point.weekday + 3) % 7 * DAY  # 1970 began on a Thursday
        return [day for day in instances if day.begin % SECONDS["week"] == weekday] or instances
    return instances

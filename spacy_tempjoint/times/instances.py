"""Where a named time such as "19 May", "Friday" or "Easter" falls, and which one is meant."""

from . import feasts
from .periods import DAY, LENGTHS, MONTHS_IN, SEASON_STARTS, Period, date_at, seconds_at, weekday_at
from .values import Point

_MONTH = LENGTHS["month"]


def cycle_of(point: Point) -> str | None:
    """The unit in which the named time comes round once."""
    if point.month is not None or point.year_part or point.holiday:
        return "year"
    if point.day is not None:
        return "month"
    return "week" if point.weekday else None


def needs_year(point: Point) -> bool:
    """Whether its month and day differ from year to year."""
    is_week = point.year_part and point.year_part[1].isdigit() and point.year_part[0] == "W"
    return bool(is_week or point.nth or (point.holiday and point.holiday not in feasts.FIXED))


def instance_in(cycle: Period, point: Point) -> Period | None:
    """None if there is no such time in this cycle, as for 29 February 2023."""
    year, month, _ = date_at(cycle.begin)
    try:
        if point.month is not None and point.day is None:
            whole = cycle.at("month", seconds_at(year, point.month))
            return _nth_weekday(whole, point.weekday, point.nth) if point.nth else whole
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


def _nth_weekday(month: Period, weekday: int | None, nth: int) -> Period | None:
    days = [day for day in range(month.begin, month.end, DAY) if weekday in (None, weekday_at(day))]
    return month.at("day", days[nth - (nth > 0)]) if nth <= len(days) else None


def instances_around(anchor: Period, point: Point, unit: str) -> list[Period]:
    """The instances in the cycles near the anchor, in order."""
    cycle = anchor.enclosing(unit)
    reach = 4 if (point.month, point.day) == (2, 29) else 2 if point.year_part == "WI" else 1
    found = (instance_in(cycle.shifted(n), point) for n in range(-reach, reach + 1))
    instances = [instance for instance in found if instance]
    if point.weekday and point.day and "w" in anchor.known:
        return [day for day in instances if weekday_at(day.begin) == point.weekday] or instances
    return instances


def adjacent(instances: list[Period], anchor: Period, size: int) -> Period:
    """The first instance after the anchor, or the last before it."""
    if size > 0:
        return next((p for p in instances if p.begin >= anchor.end), instances[-1])
    return next((p for p in reversed(instances) if p.end <= anchor.begin), instances[0])


def in_story(
    instances: list[Period], anchor: Period, cycle: str, upcoming: Period | None
) -> Period:
    """A story mostly moves forward, stays in its year, and does not overshoot its next date."""
    if anchor.unit == cycle:
        return next((p for p in instances if p.begin >= anchor.begin), instances[-1])

    def cost(period: Period) -> float:
        distance = max(period.begin - anchor.end, 2 * (anchor.begin - period.end), 0)
        if cycle != "year" or not distance:
            return distance
        n_months = 5 * (period.year != anchor.year)
        if upcoming and anchor.begin - 12 * _MONTH < upcoming.end <= period.begin:
            n_months += 5
        return distance + n_months * _MONTH

    return min(instances, key=cost)


def near_document(
    instances: list[Period], now: Period, point: Point, direction: str | None, is_guess: bool
) -> Period:
    """The instance that holds the document's date, or the nearest on the side of the tense."""
    is_weekday = cycle_of(point) == "week"
    weights: tuple[float, float]  # of each second ahead, and of each second behind
    # A day within a fortnight outweighs the tense, as in "was told to leave by 14 January".
    strictness = 25 if point.day and point.month else 1000
    if is_guess and not is_weekday:
        strictness = 3
    if point.step and not is_weekday and point.year_part != "WI":  # "this May"
        weights = {"future": (1, 3), "past": (3, 1)}.get(direction or "", (1, 1))
        this_year = min(instances, key=lambda period: abs(period.year - now.year))
        instances = [
            p for p in instances if p is this_year or abs(p.begin - now.begin) < 4 * _MONTH
        ]
        if not direction:
            return this_year
    elif direction == "future" or (is_weekday and not direction and point.step):
        weights = (1, strictness)
    elif direction == "planned" or (point.step and not direction):
        weights = (1, 8)
    elif direction == "past":
        weights = (strictness, 1)
    else:
        weights = (4 if is_weekday else 1.5, 1)

    def cost(period: Period) -> float:
        ahead, behind = period.begin - now.begin, now.begin - period.end + DAY
        return max(ahead * weights[0], behind * weights[1] if period.end <= now.begin else 0, 0)

    return min(instances, key=cost)

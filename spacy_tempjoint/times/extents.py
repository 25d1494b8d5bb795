"""The stretch of time that a resolved point surely lies in."""

from dataclasses import replace

from .amounts import whole_units
from .periods import CALENDAR, DAY, LENGTHS, MONTHS_IN, Period, add, add_months
from .values import Extent, Point, Reading

_HOURS = {"MO": (0, 12), "AF": (12, 18), "EV": (17, 24), "NI": (18, 24), "DT": (5, 21)}
_QUARTERS_OF_PERIOD = {"START": (0, 2), "MID": (1, 3), "END": (2, 4)}


def extent_of(period: Period, point: Point) -> Extent | None:
    if point.unbounded or not period.frame:
        return None
    begin, end = period.begin, period.end
    if point.day_part and not point.clock:
        first_hour, last_hour = _HOURS[point.day_part]
        begin, end = begin + first_hour * 3600, begin + last_hour * 3600
    elif period.unit == "season" and point.year_part == "WI" and point.year is not None:
        begin = add_months(begin, -11)  # "winter 1941" may open that year or close it
    elif point.mod in _QUARTERS_OF_PERIOD:
        begin, end = _part(period, *_QUARTERS_OF_PERIOD[point.mod])
    elif point.mod == "APPROX":
        size, unit = _slack(period, point)
        begin, end = add(begin, -size, unit), add(end, size, unit)
    elif point.mod:
        return None
    return Extent(period.frame, begin, end)


def _part(period: Period, first: int, last: int) -> tuple[int, int]:
    """Some quarters of a period, in whole months or days."""
    n_months = MONTHS_IN.get(period.unit, 0)
    if n_months >= 12:
        begin, end = (add_months(period.begin, n_months * n // 4) for n in (first, last))
        return begin, end
    n_days = (period.end - period.begin) // DAY
    if n_days < 7:
        return period.begin, period.end
    return period.begin + n_days * first // 4 * DAY, period.begin + n_days * last // 4 * DAY


def _slack(period: Period, point: Point) -> tuple[int, str]:
    if point.offset:
        size, unit = whole_units(point.offset.amounts[0])
        return max(size // 4, 1), unit
    if LENGTHS[period.unit] < DAY:
        return 30, "minute"
    return (5 if period.unit == "year" else 1), period.unit


def align_zones(
    readings: list[Reading], zones: list[int | None], document_zone: int | None
) -> list[Reading]:
    """Put clock times on one clock: that of the document's date, or else of the first zone named.

    With one zone, nothing changes. With several, a time without a zone may be in any of them, and
    goes to the frame "local". If converting would move a time off the date written beside it, the
    zoned times go to the frame "utc", where they are compared only with each other.
    """
    named = [zone for zone in (document_zone, *zones) if zone is not None]
    if len(set(named)) < 2:
        return readings
    changes_day = any(
        reading.extent.begin // DAY != (reading.extent.begin + named[0] - zone) // DAY
        for reading, zone in zip(readings, zones, strict=True)
        if reading.extent and zone is not None
    )
    aligned = []
    for reading, zone in zip(readings, zones, strict=True):
        if reading.extent and reading.type == "TIME":
            frame, begin, end = reading.extent
            shift = 0 if zone is None else (0 if changes_day else named[0]) - zone
            if zone is None or changes_day:
                clock = "local" if zone is None else "utc"
                frame = clock if frame == CALENDAR else f"{frame} {clock}"
            reading = replace(reading, extent=Extent(frame, begin + shift, end + shift))
        aligned.append(reading)
    return aligned

"""Calendar periods in the proleptic Gregorian calendar, BC included."""

from datetime import date
from typing import NamedTuple

DAY = 86_400
SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": DAY, "week": 7 * DAY}
MONTHS_IN = {"month": 1, "quarter": 3, "season": 3, "half": 6, "year": 12}
MONTHS_IN |= {"decade": 120, "century": 1_200, "millennium": 12_000}
LENGTHS = SECONDS | {unit: n * 2_629_746 for unit, n in MONTHS_IN.items()} | {"weekend": 2 * DAY}
SEASON_STARTS = {"SP": 3, "SU": 6, "FA": 9, "WI": 12}
YEAR_DIGITS = {"year": 4, "decade": 3, "century": 2, "millennium": 1}
CALENDAR = "calendar"

# `datetime.date` stops at year 1, but dates and weekdays repeat every 400 years.
_CYCLE_DAYS = 146_097
_EPOCH = date(1970, 1, 1).toordinal()


def seconds_at(year: int, month: int = 1, day: int = 1) -> int:
    """Seconds since 1970. Year 0 is 1 BC. Raises ValueError for a date that does not exist."""
    cycles, year = divmod(year - 2000, 400)
    return (date(2000 + year, month, day).toordinal() - _EPOCH + cycles * _CYCLE_DAYS) * DAY


def _in_cycle(seconds: int) -> tuple[date, int]:
    """The same day of a cycle that `date` can hold, and the years to add to it."""
    cycles, days = divmod(seconds // DAY, _CYCLE_DAYS)
    return date.fromordinal(days + _EPOCH), 400 * cycles


def date_at(seconds: int) -> tuple[int, int, int]:
    day, years = _in_cycle(seconds)
    return day.year + years, day.month, day.day


def weekday_at(seconds: int) -> int:
    return _in_cycle(seconds)[0].isoweekday()


def add_months(seconds: int, n_months: int) -> int:
    """A day that the new month lacks becomes its last day."""
    year, month, day = date_at(seconds)
    year, month = divmod(year * 12 + month - 1 + n_months, 12)
    last_day = seconds_at(year + (month == 11), (month + 1) % 12 + 1) - DAY
    return min(seconds_at(year, month + 1) + (day - 1) * DAY, last_day) + seconds % DAY


def add(seconds: int, size: int, unit: str) -> int:
    if unit in MONTHS_IN:
        return add_months(seconds, size * MONTHS_IN[unit])
    return seconds + size * LENGTHS[unit]


def astronomical(year: int) -> int:
    """Written years skip from 1 BC (-1) to AD 1."""
    return year + (year < 0)


class Period(NamedTuple):
    """One unit of the calendar.

    Outside the calendar frame, `begin` is on a stand-in date, and `known` says which of its
    year, month, day and weekday are real.
    """

    unit: str
    begin: int
    frame: str = CALENDAR
    known: str = "ymdw"

    @property
    def end(self) -> int:
        return add(self.begin, 1, self.unit)

    @property
    def year(self) -> int:
        return date_at(self.begin)[0]

    def fixes(self, unit: str) -> bool:
        """Whether this period is narrow enough to say which `unit` it is in."""
        return LENGTHS[self.unit] <= LENGTHS[unit]

    def at(self, unit: str, begin: int) -> Period:
        return Period(unit, begin, self.frame, self.known)

    def shifted(self, size: int) -> Period:
        unit = "week" if self.unit == "weekend" else self.unit
        return self.at(self.unit, add(self.begin, size, unit))

    def enclosing(self, unit: str) -> Period:
        """The `unit` in which this period begins. A week's weekend is the one that ends it."""
        if unit in ("week", "weekend"):
            monday = (self.begin // DAY - weekday_at(self.begin) + 1) * DAY
            return self.at(unit, monday + (5 * DAY if unit == "weekend" else 0))
        if unit in SECONDS:
            return self.at(unit, self.begin - self.begin % SECONDS[unit])
        year, month, _ = date_at(self.begin)
        if unit in YEAR_DIGITS:
            n_years = MONTHS_IN[unit] // 12
            if year <= 0:
                return self.at(unit, seconds_at(2 - ((1 - year) // n_years + 1) * n_years))
            return self.at(unit, seconds_at(year - year % n_years))
        months_past = month % 3 if unit == "season" else (month - 1) % MONTHS_IN[unit]
        return self.at(unit, add_months(seconds_at(year, month), -months_past))

    @property
    def value(self) -> str:
        """The TIMEX3 value, with X for what is not known."""
        day, years = _in_cycle(self.begin)
        unit, known = self.unit, self.known
        if unit in ("week", "weekend"):
            iso = day.isocalendar()
            week = f"{self._year(iso.year + years)}-W{iso.week:02}" if "y" in known else "XXXX-WXX"
            return week + ("-WE" if unit == "weekend" else "")
        if unit in YEAR_DIGITS:
            # The first decade AD has a year 0 in its arithmetic, and is still AD.
            year = self._year(day.year + years or int(unit != "year"))
            return year[: len(year) - 4 + YEAR_DIGITS[unit]]
        year = self._year(day.year + years)
        if unit in ("quarter", "half"):
            index = (day.month - 1) // MONTHS_IN[unit] + 1
            return f"{year}-{unit[0].upper()}{index if 'm' in known else 'X'}"
        if unit == "season":
            season = list(SEASON_STARTS)[day.month // 3 - 1]
            return f"{year}-{season if 'm' in known else 'XX'}"
        value = f"{year}-{day.month:02}" if "m" in known else f"{year}-XX"
        if unit == "month":
            return value
        value += f"-{day.day:02}" if "d" in known else "-XX"
        if known == "w":
            value = f"XXXX-WXX-{day.isoweekday()}"
        return value if unit == "day" else value + clock_value(self.begin % DAY, unit)

    def _year(self, year: int) -> str:
        if "y" not in self.known:
            return "XXXX"
        return f"{year:04}" if year > 0 else f"BC{1 - year:04}"


def clock_value(seconds: int, unit: str) -> str:
    value = f"T{seconds // 3600:02}:{seconds // 60 % 60:02}"
    return f"{value}:{seconds % 60:02}" if unit == "second" else value

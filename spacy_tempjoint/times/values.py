"""What an expression says before it is resolved, and what it means afterwards."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class TimeSpan(NamedTuple):
    """Character offsets and a TIMEX3 type: DATE, TIME, DURATION or SET."""

    start: int
    end: int
    type: str


class Extent(NamedTuple):
    """Seconds, end exclusive. Extents are comparable only within one frame.

    The frames "calendar", "utc" and "local" count from 1970-01-01, and "today" from the start
    of an unknown document day. Any other frame has an arbitrary origin.
    """

    frame: str
    begin: int
    end: int


@dataclass(frozen=True)
class Reading:
    """The TIMEX3 attributes of an expression. `candidates` lists its readings if it has several."""

    type: str
    value: str | None
    mod: str | None = None
    extent: Extent | None = None
    candidates: tuple[str, ...] = ()


class Amount(NamedTuple):
    """`size` is None for "several days"."""

    size: float | None
    unit: str


class Clock(NamedTuple):
    """`half_known` is false for "3:30", which may be morning or afternoon."""

    seconds: int
    unit: str = "minute"
    half_known: bool = True
    fraction: str = ""
    is_24_hour: bool = False


Anchor = Literal["document", "story", "either"]


class Step(NamedTuple):
    """A step back from the document's date ("last"), or on in the story ("the following")."""

    anchor: Anchor
    size: int


@dataclass(frozen=True)
class Offset:
    """As in "two days later", or with an origin, "two days after Easter"."""

    amounts: tuple[Amount, ...]
    sign: int
    origin: Anchor | Point
    unit: str | None = None


@dataclass(frozen=True)
class Point:
    """A date or time with the fields that were written. Years BC are negative: -212 is 212 BC."""

    year: int | None = None
    year_unit: str = "year"  # or the decade, century or millennium that `year` opens
    short_year: bool = False  # the century was left out
    year_part: str | None = None  # Q1, H2, SU, W07
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    nth: int | None = None  # which such weekday (or day) of the month; -1 for the last
    holiday: str | None = None
    clock: Clock | None = None
    day_part: str | None = None
    zone: int | None = None  # seconds east of UTC
    order: str | None = None  # "mdy" or "dmy" as a numeric date proves it, or "open"
    step: Step | None = None
    unit: str | None = None  # what `step` counts, as in "last year"; None in "last May"
    offset: Offset | None = None
    widen_to: str | None = None  # "the week of 6 March"
    number: int | None = None  # a bare number, which only a neighbour can explain
    unbounded: bool = False  # the value does not fix the bounds, as in a fiscal year
    mod: str | None = None

    @property
    def names_day(self) -> bool:
        named = self.day is not None or self.weekday or self.holiday
        return bool(named or self.offset or self.unit == "day")

    @property
    def names_date(self) -> bool:
        named = self.year is not None or self.month is not None or self.year_part
        return bool(named or self.unit or self.names_day)

    @property
    def names_time(self) -> bool:
        return bool(self.clock or self.day_part)


@dataclass(frozen=True)
class Duration:
    """`least` is the lower size in "two or three days"."""

    amounts: tuple[Amount, ...]
    mod: str | None = None
    least: float | None = None


Parsed = Point | Duration | Reading

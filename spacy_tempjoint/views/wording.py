"""Dates and clauses as the page words them, never more exactly than the text does."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..records import Event, Timex

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SEASONS = {"SP": "spring", "SU": "summer", "FA": "autumn", "WI": "winter"}
_DAY_PARTS = {"MO": "morning", "AF": "afternoon", "EV": "evening", "NI": "night", "DT": "daytime"}
_MODS = {"START": "early", "MID": "mid", "END": "late", "APPROX": "about"}
_VALUE = re.compile(
    r"(?P<bc>BC)?(?P<year>\d{1,4})"
    r"(?:-(?P<season>SP|SU|FA|WI)|-(?P<part>[QH]\d)|-W(?P<week>\d\d)(?P<weekend>-WE)?"
    r"|-(?P<month>\d\d)(?:-(?P<day>\d\d)(?:T(?P<clock>.+))?)?)?"
)
_CONTEXT = 40
"""Characters of a clause shown before its event, and a few more after it: about two lines."""


class Date(NamedTuple):
    """A date in the two lines of an axis label, and the unit to which it is exact."""

    detail: str
    period: str
    unit: str


def _year_name(year: int) -> str:
    """Of an astronomical year, in which 0 is 1 BC."""
    return f"{1 - year} BC" if year < 1 else f"AD {year}" if year < 1000 else str(year)


def _ordinal(n: int) -> str:
    suffix = "th" if n % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(n % 10, "th")
    return f"{n}{suffix}"


@lru_cache(maxsize=1024)
def read_value(value: str) -> Date | None:
    """A TIMEX3 value in words, if it names a period of the calendar in full."""
    match = _VALUE.fullmatch(value)
    if not match:
        return None
    number, era = int(match["year"]), " BC" if match["bc"] else ""
    if len(match["year"]) == 3:
        return Date("", f"{number}0s{era}", "decade")
    if len(match["year"]) < 3:
        unit = "century" if len(match["year"]) == 2 else "millennium"
        return Date(_ordinal(number + 1), unit + era, unit)
    year = _year_name(1 - number if era else number)
    if match["season"]:
        return Date(_SEASONS[match["season"]], year, "season")
    if match["part"]:
        return Date(match["part"], year, "quarter" if match["part"][0] == "Q" else "half")
    if match["week"]:
        name = "weekend of week" if match["weekend"] else "week"
        return Date(f"{name} {int(match['week'])},", year, "week")
    if not match["month"]:
        return Date("", year, "year")
    month = _MONTHS[int(match["month"]) - 1]
    if not match["day"]:
        return Date(month, year, "month")
    day, clock = f"{int(match['day'])} {month}", match["clock"]
    if not clock:
        return Date(day, year, "day")
    if clock[:2] in _DAY_PARTS:
        return Date(f"{_DAY_PARTS[clock[:2]]},", f"{day} {year}", "day")
    return Date(f"{clock.replace('Z', ' UTC')},", f"{day} {year}", "minute")


def date_of(time: Timex) -> Date | None:
    """The value in words, or None if that would leave out or add something."""
    if time.value is None or time.mod not in (None, *_MODS):
        return None
    # For ordering, the document's date is its whole day.
    date = read_value(time.value.partition("T")[0] if time.start_char is None else time.value)
    if date and time.mod:
        return date._replace(detail=f"{_MODS[time.mod]} {date.detail}".strip())
    return date


def name_time(time: Timex) -> str:
    """The date, or for want of one the text's own words."""
    if date := date_of(time):
        return f"{date.detail} {date.period}".strip()
    return "the document’s date" if time.start_char is None else f"“{clip(time.text)}”"


def clip(text: str, width: int = 60) -> str:
    """The opening words, on one line."""
    words = " ".join(text[: width + 1].split())
    return words if len(text) <= width else words.rsplit(" ", 1)[0] + "…"


def excerpt(event: Event, text: str) -> tuple[str, str, str]:
    """What the event's clause says before it, the event, and what the clause says after it."""
    word, phrase = " ".join(event.text.split()), event.phrase
    preceding = "".join(text[max(event.start_char - 400, 0) : event.start_char].split())
    # The phrase has no offsets, and may use the event's word twice.
    at = phrase.rfind(word)
    while at > 0 and not preceding.endswith("".join(phrase[max(at - 80, 0) : at].split())):
        at = phrase.rfind(word, 0, at + len(word) - 1)
    if at < 0:
        return "", clip(word), ""
    before, after = phrase[:at], phrase[at + len(word) :]
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
    return before, clip(word), " " * after.startswith(" ") + clip(after, _CONTEXT + 15)

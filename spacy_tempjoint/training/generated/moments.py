"""Five moments in calendar order, and the `%` codes that spell them."""

import re
from datetime import datetime, timedelta
from random import Random

from .lexicon import sections

# The least and most days between neighbours: enough to tell them apart at that scale.
_GAPS = {
    "year": (366, 2200),
    "month": (31, 300),
    "day": (1, 90),
    "yearless": (1, 30),
    "weekday": (1, 1),
    "clock": (0.005, 0.1),
}


def draw_moments(scale: str, rng: Random) -> dict[str, datetime]:
    earliest = {"year": (1500, 1800, 1900, 1950, 1980), "month": (1850, 1960, 2000, 2010)}
    year = rng.randint(
        rng.choice(earliest.get(scale, (1900, 1990, 2010, 2018))), 2003 if scale == "year" else 2024
    )
    days = rng.randrange(240 if scale == "yearless" else 365)
    moment = datetime(year, 1, 1) + timedelta(days, rng.randrange(14 * 3600))
    if scale == "weekday":
        moment += timedelta(rng.randrange(3) - moment.weekday())
    moments = {}
    for name in "abcde":
        moments[name] = moment
        moment += timedelta(rng.uniform(*_GAPS[scale]))
    return moments


def spell(text: str, moment: datetime) -> str:
    """Like `strftime` in any locale, with `%e`, `%n` and `%I` unpadded, `%o` for the ordinal
    day, `%q` for the quarter and `%x` for the decade."""
    lists = sections("words.txt")
    month = lists["months"][0].split()[moment.month - 1]
    weekday = lists["weekdays"][0].split()[moment.weekday()]
    day = moment.day
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(day if day < 20 else day % 10, "th")
    codes = {
        "B": month,
        "b": month[:3],
        "A": weekday,
        "a": weekday[:3],
        "e": day,
        "o": f"{day}{suffix}",
        "n": moment.month,
        "q": (moment.month + 2) // 3,
        "x": moment.year // 10 * 10,
        "I": moment.hour % 12 or 12,
        "p": "a" if moment.hour < 12 else "p",
    }
    return re.sub("%([A-Za-z])", lambda m: str(codes.get(m[1]) or moment.strftime(m[0])), text)

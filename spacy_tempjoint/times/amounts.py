"""Lengths of time: "two and a half hours", "4 years and 6 months", "a few days"."""

import re
from decimal import Decimal

from .lexicon import UNIT, UNIT_LETTERS, UNITS
from .periods import LENGTHS
from .values import Amount

_NUMBER = r"\d*\.\d+|\d+"
_FRACTIONS = (
    (re.compile(r"\b(?:a |1[ -])?quarter[ -](?:of )?(?:an? )?(?=hour|century)"), "1/4 "),
    (re.compile(r"\b3[ -]quarters of an? "), "3/4 "),
    (re.compile(r"[ -]and[ -](?:(?:a|1)[ -])?half\b"), " 1/2"),
    (re.compile(r"(?:\b(?:an?|1)[ -])?\bhalf[ -](?:of )?(?:an?[ -])?"), "1/2 "),
    (re.compile(r"\b(?:a )?couple(?: of)?\b"), "2"),
    (re.compile(r"\ban? (\w+) or 2\b"), r"1 or 2 \1s"),
    (re.compile(r"\b(?:an?|another) (?=(?:hour|day|week|month|year|minute)\b)"), "1 "),
    (re.compile(r"(?<=[a-z])-?long\b"), ""),
    (re.compile(r"(?<=\d) (?=1000000)"), "*"),
)
_AMOUNT = re.compile(
    rf"(?:(?P<size>{_NUMBER})(?![\d/]|th|st|nd|rd)(?:\*(?P<scale>\d+))?)?"
    r"(?:[ -]?(?P<part>\d)/(?P<whole>[1-9])\b)?"
    r"(?:\+?[ -]{0,2}(?:(?!and |or |of |to |per |an? )[a-z]+[ -]){0,2}?"
    rf"(?<![a-z])(?P<unit>{UNIT})(?P<half> 1/2)?|(?<=\d) ?(?P<letter>[smhdwy])(?![a-z]))"
)
_SMALLER = {"year": (12, "month"), "month": (30, "day"), "week": (7, "day"), "day": (24, "hour")}
_SMALLER |= {"hour": (60, "minute"), "minute": (60, "second")}
_MULTIPLES = {"fortnight": (2, "week"), "quarter": (3, "month"), "decade": (10, "year")}
_MULTIPLES |= {"century": (100, "year"), "millennium": (1000, "year")}
_LETTERS = {"decade": "DE", "century": "CE", "millennium": "ML", "fortnight": "W"}


def read_amounts(text: str) -> tuple[Amount, ...]:
    """The first length in the text, largest unit first; empty if there is none."""
    for pattern, replacement in _FRACTIONS:
        text = pattern.sub(replacement, text)
    matches = list(_AMOUNT.finditer(text))
    counted = [match for match in matches if match["size"] or match["part"]]
    amounts: list[Amount] = []
    for match in counted or matches[:1]:
        unit = UNITS[match["unit"]] if match["unit"] else UNIT_LETTERS[match["letter"]]
        if not counted and (match["unit"].endswith(("s", "ia")) or "several" in text):
            return (Amount(None, unit),)
        size = float(match["size"] or (not match["part"])) * int(match["scale"] or 1)
        fraction = int(match["part"]) / int(match["whole"]) if match["part"] else 0.0
        fraction += 0.5 * bool(match["half"])
        factor, unit = _MULTIPLES.get(unit, (1, unit))
        if amounts and LENGTHS[unit] >= LENGTHS[amounts[-1].unit]:
            break
        total = round((size + fraction) * factor, 6)
        amounts += _carried(total, unit) if fraction else [Amount(total, unit)]
    return tuple(amounts)


def _carried(size: float, unit: str) -> list[Amount]:
    """Half a year is six months, but half a month is no whole number of days."""
    factor, smaller = _SMALLER.get(unit, (1, unit))
    rest = size % 1 * factor
    if not rest or rest % 1 or unit == "month":
        return [Amount(size, unit)]
    return [Amount(size // 1, unit)] * (size >= 1) + [Amount(rest, smaller)]


def whole_units(amount: Amount) -> tuple[int, str]:
    """An amount that the calendar can add: 1.5 years is 18 months."""
    size, unit = amount.size or 0.0, amount.unit
    if size % 1 and unit in _SMALLER:
        factor, unit = _SMALLER[unit]
        size *= factor
    return round(size), unit


def duration_value(amounts: tuple[Amount, ...]) -> str:
    value = "P"
    for size, unit in amounts:
        if unit in ("hour", "minute", "second") and "T" not in value:
            value += "T"
        value += "X" if size is None else format(Decimal(str(size)).normalize(), "f")
        value += _LETTERS.get(unit, unit[0].upper())
    return value

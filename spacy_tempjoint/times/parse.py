"""Parse the words of one expression into a typed value, knowing nothing of its surroundings."""

import re
from dataclasses import replace
from functools import lru_cache

from .amounts import duration_value, read_amounts
from .feasts import FIXED
from .lexicon import (
    DAY_PART,
    MERIDIEM,
    MODIFIERS,
    MONTH,
    NTH,
    REFERENCES,
    SEASON,
    UNIT,
    WEEKDAY_NAMES,
    any_of,
    words,
)
from .numerals import to_digits
from .periods import clock_value
from .points import parse_point
from .values import Amount, Anchor, Duration, Offset, Parsed, Point, Reading

LONGEST = 120
"""Longer text is not read, which bounds the work for one span."""

_MODIFIER = re.compile(rf"\b(?:{any_of(MODIFIERS)}\b|(mid)(?!night|day|-day)|(ca?\b\.? ?(?=\d)))")
_REFERENCE = re.compile(rf"\b{any_of(REFERENCES)}\b")
_BARE_NUMBER = re.compile(r"(?:(?:the|about|around|age|aged) )?(\d\d?)")
_ISO_DURATION = re.compile(r"p(?=.*\d)(?:\d+[ymwd])*(?:t(?:\d+[hms])+)?")
_FREQUENCIES = {
    **dict.fromkeys(words("daily everyday qd od bid tid qid bd tds qds"), "P1D"),
    **dict.fromkeys(words("nightly nocte qhs"), "XXXX-XX-XXTNI"),
    **dict.fromkeys(words("annual annually yearly annum"), "P1Y"),
    **dict.fromkeys(words("semiannual semiannually biannual biannually halfyearly"), "P6M"),
    **dict.fromkeys(words("fortnightly biweekly"), "P2W"),
    **dict.fromkeys(words("biennial biennially"), "P2Y"),
    **dict.fromkeys(words("weekends"), "XXXX-WXX-WE"),
    **dict.fromkeys(words("weekday weekdays"), "XXXX-WXX-X"),
    **{"hourly": "PT1H", "weekly": "P1W", "monthly": "P1M", "bimonthly": "P2M"},
    **{"quarterly": "P3M", "qod": "P2D"},
}
_FREQUENCY = re.compile(rf"\b(?:(\d+) ?)?({any_of(_FREQUENCIES)})\b")
_EVERY = re.compile(
    r"\b(?:every|each|per|alternate)\b|\b(?:once|twice|thrice|times|\dx)[ -]an?\b"
    r"|^q ?(?=\d+(?:-\d+)? ?[hd])"
)
_PLURAL_NAME = re.compile(
    rf"(?:\b({any_of(WEEKDAY_NAMES)})|(?:^|(?<=day )|(?<=the ))({DAY_PART}|{SEASON}))s\b"
)
_OFFSET = re.compile(
    r"(?P<length>.+?)[ -](?:(?P<back>ago|back|earlier|previously|before(?:hand)?|prior(?: to)?)"
    r"|later|following$|after(?:wards?)?|thereafter|hence|on$|from|time$)\b(?P<rest>.*)"
)
_SPANS_TIME = re.compile(
    rf"\b(?:the (?:last|past)|(?<!this )past"
    rf"|\d{NTH}|final|an?|all|whole|entire|another|half) (?:full )?(?!quarter|half|century){UNIT}"
)
_COUNTED = re.compile(rf"(?<![\d:'])\d+(?!\d|{NTH})(?:\+|[ -])?(?:[a-z]+ ){{0,2}}?{UNIT}")
_MILITARY = re.compile(
    r"\b(?:(?:0\d{3}|\d\d?:\d\d|[01]\d\.\d\d|(?:1\d|2[0-3])(?!00)[0-5]\d) ?(?:hours|hrs?)"
    r"|(?:1\d|2[0-3])00 ?(?:hrs|hours (?:on|utc|gmt)))\b"
)
_YEAR_AS_NAME = re.compile(r"\b(?:1[89]|20)\d\d (?!years|months|weeks|days|hours|minutes|seconds)")
_NOT_A_LENGTH = re.compile(
    rf"minutes (?:past|to) |new year|hours of|day of {MONTH}|last night|year[ -]end|{NTH} centuries"
    rf"|^the years \d+$|(?:\d{NTH}|last|final) week (?:of|in) (?:{MONTH}|\d)|{NTH} millennium"
)
_CLOCK_SIGN = re.compile(rf"\d:\d|\d ?{MERIDIEM}|noon|midnight|o'clock")
_ROUND_AMOUNT = re.compile(r"couple|^some |decade|centur|millenni|00 years")
_LEAST = re.compile(r"(\d+(?:\.\d+)?) ?(?:-|to|or) ?\d+(?![\d/])|\ba (?=\w+ or 2)")
_PLURAL_UNIT = re.compile(rf"\b{UNIT}(?<=s)(?<!'s)")
_NAMED_DAY = re.compile(
    rf"(?:the )?(?:\d+{NTH}|final) day\b.*|(?:d-|ve |vj |election |polling )day|(?:this|that) date"
    r"|.*\banniversary\b[^\d]*|(?:[a-z-]+ )?(?:day|pod) #?\d{1,3}"
)
_VAGUE_LENGTH = re.compile(
    r"\b(?:duration|while|time|period|moments|ages|forever|long|era|term|season)\b"
)


@lru_cache(maxsize=8192)
def parse(expression: str) -> Parsed | None:
    """`expression` has been through `fold`. A Reading is returned when context cannot matter."""
    if len(expression) > LONGEST:
        return None
    text = to_digits(" ".join(expression.split()))
    if match := _BARE_NUMBER.fullmatch(text):
        return Point(number=int(match[1]))
    if _ISO_DURATION.fullmatch(text):
        return Reading("DURATION", text.upper())
    mod = _modifier(text)
    if text in ("the latest period", "the latest quarter"):
        text = "the quarter"
    if text.endswith("turn of the century"):
        return Reading("DATE", "XXXX", "APPROX")
    if found := _recurrence(text) or _offset(text, mod):
        return found
    reference = _REFERENCE.search(text)
    amounts = read_amounts(text)
    point_mod = mod if mod is None or not mod.endswith(("THAN", "LESS", "MORE")) else None
    is_length = amounts and _is_length(text) and not _MILITARY.search(expression)
    if not is_length and "anniversary" not in text and (point := parse_point(text, point_mod)):
        return point
    if _NAMED_DAY.fullmatch(text) and not reference:
        return Reading("DATE", "XXXX-XX-XX")
    if reference and (not amounts or (amounts[0].size is None and _is_vague_era(reference[0]))):
        return Reading("DATE", REFERENCES[reference[0]])
    if amounts:
        least = _LEAST.search(text)
        length_mod = None if mod in ("START", "MID", "END") else mod
        return Duration(amounts, length_mod, float(least[1] or 1) if least else None)
    return Reading("DURATION", "PXX") if _VAGUE_LENGTH.search(text) else None


def _is_vague_era(word: str) -> bool:
    return word in ("these days", "those days", "old days", "future", "ancient", "modern")


def _modifier(text: str) -> str | None:
    if not (match := _MODIFIER.search(text)):
        return None
    return "MID" if match[1] else "APPROX" if match[2] else MODIFIERS[match[0]]


def _is_length(text: str) -> bool:
    """Whether a unit is counted, as in "the last two weeks of May", not named as in "last week"."""
    if _NOT_A_LENGTH.search(text):
        return False
    if _PLURAL_UNIT.search(text):
        return not re.fullmatch(rf"\d{NTH} quarters", text)
    if text in ("the day", "day", "week", "year"):
        return True
    if _YEAR_AS_NAME.search(text):
        return False
    counted = _COUNTED.search(text)
    if counted and not re.search(r"night|in the|this|last|next|that", counted[0]):
        return True
    return bool(_SPANS_TIME.search(text))


def _recurrence(text: str) -> Reading | None:
    every = _EVERY.search(text)
    if match := _FREQUENCY.search(re.sub(r"(?<=[a-z])[.-](?=[a-z])", "", text).replace("-", " ")):
        return Reading("SET", _FREQUENCIES[match[2]].replace("1", match[1] or "1", 1))
    if not every and (text.endswith(" ago") or not _PLURAL_NAME.search(text)):
        return None
    rest = _PLURAL_NAME.sub(r"\1\2", text[every.end() :] if every else text)
    rest = re.sub(rf"\b(\d+){NTH} (?=day|week|month|year)", r"\1 ", rest)
    if re.search(r"\b(?:other|alternate)\b", text):
        amounts = read_amounts(rest) or (Amount(1, "week"),)
        return Reading("SET", duration_value((Amount(2, amounts[0].unit),)))
    point = parse_point(rest, None)
    if point and not _COUNTED.search(rest) and (value := _recurring_value(point)):
        return Reading("SET", value)
    amounts = read_amounts(rest)
    if amounts and _LEAST.search(rest):
        amounts = (Amount(None, amounts[0].unit),)
    return Reading("SET", duration_value(amounts)) if amounts else None


def _recurring_value(point: Point) -> str | None:
    if point.holiday:
        return "XXXX-{:02}-{:02}".format(*FIXED[point.holiday]) if point.holiday in FIXED else "P1Y"
    time = clock_value(*point.clock[:2]) if point.clock else point.day_part and f"T{point.day_part}"
    month = f"{point.month:02}" if point.month else "XX"
    if point.weekday:
        return f"XXXX-WXX-{point.weekday}{time or ''}"
    if point.day or time:
        return f"XXXX-{month}-{point.day or 'XX':0>2}{time or ''}"
    if point.month or point.year_part:
        return f"XXXX-{point.year_part or month}"
    return "XXXX-WXX-WE" if point.unit == "weekend" else None


def _offset(text: str, mod: str | None) -> Parsed | None:
    if text.startswith("in ") and _COUNTED.search(text.replace(" a ", " 1 ")):
        text = re.sub(r"(?:'s?)?(?: time)?$", " hence", text[3:], count=1)
    if not (match := _OFFSET.fullmatch(text)):
        return None
    length, rest = match["length"], match["rest"].strip(" ,")
    amounts = read_amounts(length)
    if not amounts or (re.search(r"\bnight$", length) and not re.match(r"\d", length)):
        return None
    word = text[match.end("length") + 1 : match.start("rest")]
    sign = -1 if match["back"] else 1
    origin: Anchor | Point = "document" if word in ("ago", "back", "hence", "time") else "story"
    if amounts[0].size is None:
        if rest and word in ("before", "after", "from") and rest not in ("now", "that"):
            return Duration(amounts, mod)
        if origin == "story" and sign > 0:  # "Days later" need not lie in the writer's future.
            return Reading("DATE", "XXXX-XX-XX")
        return Reading("DATE", "PAST_REF" if sign < 0 else "FUTURE_REF")
    unit = None
    named = parse_point(rest, None) if rest else None
    if rest in ("now", "next", "last"):
        origin = "document"
        if rest != "now":
            amounts = (Amount(2, amounts[0].unit),)
    elif named and named.names_date and not named.clock:
        origin = named
        unit = "day" if named.names_day and word in ("ago", "from") else None
    elif word in ("before", "after", "from", "prior to") and rest not in ("", "that", "this"):
        if not (named and named.clock):
            return Duration(amounts, mod)
        origin, named = named, None
    elif word == "from":
        return None
    elif re.search(r"quarter|period", rest) or (rest and "quarter" in length):
        unit = "quarter"
    if "quarter" in length and re.search(r"\byear\b", length):
        amounts, unit = (Amount(1, "year"),), "quarter"
    if mod in ("START", "MID", "END"):
        mod = None
    if _LEAST.search(length) or _ROUND_AMOUNT.search(length):
        mod = mod or "APPROX"
    point = Point(offset=Offset(amounts, sign, origin, unit), mod=mod)
    for time in (named, _CLOCK_SIGN.search(length) and parse_point(length, None)):
        if time and time.clock:
            return replace(point, clock=time.clock, zone=time.zone)
    return point

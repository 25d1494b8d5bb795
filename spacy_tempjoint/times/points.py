"""Parse a date or a time of day. Each rule takes its words out of the text and fills fields."""

import re
from typing import Any

from . import feasts
from .lexicon import (
    DAY_PART,
    DAY_PARTS,
    ERA,
    MERIDIEM,
    MONTH,
    MONTHS,
    NEAR_DAYS,
    NTH,
    SEASON,
    SEASONS,
    UNITS,
    WEEKDAY,
    WEEKDAYS,
    ZONE,
    ZONES,
    any_of,
)
from .periods import DAY
from .values import Clock, Point, Step

_STEPS = {
    **dict.fromkeys(("last", "past", "this past", "latest"), Step("document", -1)),
    **dict.fromkeys(("this", "current", "present"), Step("document", 0)),
    **dict.fromkeys(("next", "coming", "this coming", "upcoming", "new"), Step("document", 1)),
    **dict.fromkeys(("previous", "preceding", "prior"), Step("story", -1)),
    **dict.fromkeys(("that", "same", "that same"), Step("story", 0)),
    **dict.fromkeys(("the next", "following", "subsequent", "ensuing"), Step("story", 1)),
}
_STEP = any_of(_STEPS)
_CALENDAR_UNIT = r"(day|weekend|week|wk|month|quarter|year|yr|decade|century|millennium)"

_YEAR_FIRST = re.compile(r"(?<![\d:])(\d{4})([-/._])(\d\d?)\2(\d\d?)(?!\d)t?")
_COMPACT = re.compile(r"(?<![\d.])([12]\d{3})()(\d\d)(\d\d)(?:t(\d\d)(\d\d)(\d\d)?)?(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?!\d)")
_ISO_WEEK = re.compile(r"(\d{4})-?w(\d\d)(?:-?([1-7]))?\b")
_YEAR_MONTH = re.compile(r"\b(\d{4})[-/](0\d|1[012])\b|\b(\d\d?)[-/.](\d{4})\b")
_DAY_AND_MONTH = re.compile(r"\b(\d\d?)/(\d\d?)\b")
_CLOCK = re.compile(
    rf"(?<![\d:+])(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?!\d)|h(\d\d)\b"
    rf"|(?:[. ]?(\d\d))?(?= ?(?:{MERIDIEM}|o'? ?clock|in the {DAY_PART}|at night|noon|midnight))"
    rf"|\.?(\d\d)(?= ?(?:h\b|hrs?\b|hours|{ZONE})))"
    rf"(?: ?o'? ?clock)?(?: ?({MERIDIEM}))?( ?(?:hours|hrs?|h)\b)?"
)
_SPOKEN_MINUTES = re.compile(
    r"\b(half|quarter|\d\d?)(?: minutes)? (past|to) (\d\d?\b(?!:)|noon|midnight)"
)
_HOUR_BESIDE_DAY = re.compile(r"\bat (\d\d?)$|^(\d\d?)(?= (?:to|this|that|last|yesterday|on ))")
_NOON = re.compile(r"\b(?:noon|mid-?day|(midnight))\b")
_ZONE = re.compile(rf"^ ?\(?(?:({ZONE})|(?= ?[+-]\d\d:?\d\d))(?: ?([+-])(\d\d?):?(\d\d)?)?")
_HOLIDAY = re.compile(rf"\b{feasts.HOLIDAY}")
_NEAR_DAY = re.compile(rf"\b(?:({any_of(NEAR_DAYS)})s?|(?:to|2)ni(?:ght|te)s?)\b")
_DAY_PART = re.compile(rf"\b(?:({_STEP}) )?({DAY_PART})\b(?: (before|after)$)?")
_WIDER = re.compile(r"\b(week|weekend) (?:of|beginning|commencing|starting|ending|ended)\b")
_NTH_OF = re.compile(rf"\b(?:([1-5]){NTH}|last|final) ({WEEKDAY}|week|(?<!th )day) (?:of|in)\b")
_CENTURY = re.compile(rf"\b(\d\d?){NTH}[ -](?:(millennium)|century|centuries|c\b)")
_DECADE = re.compile(r"(?<!\d)(\d{1,3}0)'?s\b")
_ERA = re.compile(rf"(?<![a-z]){ERA}")
_NUMBERED_WEEK = re.compile(r"\b(?:week|wk|cw|w) ?(\d\d?)\b")
_YEAR_PART = re.compile(
    rf"(?<![a-z])([qh])([1-4])(?:[ -/']*(?:fy)?(\d\d)\b)?(?!\d)"
    r"|\b([1-4])(q|h(?= ?\d\d(?:\d\d)?$))(?![a-z])(\d\d\b)?"
    rf"|\b(?:([1-4]){NTH}|final|latter|last(?= \w+ of))"
    r"[ -](?:fiscal )?(quarter|qtr|half)s?\b"
)
_SEASON = re.compile(rf"\b({SEASON})\b")
_WEEKDAY = re.compile(rf"\b({WEEKDAY})")
_YEAR = re.compile(rf"(?<!\d)(\d{{3,4}})(?!\d|{NTH})(?:[-/]\d\d(?:\d\d)?$)?|'(\d\d)\b")
_MONTH = re.compile(
    rf"(?:(?<!\d)(\d\d?){NTH}?(?: day)?(?: of)?[ ./-]*)?(?<![a-z])({MONTH})"
    rf"(?:[ .,/-]*(?:the )?(\d\d?)(?!\d){NTH}?)?(?:[ ,/-]+(\d\d)\b)?"
)
_DAY_BEFORE_YEAR = re.compile(rf"(\d\d?){NTH}?,? +~$")
_ORDINAL_DAY = re.compile(rf"\b(\d\d?){NTH}(?! ?-?[a-z])|\b(\d\d?){NTH}(?= of| at| inst)")
_STEPPED_UNIT = re.compile(
    rf"\b({_STEP}) (?:fiscal |financial |calendar |full )?{_CALENDAR_UNIT}\b"
)
_BARE_UNIT = re.compile(
    rf"(?:\bthe (?:full |fiscal |financial |whole )?|\bmid-?|\b(?=\w+(?:'s)?[ -]?end\b))"
    rf"{_CALENDAR_UNIT}(?:end)?\b"
)
_BARE_STEP = re.compile(rf"\b({_STEP})\b")
_SHORT_YEAR = re.compile(r"(?<=fy) ?(\d\d)\b|(?<=fiscal) (\d\d)\b")
_NUMBER = re.compile(r"(?<!\d)\d{1,7}(?!\d)")
_PLAIN_YEAR = re.compile(r"(?:[a-z]+\.?[ -]|ca?\.)*[1-9]\d+")
_FISCAL = re.compile(r"fiscal|financial|\bfy|\dfy|academic|tax year")


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.fields: dict[str, Any] = {}

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.search(self.text)
        if match:
            self.text = f"{self.text[: match.start()]} ~ {self.text[match.end() :]}".strip()
        return match

    def set_year(self, digits: str) -> None:
        self.fields.update(year=int(digits), short_year=len(digits) <= 2)

    def set_day_and_month(self, first: int, second: int) -> None:
        if first > 12:
            self.fields.update(day=first, month=second, order="dmy" if first <= 31 else None)
        else:
            order = None if first == second else "mdy" if second > 12 else "open"
            self.fields.update(month=first, day=second, order=order)

    def read_full_numeric_date(self) -> None:
        if match := self.take(_YEAR_FIRST) or self.take(_COMPACT):
            self.fields.update(year=int(match[1]), month=int(match[3]), day=int(match[4]))
            if match.re is _COMPACT and match[5]:
                clock = ":".join(filter(None, match.group(5, 6, 7)))
                self.text = self.text.replace("~ ", clock).replace("~", clock)
        elif match := self.take(_YEAR_LAST):
            self.set_day_and_month(int(match[1]), int(match[3]))
            self.set_year(match[4])
        elif match := self.take(_ISO_WEEK):
            self.fields.update(year=int(match[1]), year_part=f"W{match[2]}")
            self.fields.update(weekday=int(match[3]) if match[3] else None)

    def read_partial_numeric_date(self) -> None:
        if match := self.take(_YEAR_MONTH):
            self.fields.update(year=int(match[1] or match[4]), month=int(match[2] or match[3]))
        elif match := self.take(_DAY_AND_MONTH):
            first, second = int(match[1]), int(match[2])
            if second > 31:
                self.fields.update(month=first, year=second, short_year=True)
            else:
                self.set_day_and_month(first, second)

    def read_day_words(self) -> None:
        if match := self.take(_HOLIDAY):
            self.fields["holiday"] = re.sub(r"['.]", "", match[0])
            if "weekend" in self.text:
                self.fields["unbounded"] = True
        if match := self.take(_NEAR_DAY):
            self.fields.update(unit="day", step=Step("document", NEAR_DAYS.get(match[1], 0)))
            if not match[1]:
                self.fields["day_part"] = "NI"
        if match := self.take(_DAY_PART):
            self.fields["day_part"] = DAY_PARTS[match[2]]
            if match[1] or match[3]:
                step = _STEPS.get(match[1]) or Step("story", -1 if match[3] == "before" else 1)
                anchor = "story" if match[1] == "next" else step.anchor
                self.fields.update(unit="day", step=Step(anchor, step.size))

    def read_clock(self) -> None:
        minutes_past = 0
        if match := _SPOKEN_MINUTES.search(self.text):
            minutes_past = {"half": 30, "quarter": 15}.get(match[1]) or int(match[1])
            minutes_past *= 1 if match[2] == "past" else -1
            hour = match[3] + (":00" if match[3].isdigit() else "")
            self.text = self.text.replace(match[0], hour)
        self.text = _HOUR_BESIDE_DAY.sub(r"\1\2:00", self.text)
        part = _DAY_PART.search(self.text)
        part_name = DAY_PARTS[part[2]] if part else "NI" if "tonight" in self.text else None
        noon = _NOON.search(self.text)
        if match := self.take(_CLOCK):
            clock = _clock(match, part_name)
        if noon:
            self.take(_NOON)
            clock = Clock(DAY if noon[1] else DAY // 2)
        if not (last := match or noon):
            return
        seconds = clock.seconds + 60 * minutes_past
        self.fields["clock"] = clock._replace(seconds=seconds % DAY if minutes_past else seconds)
        if zone := _ZONE.search(last.string[last.end() :]):
            self.text = self.text.replace(zone[0].strip(), " ", 1)
            hours = ZONES[zone[1]] if zone[1] else 0
            if hours is not None:
                written = int(zone[3] or 0) * 3600 + int(zone[4] or 0) * 60
                self.fields["zone"] = int(hours * 3600) + (-written if zone[2] == "-" else written)

    def read_parts_of_year(self) -> None:
        if (_MONTH.search(self.text) or "week" in self.text) and (match := self.take(_NTH_OF)):
            nth = int(match[1]) if match[1] else -1
            if match[2] != "week":
                self.fields.update(weekday=WEEKDAYS.get(match[2]), nth=nth)
            elif _MONTH.search(self.text) or nth < 0:
                self.fields["mod"] = {1: "START", 2: "MID", 3: "MID"}.get(nth, "END")
            else:
                self.fields["year_part"] = f"W{nth:02}"
        elif match := self.take(_WIDER):
            self.fields["widen_to"] = match[1]
        if match := self.take(_YEAR_PART):
            letter = (match[1] or match[5] or match[8])[0].upper()
            index = match[2] or match[4] or match[7] or ("4" if letter == "Q" else "2")
            self.fields["year_part"] = letter + index
            if year := match[3] or match[6]:
                self.set_year(year)
        elif match := self.take(_SEASON):
            self.fields["year_part"] = SEASONS[match[1]]
        elif match := self.take(_NUMBERED_WEEK):
            self.fields["year_part"] = f"W{int(match[1]):02}"
        if match := self.take(_WEEKDAY):
            self.fields["weekday"] = WEEKDAYS[match[1]]

    def read_year_and_month(self) -> None:
        era = _ERA.search(self.text)
        if match := self.take(_CENTURY):
            unit, n_years = ("millennium", 1000) if match[2] else ("century", 100)
            self.fields.update(year=(int(match[1]) - 1) * n_years, year_unit=unit)
        elif match := self.take(_DECADE):
            self.set_year(match[1])
            whole_century = match[1].endswith("00") and int(match[1]) in range(1000, 1900)
            self.fields["year_unit"] = "century" if whole_century else "decade"
        elif era and (numbers := list(_NUMBER.finditer(self.text))):
            match = numbers[-1]
            self.text = self.text[: match.start()] + self.text[match.end() :]
            self.set_year(match[0])
        elif "year" not in self.fields and (match := self.take(_YEAR) or self.take(_SHORT_YEAR)):
            self.set_year(match[1] or match[2])
        if era and "year" in self.fields:
            self.fields["short_year"] = False
            if era[0].startswith("b"):
                self.fields["year"] = -max(self.fields["year"], 1)
        if "month" not in self.fields:
            self.read_month_and_day()

    def read_month_and_day(self) -> None:
        if match := _DAY_BEFORE_YEAR.match(self.text):  # the end of "March 3-5, 2021"
            self.fields["day"] = int(match[1])
        elif match := self.take(_MONTH):
            self.fields["month"] = MONTHS[match[2]]
            numbers = [digits for digits in match.group(1, 3, 4) if digits]
            if numbers and (int(numbers[0]) <= 31 or len(numbers) > 1 or "year" in self.fields):
                self.fields["day"] = int(numbers.pop(0))
            if numbers and "year" not in self.fields:
                self.set_year(numbers[0])
        elif match := self.take(_ORDINAL_DAY):
            self.fields["day"] = int(match[1] or match[2])
        elif "weekday" in self.fields and (match := self.take(_NUMBER)) and int(match[0]) <= 31:
            self.fields["day"] = int(match[0])

    def read_step(self) -> None:
        if "step" in self.fields or "year" in self.fields:
            return
        if match := self.take(_STEPPED_UNIT):
            step = _STEPS[match[1]]
            if match[1] == "next" and match[2] == "day":
                step = Step("story", 1)
            self.fields.update(step=step, unit=UNITS.get(match[2], match[2]))
        elif self.fields.keys() & {"month", "weekday", "holiday", "year_part"}:
            if match := self.take(_BARE_STEP):
                self.fields["step"] = _STEPS[match[1]]
        elif match := self.take(_BARE_UNIT):
            self.fields.update(step=Step("either", 0), unit=UNITS.get(match[1], match[1]))
        elif "weekend" in self.text:
            self.fields.update(step=Step("either", 0), unit="weekend")


def _clock(match: re.Match[str], day_part: str | None) -> Clock:
    """An impossible time gets more seconds than a day has."""
    hour, second = int(match[1]), int(match[3] or 0)
    minute = int(match[2] or match[5] or match[6] or match[7] or 0)
    is_24_hour = not 1 <= hour <= 12 or match[1][0] == "0" or any(match.group(3, 5, 7, 9))
    if match[8] and hour <= 12:
        hour = hour % 12 + 12 * (match[8][0] == "p")
    elif day_part == "NI" and hour == 12:
        hour = 24 * (minute == 0)
    elif day_part and not is_24_hour:
        hour = hour % 12 + 12 * (day_part != "MO" and (day_part != "NI" or hour > 5))
    seconds = (
        hour * 3600 + minute * 60 + min(second, 59) if minute < 60 and second < 61 else 2 * DAY
    )
    half_known = bool(is_24_hour or match[8] or day_part)
    return Clock(
        seconds, "second" if match[3] else "minute", half_known, match[4] or "", is_24_hour
    )


def parse_point(text: str, mod: str | None) -> Point | None:
    """Read folded text whose numbers are digits. Words that no rule takes are ignored."""
    reader = _Reader(text)
    has_digits = any(map(str.isdigit, text))
    if has_digits:
        reader.read_full_numeric_date()
    if has_digits or "noon" in text or "mid" in text:
        reader.read_clock()
    if has_digits and "month" not in reader.fields and not _MONTH.search(text):
        reader.read_partial_numeric_date()
    reader.read_day_words()
    reader.read_parts_of_year()
    reader.read_year_and_month()
    reader.read_step()
    fields = reader.fields
    if not fields.keys() - {"widen_to", "mod"}:
        return None
    is_bare_half = fields.keys() == {"year_part"} and "half" in text  # perhaps of a match
    if _FISCAL.search(text) or is_bare_half:
        fields["unbounded"] = True
    if fields.get("year_part", "")[:1] == "H" and (
        "month" in fields or fields.get("year_unit") or fields.get("unit", "year") != "year"
    ):
        mod = "START" if fields.pop("year_part") == "H1" else "END"
    if fields.keys() <= {"year", "short_year"} and not fields["short_year"]:
        is_alone = _PLAIN_YEAR.fullmatch(text) or _ERA.search(text)
        if not is_alone and not 1000 <= fields["year"] < 2200:
            return None
    fields.setdefault("mod", mod)
    return Point(**fields)

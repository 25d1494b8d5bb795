"""Expressions that are unmistakable in folded text, so that finding them needs no model."""

import re
from collections.abc import Iterator

from . import feasts
from .lexicon import (
    CARDINALS,
    ERA,
    MERIDIEM,
    MONTH,
    MONTH_NAMES,
    MONTHS,
    NTH,
    ORDINALS,
    RANGE_WORD,
    WEEKDAY_NAMES,
    ZONE,
    any_of,
    words,
)

GAP = r"(?: {1,3}| ?\r?\n {0,8})"
_MONTH_OR_SHORT = rf"(?:{any_of(MONTH_NAMES)}\b|(?!may){MONTH}\.?)"
DAY = r"(?:[12]\d|3[01]|0?[1-9])(?!\d)"

YEAR = r"(?:1\d|2[01])\d\d(?!\d)"
_ERA = rf"{ERA}(?:(?<=\.[a-z])\.)?"
_ERA_YEAR = rf"(?:\d{{1,2}},\d{{3}}|\d{{1,5}}) ?{_ERA}"
_DATED_YEAR = rf"(?:{_ERA_YEAR}|(?:a\.?d\.? ?)\d{{1,4}}|{YEAR}(?![:%])|'\d\d)"
_HOUR = r"(?:[01]?\d|2[0-4])"
_UTC_OFFSET = r"[+-](?:0\d|1[0-4]):?(?:00|30|45)"
_ZONE = rf"{ZONE}(?:[+-]\d\d?(?::?\d\d)?)?"
_ZONED = rf"(?: ?{_ZONE}| \({_ZONE}\)| ?\+[01]\d:?[034][05])?"
_SMALL = any_of(CARDINALS)
_COUNT = rf"(?:\d{{1,4}}(?:[.,]\d{{1,3}})?|{_SMALL}(?:[ -](?:{_SMALL}|hundred|thousand)){{0,2}})"
_ORDINAL = rf"(?:\d\d?{NTH}|(?:twenty[ -]|thirty[ -])?{any_of(ORDINALS)})"
_UNIT = r"(?:minute|hour|day|week|fortnight|month|year|decade|centur(?=y|ies)(?:y|ie))"
_SHORT_UNIT = r"(?:sec(?:ond)?s|mins?|hrs?|wks?|yrs?|mos)"
_WEEKDAY = any_of(WEEKDAY_NAMES)
_DAY_PART = r"(?:morning|afternoon|evening|night)"
_IN_DAY_PART = rf"(?: (?:in the|at) {_DAY_PART})?"
_SEASON = r"(?:spring|summer|autumn|fall|winter)"
_AND_A_HALF = r"(?: and a half| 1/2|½)?"
_RELATIVE = r"(?:ago|later|earlier|previously|from now|hence|afterwards?|(?:before|after)(?=[.,;]))"
_LENGTH_END = (
    rf"(?:(?:(?:(?<=year)|(?<=years)|(?<=month)|(?<=months)),)? (?:and )?(?:\d\d?|{_SMALL}) "
    rf"(?:{_UNIT}s?|{_SHORT_UNIT})){{0,2}}{_AND_A_HALF}(?:{GAP}{_RELATIVE})?"
)
_COUNTED = rf"{_AND_A_HALF}{GAP}(?:(?:business|working|calendar) )?(?:{_UNIT}s?|{_SHORT_UNIT})\b"

# No score or fraction is out of these numbers, as they are out of 10, 15, 16, 20, 25 and 30.
_ODD_DAY = r"(?:1[34789]|2[1-46-9]|31)"
DAY_AND_MONTH = (
    rf"(?!24/7)(?:(?:0?[1-9]|1[012])/{_ODD_DAY}|{_ODD_DAY}/(?:0?[1-9]|1[12]))"
    r"(?![/%]|\.\d| of | [a-z]{3,}s\b| people| men| women| children)"
)
_FROM_DIGIT = (
    rf"{YEAR}(?P<a>[-/.])\d\d?(?P=a)\d\d?(?:t\d\d(?::\d\d){{1,2}}(?:[.,]\d{{1,9}})?"
    rf"(?:z|{_UTC_OFFSET})?)?",
    r"(?:19|20)\d\d[01]\d[0-3]\dt\d{4}(?:\d\d)?z?",
    rf"{DAY}(?P<b>[-/.]){DAY}(?P=b){YEAR}",
    rf"{DAY}/{DAY}/\d\d",
    r"[0-3]\d(?P<c>[-.])[0-3]\d(?P=c)\d\d(?P<needs_cue>)",
    rf"{YEAR}-?w[0-5]\d(?:-[1-7])?",
    rf"{YEAR}[ -]?(?:q[1-4]|h[12])",
    rf"[1-4]q ?(?:{YEAR}|\d\d)",
    rf"{DAY}(?P<d>[-/.]?){MONTH}(?P=d)(?:{YEAR}|\d\d)",
    rf"{YEAR}(?P<e>[-/ ]){MONTH}(?P=e){DAY}",
    rf"{DAY}{NTH}?(?:(?: day)? of)?(?:{GAP}|-)"
    rf"(?:{_MONTH_OR_SHORT},?(?: of)?{GAP}{_DATED_YEAR}|{MONTH})",
    rf"{_HOUR}:[0-5]\d:[0-6]\d(?:[.,]\d{{1,9}})?(?: ?{MERIDIEM})?"
    rf"(?: ?{_UTC_OFFSET}(?!:))?{_ZONED}(?: {YEAR}(?![-/.:]\d))?",
    rf"(?:1[012]|0?[1-9])(?:[:.]?[0-5]\d)? ?(?:{MERIDIEM}|o'clock){_ZONED}{_IN_DAY_PART}",
    rf"{_HOUR}:[0-5]\d(?: ?(?:hrs|hours|h)\b)?{_ZONED}{_IN_DAY_PART}",
    rf"(?:0\d[0-5]\d ?(?:hours|hrs?|h)\b|[012]\d\.?[0-5]\d ?(?:hrs|(?=gmt|utc|z))){_ZONED}",
    _ERA_YEAR,
    rf"(?:1\d|20)\d0'?s(?: {_ERA})?",
    rf"\d\d?{NTH}[ -]century(?: {_ERA})?",
    rf"(?:0[1-9]|1[012])/{YEAR}",
    rf"{YEAR}-(?:0[1-9]|1[012])(?P<month_needs_cue>)",
    DAY_AND_MONTH,
    r"0\d[0-5]\d(?P<after_at>)",
    rf"{_COUNT}{_COUNTED}{_LENGTH_END}",
    rf"{YEAR}(?P<year>)",
)
_FROM_WORD = {
    " ".join(MONTHS): (
        rf"{_MONTH_OR_SHORT}(?:{GAP}(?:the )?|-){DAY}{NTH}?(?![:%]|[.,]\d\d\d?\b)"
        rf"(?:(?: ?,\s{{0,3}}|{GAP}|-)(?:of )?{_DATED_YEAR})?",
        rf"{_MONTH_OR_SHORT}(?:,?{GAP}(?:of )?|[-/]){_DATED_YEAR}",
        rf"{any_of(MONTH_NAMES)}(?P<name>)",
    ),
    " ".join(name + ending for name in WEEKDAY_NAMES for ending in ("", "s")): (
        rf"{_WEEKDAY}(?:{GAP}{_DAY_PART})?s?",
    ),
    "yesterday today tomorrow tonight": (rf"[a-z]+(?:{GAP}{_DAY_PART})?",),
    "noon midnight midday": (rf"[a-z]+{_ZONED}",),
    "last next this": (
        rf"[a-z]+{GAP}(?:{_WEEKDAY}(?: {_DAY_PART})?|{_DAY_PART}|week(?:end)?|month|year|quarter"
        rf"|summer|winter|autumn)(?P<stepped>)",
    ),
    "the that": (
        r"the day (?:before yesterday|after tomorrow)",
        rf"(?:the{GAP}(?:following|previous|same)|that(?: same)?){GAP}"
        rf"(?:day|week|month|year|{_DAY_PART}|{_SEASON}|{_WEEKDAY})(?![-'])",
        rf"the{GAP}next{GAP}(?:day|morning)",
        r"the (?:early |mid-? ?|late )?'\d0s",
    ),
    "every each": (
        rf"[a-z]+ (?:other |{_COUNT}(?:(?:-| to )\d\d?)? )?"
        rf"(?:{_UNIT}s?|hrs|{_WEEKDAY}(?: {_DAY_PART})?|{_DAY_PART}|weekday|weekend)",
    ),
    "once twice": (rf"[a-z]+ (?:(?:a|per) {_UNIT}|daily|weekly|monthly|yearly)",),
    "spring summer autumn fall winter": (rf"[a-z]+ (?:of )?{_DATED_YEAR}",),
    "q h": (rf"(?:q[1-4]|h[12])(?:[ /-]?(?:of |fy ?)?{YEAR}| ?(?:'|fy ?)\d\d)", r"q\d\d?h"),
    "fy": (rf"fy ?(?:{YEAR}|\d\d)",),
    "week": (rf"week [0-5]?\d(?:,| of)? {YEAR}",),
    "ad a an half": (
        r"a\.?d\.? ?\d{1,4}(?P<capitals>)",
        rf"(?:an?|a few|a couple of) {_UNIT}s?{_AND_A_HALF}{GAP}{_RELATIVE}",
        r"half an hour|an hour and a half",
    ),
    " ".join([*CARDINALS, *ORDINALS]): (
        rf"{_COUNT}(?:{_COUNTED}{_LENGTH_END}| o'clock{_IN_DAY_PART})",
        rf"{_ORDINAL}(?:[ -]century(?: {_ERA})?|(?: day)? of {MONTH}(?:,? {_DATED_YEAR})?"
        rf"| (?:quarter|half)(?: of)? {YEAR}| {_WEEKDAY} (?:of|in) {MONTH}(?:,? {YEAR})?)",
    ),
    " ".join(name.split()[0].removesuffix("s") + " " + name.split()[0] for name in feasts.NAMES): (
        rf"{feasts.HOLIDAY}(?:,? (?:of )?{YEAR}|(?P<holiday>))",
    ),
}
_START = re.compile(r"(?<![^\W_])(?:\d|[a-z]+)")
_YEAR_CUE = re.compile(r"\b(?:in|since|until|till|during|circa|year|early|late|mid)[ -]$")
_WEAK_YEAR_CUE = re.compile(r"\b(?:by|from|of|before|after) $")
_YEAR_ENDING_PHRASE = re.compile(r"(?:1[6-9]|20)(?!00|50)\d\d[.,;)](?!\d)")
_YEAR_RANGE = re.compile(rf" ?(?:-|{RANGE_WORD}) ?(?:{YEAR}|\d\d(?!\d)|present)")
_RANGE_CUE = re.compile(r"(?:\b(?:from|between|of) |\(|^|\n)$")
_DATE_CUE = re.compile(r"\b(?:on|dated?|since|until|from|by|dob|due|born):? $|(?:^|\n)$")
_NAME_CUE = re.compile(r"\b(?:in|since|until|during|early|late|mid|last|next|end of)[ -]$")
_HOLIDAY_CUE = re.compile(r"\b(?:on|at|since|until|before|after|by|last|next|this) $")
_COUNTED_NOUN = re.compile(r" (?!(?:was|has|his|its|this|as|is|thus)\b)(?:[a-z]+s|people|men)\b")
_MORE_DIGITS = re.compile(r"[ .-]\d")
_NEXT_NAME = re.compile(r" [A-Z][a-z]|'s|’s")
_AFTER_ARTICLE = re.compile(r"\b(?:the|his|her|its|their|my|our|your|'s)\s$")


def _compile(alternatives: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(alternatives)})(?:(?![^\W_])|(?<=\.))")


class _Patterns(dict[tuple[str, ...], re.Pattern[str]]):
    """Compiled on first use, which keeps the import quick."""

    def __missing__(self, alternatives: tuple[str, ...]) -> re.Pattern[str]:
        return self.setdefault(alternatives, _compile(alternatives))


_COMPILED = _Patterns()
_BY_START: dict[str, list[tuple[str, ...]]] = {digit: [_FROM_DIGIT] for digit in "0123456789"}
for _listing, _alternatives in _FROM_WORD.items():
    for _word in set(words(_listing)):
        _BY_START.setdefault(_word, []).append(_alternatives)


def find(text: str, folded: str) -> Iterator[tuple[int, int]]:
    """Offsets of the unmistakable expressions, in order. Only likely first words are tried."""
    reached = 0
    for word in _START.finditer(folded):
        if word[0] not in _BY_START or word.start() < reached:
            continue
        for alternatives in _BY_START[word[0]]:
            match = _COMPILED[alternatives].match(folded, word.start())
            if match and _has_support(text, folded, match):
                reached = match.end()
                yield match.span()
                break


def _has_support(text: str, folded: str, match: re.Match[str]) -> bool:
    """A pattern that ends in a named group is a time only in the right company."""
    start, end = match.span()
    before = max(start - 12, 0), start
    match match.lastgroup:
        case "year":
            if years := _YEAR_RANGE.match(folded, end):
                cued = _RANGE_CUE.search(folded, *before) or _YEAR_CUE.search(folded, *before)
                is_dashed = years[0][0] == "-" and years[0][1:] > match[0] and len(years[0]) == 5
                if (cued or is_dashed) and not _COUNTED_NOUN.match(folded, years.end()):
                    return True
            if _WEAK_YEAR_CUE.search(folded, *before):
                return bool(_YEAR_ENDING_PHRASE.match(folded, start))
            return bool(_YEAR_CUE.search(folded, *before) and not _COUNTED_NOUN.match(text, end))
        case "name":
            is_name = text[start].isupper() and not _NEXT_NAME.match(text, end)
            return is_name and bool(_NAME_CUE.search(folded, *before))
        case "month_needs_cue":
            return bool(_DATE_CUE.search(folded, *before) or _YEAR_CUE.search(folded, *before))
        case "needs_cue":
            return bool(_DATE_CUE.search(folded, *before))
        case "after_at":
            return folded.endswith(" at ", 0, start) and not _MORE_DIGITS.match(folded, end)
        case "holiday":
            return bool(_HOLIDAY_CUE.search(folded, *before) and not _NEXT_NAME.match(text, end))
        case "stepped":
            return not _AFTER_ARTICLE.search(folded, *before)
        case "capitals":
            return text[start].isupper()
    return True

"""The words of time expressions, and the regular-expression atoms made from them."""

from collections.abc import Iterable
from itertools import groupby


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words, with shared beginnings written once for speed."""
    ordered = sorted(set(words))
    branches = []
    for letter, group in groupby(filter(None, ordered), key=lambda word: word[0]):
        endings = [word[1:] for word in group]
        branches.append(letter + (endings[0] if len(endings) == 1 else any_of(endings)))
    if ordered[0] == "":
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def words(listing: str) -> list[str]:
    """Split at spaces. An underscore is a space inside a phrase."""
    return [word.replace("_", " ") for word in listing.split()]


def _table(**groups: str) -> dict[str, str]:
    return {word: key for key, listing in groups.items() for word in words(listing)}


_LOOKALIKES = {"-": "‐‑‒–—−", "'": "’‘`′", " ": "\t\xa0\u2009\u202f", "i": "İ"}


def fold(text: str) -> str:
    """Lower case with plain dashes, apostrophes and spaces. Offsets are unchanged."""
    for plain, lookalikes in _LOOKALIKES.items():
        for lookalike in lookalikes:
            text = text.replace(lookalike, plain)
    return text.lower()


MONTH_NAMES = words(
    "january february march april may june july august september october november december"
)
MONTHS = {name[:n]: i for i, name in enumerate(MONTH_NAMES, 1) for n in (3, 9)} | {"sept": 9}
WEEKDAY_NAMES = words("monday tuesday wednesday thursday friday saturday sunday")
WEEKDAYS = {name[:n]: i for i, name in enumerate(WEEKDAY_NAMES, 1) for n in (3, 9)}
WEEKDAYS |= {"tues": 2, "weds": 3, "thur": 4, "thurs": 4}
SEASONS = _table(
    SP="spring springtime", SU="summer summertime", FA="autumn fall", WI="winter wintertime"
)
DAY_PARTS = _table(
    MO="morning dawn daybreak sunrise forenoon",
    AF="afternoon lunchtime",
    EV="evening dusk sunset sundown nightfall",
    NI="night nite overnight nighttime bedtime",
    DT="daytime",
)
NEAR_DAYS = {"yesterday": -1, "today": 0, "tomorrow": 1}
NEAR_DAYS |= {"yday": -1, "2day": 0, "tdy": 0}
NEAR_DAYS |= dict.fromkeys(words("tmrw tmr tomo tomorow tommorow tommorrow 2morrow 2moro"), 1)
UNITS = _table(
    second="second seconds sec secs",
    minute="minute minutes min mins",
    hour="hour hours hr hrs",
    day="day days night nights",
    week="week weeks wk wks",
    fortnight="fortnight fortnights",
    month="month months mo mos mth mths",
    quarter="quarter quarters qtr",
    year="year years yr yrs",
    decade="decade decades",
    century="century centuries",
    millennium="millennium millennia millenniums",
)
UNIT_LETTERS = {"s": "second", "m": "minute", "h": "hour", "d": "day", "w": "week", "y": "year"}

# Hours east of UTC. Abbreviations of several zones (IST) or of a zone with two offsets (ET) are
# part of the expression but give no offset.
ZONES: dict[str, float | None] = {
    **dict.fromkeys(words("utc gmt z zulu"), 0),
    **{"bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "sast": 2, "hkt": 8},
    **{"sgt": 8, "jst": 9, "kst": 9, "awst": 8, "acst": 9.5, "aest": 10, "aedt": 11},
    **{"nzst": 12, "nzdt": 13, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7},
    **{"mdt": -6, "pst": -8, "pdt": -7, "akst": -9, "akdt": -8, "hst": -10},
    **dict.fromkeys(words("et ct pt ist local_time eastern_time central_time pacific_time")),
}

MODIFIERS = _table(
    START="early beginning start outset opening first_part early_part turn",
    MID="mid middle midway",
    END="late end close latter_part later_part ",
    APPROX="about around approximately approx roughly circa or_so",
    LESS_THAN="less_than fewer_than under nearly almost",
    MORE_THAN="more_than over longer_than or_more",
    EQUAL_OR_LESS="no_more_than not_more_than up_to at_most or_less",
    EQUAL_OR_MORE="at_least no_less_than not_less_than",
    ON_OR_BEFORE="no_later_than not_later_than or_earlier",
    ON_OR_AFTER="no_earlier_than or_later",
    BEFORE="pre",
    AFTER="post",
)
REFERENCES = _table(
    PRESENT_REF="now nowadays currently current present presently these_days moment "
    "this_time this_point to_date so_far modern already yet time_being",
    PAST_REF="past recent recently lately previously former formerly once earlier ago then "
    "the_time that_time that_point those_days ancient old_days last_time",
    FUTURE_REF="future soon shortly later someday some_day short_term near_term long_term "
    "next_time afterwards coming eventually",
)
CARDINALS = {
    word: n
    for n, word in enumerate(
        words(
            "zero one two three four five six seven eight nine ten eleven twelve thirteen "
            "fourteen fifteen sixteen seventeen eighteen nineteen"
        )
    )
}
TENS = words("twenty thirty forty fifty sixty seventy eighty ninety")
CARDINALS |= {word: 10 * n for n, word in enumerate(TENS, 2)}
ORDINALS = {word.replace("ty", "tie") + "th": n for word, n in CARDINALS.items() if n > 3}
ORDINALS |= {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9}
ORDINALS |= {"twelfth": 12}

MONTH = any_of(MONTHS) + r"(?![a-z])"
WEEKDAY = any_of(WEEKDAYS) + r"\b"
SEASON = any_of(SEASONS)
DAY_PART = any_of(DAY_PARTS)
UNIT = any_of(UNITS) + r"\b"
ZONE = any_of(ZONES) + r"(?![a-z])"
NTH = r"(?:st|nd|rd|th)"
MERIDIEM = r"[ap](?:\. ?m\b\.?|m\b)"
ERA = r"(?:b\.?c\.?e|b\.? ?c|a\.?d|c\.?e)\b"
RANGE_WORD = r"(?:to|through|thru|until|till|and|or|&)"

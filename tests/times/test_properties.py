import random
import re
from datetime import date, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from dateutil.relativedelta import relativedelta

from spacy_tempjoint.times import TimeSpan, normalize, reconcile
from spacy_tempjoint.times.periods import date_at, seconds_at

pytestmark = pytest.mark.filterwarnings("ignore:.*date_order")

EXAMPLES = Path(__file__).with_name("examples.txt").read_text("utf-8")
EXPRESSIONS = re.findall(r"\[([^=\]]+)=", EXAMPLES)
WORDS = sorted({word for text in EXPRESSIONS for word in re.findall(r"\w+|\S", text)})
ODDITIES = ["0", "00", "99", "0000", "9999", "9" * 30, "²", "٣", "İ", "\ud800", "\0", "\n", "1/0"]
GAPS = [" ", " ", " ", "", "-", ", ", ". ", " to ", " on ", "/", ":"]


def values(text, dct=None, direction=None):
    spans = reconcile(text, [])
    readings = normalize(text, spans, dct=dct, directions=[direction] * len(spans))
    return [reading.value for reading in readings]


def random_days(n_days):
    rng = random.Random(n_days)
    for _ in range(n_days):
        yield rng, date(1600, 1, 1) + timedelta(rng.randrange(180_000))


def test_calendar_agrees_with_numpy():
    rng = random.Random(0)
    for _ in range(2000):
        day = np.datetime64(rng.randrange(-3_000_000, 2_000_000), "D")
        seconds = int(day.astype("datetime64[s]").astype(int))
        fields = tuple(map(int, str(day).rsplit("-", 2)))
        assert date_at(seconds) == fields
        assert seconds_at(*fields) == seconds


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%m/%d/%Y", "%d %B %Y", "%A, %b %d, %Y", "%d-%b-%Y"],
)
def test_spellings_agree_with_strftime(spelling):
    for rng, day in random_days(100):
        if day.day > 12 or "%m" not in spelling or spelling.startswith("%Y"):
            written = rng.choice([str.upper, str.lower, str])(day.strftime(spelling))
            assert values(f"It came {written} by sea.") == [day.isoformat()]


def test_arithmetic_agrees_with_the_standard_library():
    for rng, day in random_days(200):
        n, dct = rng.randrange(2, 400), day.isoformat()
        assert values(f"{n} days ago", dct) == [str(day - timedelta(n))]
        assert values(f"{n} weeks ago", dct) == [f"{day - timedelta(weeks=n):%G-W%V}"]
        assert values("next week", dct) == [f"{day + timedelta(7):%G-W%V}"]
        assert values(f"{n} months ago", dct) == [f"{day - relativedelta(months=n):%Y-%m}"]
        assert values(f"{day}. {n} days later")[1] == str(day + timedelta(n))
        later = datetime(day.year, day.month, day.day, 18, 30) + timedelta(hours=n)
        assert values(f"{day} 18:30. {n} hours later")[1] == later.isoformat(timespec="minutes")


def test_tense_chooses_the_weekday():
    for rng, day in random_days(100):
        n_days = rng.randrange(7)
        for direction, sign in (("past", -1), ("future", 1)):
            meant = day + timedelta(sign * n_days)
            assert values(f"on {meant:%A}", str(day), direction) == [str(meant)]


def assert_agrees_with_value(reading):
    if reading.extent is None:
        return
    frame, begin, end = reading.extent
    assert begin < end
    assert reading.type in ("DATE", "TIME")
    match = re.fullmatch(r"(BC)?(\d{4})((?:-\d\d){0,2}(?:T[01]\d:\d\d)?)", reading.value)
    if frame == "calendar" and match and not reading.candidates:
        year = 1 - int(match[2]) if match[1] else int(match[2])
        period = np.datetime64(f"{year:04}{match[3]}")
        following = period + np.timedelta64(1, np.datetime_data(period.dtype))
        first, last = (int(p.astype("datetime64[s]").astype(int)) for p in (period, following))
        if reading.mod == "APPROX":
            assert begin <= first and last <= end
        elif reading.mod:
            assert first <= begin and end <= last
        else:
            assert (begin, end) == (first, last)


@pytest.mark.parametrize("seed", range(6))
def test_no_text_raises_and_bounds_agree_with_values(seed):
    rng = random.Random(seed)
    for _ in range(150):
        text, tagged = "", []
        for _ in range(rng.randrange(8)):
            start = len(text)
            for _ in range(rng.choice([1, 1, 2, 4])):
                pool = rng.choice([EXPRESSIONS, EXPRESSIONS, WORDS, WORDS, ODDITIES])
                text += rng.choice(pool) + rng.choice(GAPS)
            tagged.append(TimeSpan(start, len(text), rng.choice(["DATE", "TIME", "DURATION"])))
        dct = rng.choice([None, "2020-02-29", "0001-01-01", "9999-12-31", "2021-01-03T23:00:00"])
        found = reconcile(text, tagged)
        assert all(0 <= span.start < span.end <= len(text) for span in found), ascii(text)
        assert all(a.end <= b.start for a, b in pairwise(found)), ascii(text)
        for spans in (found, tagged):
            directions = [rng.choice(["past", "future", None]) for _ in spans]
            readings = normalize(text, spans, dct=dct, directions=directions)
            assert len(readings) == len(spans)
            for reading in readings:
                assert_agrees_with_value(reading)

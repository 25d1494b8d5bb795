import subprocess
import sys
import warnings
from itertools import pairwise

import numpy as np
import pytest

from spacy_tempjoint.times import TimeSpan, document_reading, normalize, reconcile


def read(text, dct=None, **options):
    spans = reconcile(text, [])
    return normalize(text, spans, dct=dct, directions=[None] * len(spans), **options)


def bounds(reading):
    assert reading.extent.frame == "calendar"
    return tuple(np.datetime64(second, "s") for second in reading.extent[1:])


def assert_in_order(readings, n_expected):
    assert len(readings) == n_expected
    for first, second in pairwise(reading.extent for reading in readings):
        assert first.frame == second.frame
        assert first.end <= second.begin


@pytest.mark.parametrize(
    ("text", "mod", "begin", "end"),
    [
        ("in 1998", None, "1998", "1999"),
        ("212 BC", None, "-0211", "-0210"),
        ("5th century BC", None, "-0498", "-0398"),
        ("the 1960s", None, "1960", "1970"),
        ("the late 1960s", "END", "1965", "1970"),
        ("Q3 2019", None, "2019-07", "2019-10"),
        ("2020-W53", None, "2020-12-28", "2021-01-04"),
        ("early March 2021", "START", "2021-03-01", "2021-03-16"),
        ("winter 1941", None, "1941-01", "1942-03"),
        ("circa 1850", "APPROX", "1845", "1856"),
        ("about a month ago", "APPROX", "2022-07", "2022-10"),
        ("yesterday afternoon", None, "2022-09-14T12", "2022-09-14T18"),
        ("midnight tonight", None, "2022-09-16T00:00", "2022-09-16T00:01"),
        ("3:30 on 4 May 2020", None, "2020-05-04", "2020-05-05"),
    ],
)
def test_bounds(text, mod, begin, end):
    (reading,) = read(text, "2022-09-15")
    assert reading.mod == mod
    assert bounds(reading) == (np.datetime64(begin), np.datetime64(end))


@pytest.mark.parametrize(
    "text",
    ["two hours", "every day", "31 April 2021", "FY2021", "a few days ago", "more than a year ago"],
)
def test_no_extent_unless_sure(text):
    (reading,) = read(text, "2022-09-15")
    assert reading.extent is None


@pytest.mark.parametrize(
    ("text", "n_expected"),
    [
        ("three months ago, two weeks ago, yesterday; this morning; tonight; tomorrow", 6),
        ("last year, this year, next year", 3),
        ("3 March, 9 March, two days later", 3),
        ("9 am, 3 pm, two hours later", 3),
        ("the next day, two days later, three weeks later", 3),
    ],
)
def test_order_without_a_document_date(text, n_expected):
    assert_in_order(read(text), n_expected)


def test_unknown_document_day_is_between_yesterday_and_tomorrow():
    yesterday, tomorrow = read("yesterday; tomorrow")
    assert document_reading(None).value == "XXXX-XX-XX"
    assert_in_order([yesterday, document_reading(None), tomorrow], 3)


def test_a_time_in_the_document_date_anchors_hours():
    (reading,) = read("two hours ago", "2022-09-15T01:30:00")
    assert reading.value == "2022-09-14T23:30"


def test_zones_are_compared_on_one_clock():
    assert_in_order(read("14:00 GMT on 4 March 2021; 10:00 EST on 4 March 2021; 5 March 2021"), 3)
    late = read("01:00 GMT on 5 March 2021; 23:00 EST on 4 March 2021")
    assert_in_order(late, 2)
    assert late[0].extent.frame == "utc"


def test_open_day_order_gives_candidates_and_one_warning():
    with pytest.warns(UserWarning, match="'03/04/2021'.*date_order") as caught:
        first, _, later = read("Seen 03/04/2021; again 05/06/2021; home the next day.")
    assert len(caught) == 1
    assert (first.value, first.extent) == ("2021-XX-XX", None)
    assert first.candidates == ("2021-03-04", "2021-04-03")
    assert later.value == "XXXX-XX-XX"


@pytest.mark.parametrize(
    ("text", "date_order", "value"),
    [
        ("03/04/2021; 25/04/2021", "auto", "2021-04-03"),
        ("03/04/2021; 04/25/2021", "auto", "2021-03-04"),
        ("03/04/2021", "dmy", "2021-04-03"),
        ("03/04/2021", "mdy", "2021-03-04"),
        ("25/04/2021", "mdy", "2021-04-25"),
        ("04/04/2021", "auto", "2021-04-04"),
    ],
)
def test_settled_day_order(text, date_order, value):
    with warnings.catch_warnings(action="error"):
        assert read(text, date_order=date_order)[0].value == value


def test_bad_date_order():
    with pytest.raises(ValueError, match="'ymd'.*'auto'"):
        read("", date_order="ymd")


def test_holidays_is_imported_only_for_a_holiday():
    code = (
        "import sys; from spacy_tempjoint.times import parse_written_date as parse;"
        "parse('4 May 2020'); assert 'holidays' not in sys.modules;"
        "assert parse('Thanksgiving 2020') == '2020-11-26'"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("guessed", "value"), [((), "2021-11"), ((0,), "2022-11")])
def test_a_near_month_outweighs_a_guessed_tense(guessed, value):
    spans = [TimeSpan(0, 8, "DATE")]
    readings = normalize("November", spans, dct="2022-10-27", directions=["past"], guessed=guessed)
    assert readings[0].value == value

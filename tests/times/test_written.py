from datetime import UTC, date, datetime

import pytest

from spacy_tempjoint.times import document_reading, parse_document_date, parse_written_date


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (" 2023-06-14 ", "2023-06-14"),
        ("20230614", "2023-06-14"),
        ("2023-06-14 09:30", "2023-06-14T09:30:00"),
        ("2023-06-14T09:30:00Z", "2023-06-14T09:30:00+00:00"),
        (date(987, 6, 14), "0987-06-14"),
        (datetime(2023, 6, 14, 9, 30, 5, 77, UTC), "2023-06-14T09:30:05+00:00"),
    ],
)
def test_document_date(value, expected):
    assert parse_document_date(value) == parse_document_date(expected) == expected
    extent = document_reading(expected).extent
    assert extent.end - extent.begin == 86_400


@pytest.mark.parametrize("value", ["", "yesterday", "2023", "2023-06", "2023-02-30", "06/14/2023"])
def test_bad_document_date(value):
    with pytest.raises(ValueError, match=f"{value!r}.*2023-06-14"):
        parse_document_date(value)


def test_document_date_of_the_wrong_type():
    with pytest.raises(TypeError, match="20230614.*int"):
        parse_document_date(20230614)


@pytest.mark.parametrize(
    ("text", "date_order", "expected"),
    [
        ("14 June 2023", "auto", "2023-06-14"),
        ("Wed, June 14th, 2023", "auto", "2023-06-14"),
        ("6/14/23", "auto", "2023-06-14"),
        ("20230614", "auto", "2023-06-14"),
        ("03/04/2021", "dmy", "2021-04-03"),
        ("14.06.2023 9:30 pm", "auto", "2023-06-14T21:30:00"),
        ("Wed, 14 Jun 2023 09:30:00 -0400", "auto", "2023-06-14T09:30:00-04:00"),
    ],
)
def test_written_date(text, date_order, expected):
    assert parse_written_date(text, date_order) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2021", "date_order"),
        ("June 2023", "not a complete date"),
        ("yesterday", "not a complete date"),
        ("31 April 2021", "not a date in the calendar"),
        ("3-5 March 2021", "more than one date"),
        ("before 14 June 2023", "not a date"),
        ("n/a", "not a date"),
        ("", "not a date"),
    ],
)
def test_bad_written_date(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_written_date(text)

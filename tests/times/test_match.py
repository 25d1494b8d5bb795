import re

import pytest

from spacy_tempjoint.times import TimeSpan, reconcile


def repaired(marked):
    """Braces stand for a tagger's spans."""
    text, tagged = "", []
    for i, piece in enumerate(re.split("[{}]", marked)):
        if i % 2:
            tagged.append(TimeSpan(len(text), len(text) + len(piece), "DATE"))
        text += piece
    return [text[span.start : span.end] for span in reconcile(text, tagged)]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("on {2021}-03-04", ["2021-03-04"]),
        ("on 12 {March} we left", ["12 March"]),
        ("{March} {3}, {2021}", ["March 3, 2021"]),
        ("{on Friday,} we left", ["Friday"]),
        ("{two years} later", ["two years later"]),
        ("{Minutes of 10 September}", ["10 September"]),
        ("in early {May}", ["early May"]),
        ("{three days after} the operation", ["three days"]),
        ("{9 am} on {Monday}", ["9 am on Monday"]),
        ("{1806–1813}", ["1806", "1813"]),
        ("{from 1990 to 95}", ["1990", "95"]),
        ("{3-5 March 2021}", ["3", "5 March 2021"]),
        ("{March 3-5, 2021}", ["March 3", "5, 2021"]),
        ("{9:00-17:00}", ["9:00", "17:00"]),
        ("{Q1-Q3 2021}", ["Q1", "Q3 2021"]),
        ("the {2008-09 season}", ["2008", "09"]),
        ("in {nineteen ninety}-six", ["nineteen ninety-six"]),
        ("{twenty-one days}", ["twenty-one days"]),
        ("seen on {3/14}", ["3/14"]),
        ("presented to ED 8/{19} after a fall, home 23/8.", ["8/19", "23/8"]),
        ("REPORTED AT 0340 BY PHONE", ["0340"]),
        ("{Minutes} of the board meeting", []),
        ("It ended in {August}.\n\n{1972} began", ["August", "1972"]),
        ("İİ on 4\xa0May 2020", ["4\xa0May 2020"]),
        ("x\n14/10/2021: filed", ["14/10/2021"]),
    ],
)
def test_boundaries_are_repaired(marked, expected):
    assert repaired(marked) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "pain {7/10}, rated it {8/10}, {24/7} care, {1/2} tablet, on {2/3} of ballots",
        "GCS 12/15, a 3/16 inch bolt, 4/17 patients, 9/13 of them, ring at 0800 123 456",
        "They won {3-1} and then {10-12}; score {21:15}",
        "Python {3.11}, version {3.11.12}, Windows {2000}, room {1912}, section {2019}",
        "Call {555-0199}, {020} {7946} {0958} or 1-800-555-{1999}",
        "${1999}, {2000} people, {5000} of them, {500 ms}",
        "{1912} Main Street, {221B} Baker Street",
        "Mr. {May} met {April} and {June}. {May} I? You {may}. Theresa {May} said so.",
        "part AB-{2019}-07-C at http://example.org/{2020}/{May}",
        "{the fall} of Rome, {a quarter} of it, {the second} time, {Sun} Microsystems",
        "{the} {of} {20} {,} in his {30s}",
    ],
)
def test_impostors_are_dropped(marked):
    assert repaired(marked) == []


def test_types_follow_the_words():
    text = "On 4 May 2020, for two hours, at 18:30, every week."
    assert [span.type for span in reconcile(text, [])] == ["DATE", "DURATION", "TIME", "SET"]

import pytest
from views.made import annotate

from spacy_tempjoint.views.wording import excerpt, name_time


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("March 4, 2021", "4 Mar 2021"),
        ("March 2021", "Mar 2021"),
        ("1968", "1968"),
        ("212 BC", "212 BC"),
        ("15 March 44 BC", "15 Mar 44 BC"),
        ("AD 79", "AD 79"),
        ("the 1960s", "1960s"),
        ("the 18th century", "18th century"),
        ("the 21st century", "21st century"),
        ("the 3rd century BC", "3rd century BC"),
        ("the summer of 1976", "summer 1976"),
        ("the third quarter of 2019", "Q3 2019"),
        ("late 1999", "late 1999"),
        ("last week", "week 10, 2024"),
        ("yesterday morning", "morning, 14 Mar 2024"),
        ("3:30 pm yesterday", "15:30, 14 Mar 2024"),
        ("three years", "“three years”"),
        ("now", "“now”"),
    ],
)
def test_a_time_is_named_as_exactly_as_the_text_gives_it(words, name):
    doc = annotate(f"It was {words}.", times=[words], dct="2024-03-15")
    assert name_time(doc._.timexes[0]) == name


def test_a_time_off_the_calendar_keeps_its_words():
    assert name_time(annotate("On Friday.", times=["Friday"])._.timexes[0]) == "“Friday”"


def test_the_right_use_of_a_repeated_word_is_marked():
    text = "Ann  said\nthat Bo said that Cy said no"
    doc = annotate(text, [(5, 9), (18, 22), (31, 35)])
    assert [excerpt(event, text) for event in doc._.events] == [
        ("Ann ", "said", " that Bo said that Cy said no"),
        ("Ann said that Bo ", "said", " that Cy said no"),
        ("Ann said that Bo said that Cy ", "said", " no"),
    ]


def test_a_long_clause_is_cut_around_its_event():
    text = "word " * 200 + "fell" + " word" * 200
    before, word, after = excerpt(annotate(text, ["fell"])._.events[0], text)
    assert before.startswith("…word") and word == "fell" and after.endswith("word…")
    assert len(before + after) < 200

import warnings
from itertools import combinations

import numpy as np
import pytest
from consistency import is_consistent
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_tempjoint import Fluent, extract, make_doc, to_dict
from spacy_tempjoint.formats.timeml_reader import read_timeml

FILLER = "The hall is large and the chairs are blue. " * 40


def by_text(doc):
    return {event.text: event for event in doc._.events}


def assert_coherent(doc):
    times = [*doc._.timexes, doc._.timeline.document_date]
    extents = {
        time.id: ("calendar", int(time.begin.astype(int)), int(time.end.astype(int)))
        for time in times
        if time.begin is not None
    }
    links = [(link.source.id, link.target.id, link.label) for link in doc._.tlinks]
    assert is_consistent(links, extents)
    assert len({frozenset(link[:2]) for link in links}) == len(links)
    for event in doc._.events:
        assert not event.time or (event.id, event.time.id, "IS_INCLUDED") in links
        assert event.earliest is None or event.latest is None or event.earliest < event.latest


def test_dates_order_events_however_far_apart():
    doc = extract(f"The mill closed in 1987. {FILLER} The mill opened in 1902.")
    events = by_text(doc)
    assert doc._.timeline.relation(events["opened"], events["closed"]) == "BEFORE"
    chain = doc._.timeline.explain(events["opened"], events["closed"])
    assert [(link.source.text, link.label, link.target.text) for link in chain] == [
        ("opened", "IS_INCLUDED", "1902"),
        ("1902", "BEFORE", "1987"),
        ("1987", "INCLUDES", "closed"),
    ]
    assert doc._.timeline.graph.edges[events["opened"], events["opened"].time]["score"] > 0.5


def test_bounds_follow_from_dated_neighbours():
    doc = extract("She arrived on 2 May 2011. Then she hired a guide. She left on 9 May 2011.")
    hired = by_text(doc)["hired"]
    assert hired.earliest == np.datetime64("2011-05-02")
    assert hired.latest <= np.datetime64("2011-05-10")


def test_an_event_before_one_of_friday_may_have_happened_on_friday():
    doc = extract("The plant closed on Friday after it flooded.", "2023-06-14")
    assert by_text(doc)["flooded"].latest == np.datetime64("2023-06-10")


def test_a_stated_date_outweighs_guesses_about_the_next_paragraph():
    doc = extract(
        "The roof fell on Monday after snow piled up. Crews cleared the site the next day.\n\n"
        "Surveyors checked the roof on 6 May 2019 and warned of rot. The owner did not fix it.",
        "2024-03-15",
    )
    events = by_text(doc)
    assert events["cleared"].time.value == "2024-03-12"
    assert [event.text for event in doc._.events if event.status == "negated"] == ["fix"]


def test_without_a_document_date_nothing_is_invented():
    doc = extract("She will leave tomorrow. He arrived yesterday.")
    tomorrow, yesterday = doc._.timexes
    assert yesterday.value == "XXXX-XX-XX" and yesterday.begin is None
    assert doc._.timeline.relation(yesterday, tomorrow) == "BEFORE"
    assert all(event.earliest is None and event.latest is None for event in doc._.events)


def test_events_that_did_not_happen_are_marked():
    doc = extract("The firm signed the deal but did not pay. It will appeal next week.")
    statuses = {event.text: event.status for event in doc._.events}
    assert [statuses[word] for word in ("signed", "pay", "appeal")] == [
        "actual",
        "negated",
        "planned",
    ]
    assert not {"pay", "appeal"} & {event.text for event in doc._.timeline.happened()}


def test_an_event_of_another_document_is_refused():
    doc = extract("The dam burst.")
    with pytest.raises(ValueError, match="not an event"):
        doc._.timeline.relation(doc._.events[0], extract("He slept.")._.events[0])


@pytest.mark.parametrize(
    ("when", "answer"),
    [
        ("1993-12-31", False),
        ("1994-06-01", None),
        ("1994", True),
        ("1999-04-01", True),
        ("2003-06-01", None),
        ("2004-01-01", False),
    ],
)
def test_whether_a_fluent_held(nlp, when, answer):
    doc = nlp.make_doc("Ivo Lang directed the Corn Exchange from 1994 to 2003.")
    doc._.fluents = [Fluent("a name never seen", doc[0:2], doc[3:6])]
    assert nlp(doc)._.timeline.fluents[0].holds(when) is answer


FRAGMENTS = [
    "he left ",
    "after ",
    "before ",
    "on Monday ",
    "in 1990 ",
    "today ",
    "it will open ",
    ". ",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=6), max_size=30).map("".join))
def test_any_text_gives_a_coherent_timeline(text):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*date_order")
        doc = extract(text, "2023-06-14")
    assert_coherent(doc)
    assert len(to_dict(doc)["timeline"]) == len(doc._.events)
    for earlier, later in combinations(doc._.timeline, 2):
        assert doc._.timeline.relation(earlier, later) not in ("AFTER", "IS_INCLUDED")


@pytest.mark.filterwarnings("ignore:.*date_order")
@pytest.mark.parametrize("corpus", ["timebank", "aquaint", "platinum"])
def test_no_news_document_has_inconsistent_links(nlp, corpora, corpus):
    for source in map(read_timeml, sorted((corpora / "tempeval3" / corpus).glob("*.tml"))):
        assert_coherent(nlp(make_doc(nlp, source.text, source.dct)))

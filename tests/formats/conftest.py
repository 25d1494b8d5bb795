import numpy as np
import pytest
import spacy

from spacy_tempjoint.sheet import edit_sheet

TEXT = (
    "=Ada <b>& co\x1b[2J joined Acme in 1994.\r\n"
    "She did not leave\x9b at 9:30 EST; =1+1 after the Monday meeting, for a while."
)


def place(words):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


def event(word, rank, time=None, **attributes):
    sentence = (0, TEXT.index("\r")) if word == "joined" else (TEXT.index("She"), len(TEXT))
    defaults = {"event_class": "OCCURRENCE", "tense": "PAST", "aspect": "NONE", "polarity": "POS"}
    defaults |= {"modality": None, "status": "actual", "score": 0.9, "rank": rank, "time": time}
    return place(word) | defaults | {"phrase": sentence, "sentence": sentence} | attributes


def time(type_, value, *bounds):
    seconds = [int(np.datetime64(bound, "s").astype(int)) for bound in bounds]
    extent = ("calendar", *seconds) if bounds else None
    return {"type": type_, "value": value, "mod": None, "extent": extent, "candidates": []}


@pytest.fixture
def doc():
    """Awkward text with known results, so that no test here depends on a model."""
    doc = spacy.blank("en")(TEXT)
    doc._.dct = "2023-06-14T09:30+02:00"
    edit_sheet(doc).update(
        events=[
            event("joined", 0, time=0),
            event("leave", 2, polarity="NEG", status="negated", modality="would"),
            event("meeting", 1, tense="NONE"),
        ],
        timexes=[
            place("1994") | time("DATE", "1994", "1994", "1995"),
            place("9:30 EST") | time("TIME", "2023-06-12T09:30-05:00"),
            place("the Monday meeting") | time("DATE", "2023-06-12", "2023-06-12", "2023-06-13"),
            place("a while") | time("DURATION", None),
        ],
        document_date=time("TIME", doc._.dct, "2023-06-14", "2023-06-15"),
        tlinks=[
            (0, 2, "BEFORE", 0.8),
            (0, 3, "IS_INCLUDED", 0.9),
            (1, 2, "AFTER", 0.7),
            (2, 7, "BEFORE", 0.6),
        ],
        fluents=[
            {
                "relation": 'works "at"',
                "subject": [0, 4],
                "object": list(place("Acme").values()),
                "times": {"start": 0},
            }
        ],
    )
    return doc

"""The package's functions."""

import datetime
from functools import cache
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

JSON_FORMAT = 1


def make_doc(nlp: Language, text: str, date: str | datetime.date | None = None) -> Doc:
    """A Doc with its date, ready for `nlp` or `nlp.pipe`."""
    doc = nlp.make_doc(text)
    doc._.dct = date
    return doc


@cache
def _default_pipeline() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint")
    return nlp


def extract(text: str, date: str | datetime.date | None = None) -> Doc:
    """Run the default model on one text. `date` is the day on which it was written."""
    nlp = _default_pipeline()
    return nlp(make_doc(nlp, text, date))


def render(doc: Doc) -> str:
    """A self-contained HTML page that shows the text beside its timeline."""
    from .views import render_page

    return render_page([doc], [""])


def to_dict(doc: Doc) -> dict[str, Any]:
    """Everything that the pipeline found, as JSON-safe values.

    Links name their ends by id, and "t0" is the document's date.
    """
    return {
        "format": JSON_FORMAT,
        "text": doc.text,
        "dct": doc._.dct,
        "events": [event.to_dict() for event in doc._.events],
        "timexes": [time.to_dict() for time in doc._.timexes],
        "tlinks": [link.to_dict() for link in doc._.tlinks],
        "fluents": [fluent.to_dict() for fluent in doc._.fluents],
        "timeline": [event.id for event in doc._.timeline],
        "exact": doc._.timeline.exact,
    }

"""Docs with stated annotations, so that what a page should show depends on no weights."""

import random
import re
from datetime import date, timedelta

import spacy

from spacy_tempjoint import make_doc
from spacy_tempjoint.pipeline.normalizer import Normalizer
from spacy_tempjoint.sheet import edit_sheet

NLP = spacy.blank("en")
ATTRIBUTES = {
    "score": 0.9,
    "event_class": "OCCURRENCE",
    "tense": "PAST",
    "aspect": "NONE",
    "polarity": "POS",
    "modality": None,
    "status": "actual",
}


def annotate(text, events=(), times=(), links=(), dct=None, attributes=None, fluents=()):
    """Events and times are words of the text, or offsets. Links are (source, label, target), with
    "dct" for the document's date; the first IS_INCLUDED link to a time dates an event."""

    def find(name):
        if isinstance(name, tuple):
            return name
        return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text).span()

    doc = make_doc(NLP, text, dct)
    events, times = sorted(events, key=find), sorted(times, key=find)
    node = {name: i for i, name in enumerate([*events, *times, "dct"])}
    dates = {
        source: node[target] - len(events)
        for source, label, target in reversed(links)
        if label == "IS_INCLUDED" and len(events) <= node[target] < node["dct"]
    }
    sheet = edit_sheet(doc)
    sheet["events"] = []
    for rank, name in enumerate(events):
        start, end = find(name)
        first, last = text.rfind(". ", 0, start), text.find(". ", end)
        sentence = [first + 2 if first >= 0 else 0, last + 1 if last >= 0 else len(text)]
        place = {"start": start, "end": end, "sentence": sentence, "phrase": sentence}
        own = {"rank": rank, "time": dates.get(name)} | (attributes or {}).get(name, {})
        sheet["events"].append(ATTRIBUTES | place | own)
    sheet["timexes"] = [{"start": s, "end": e, "type": "DATE"} for s, e in map(find, times)]
    sheet["tlinks"] = [(node[source], node[target], label, 0.87) for source, label, target in links]
    sheet["fluents"] = [
        {"relation": relation, "subject": find(subject), "object": find(object_)}
        | {"times": {role: times.index(time) for role, time in roles.items()}}
        for subject, relation, object_, roles in fluents
    ]
    return Normalizer("normalizer", date_order="mdy", times_from=None)(doc)


def flood():
    return annotate(
        "The dam opened in 1968. It cracked. Water leaked. It burst on 11 March 2024. "
        "Nobody died. A spokesman said so. It may reopen.",
        ["opened", "cracked", "leaked", "burst", "died", "said", "reopen"],
        ["1968", "11 March 2024"],
        [
            ("opened", "IS_INCLUDED", "1968"),
            ("burst", "IS_INCLUDED", "11 March 2024"),
            ("cracked", "AFTER", "opened"),
            ("cracked", "BEFORE", "leaked"),
            ("leaked", "BEFORE", "burst"),
            ("opened", "BEFORE", "burst"),
            ("said", "BEFORE", "dct"),
        ],
        "2024-03-15",
        {
            "died": {"status": "negated"},
            "said": {"event_class": "REPORTING"},
            "reopen": {"status": "hypothetical"},
        },
    )


def dated(*dates, dct=None):
    """One event on each date."""
    text = " ".join(f"It did{i} in {each}." for i, each in enumerate(dates))
    events = [f"did{i}" for i in range(len(dates))]
    links = [(event, "IS_INCLUDED", each) for event, each in zip(events, dates, strict=True)]
    return annotate(text, events, dates, links, dct)


def story(n_events):
    """One date, then a chain of events in one endless sentence."""
    text = "In 1990 " + "it went on and " * n_events
    events = [match.span() for match in re.finditer("went", text)]
    links = [(a, "BEFORE", b) for a, b in zip(events, events[1:], strict=False)]
    phrases = {event: {"phrase": event} for event in events}
    return annotate(text, events, ["1990"], [(events[0], "AFTER", "1990"), *links], None, phrases)


def random_doc(seed):
    """Links that are true of random stretches of days."""
    rng = random.Random(seed)
    days = rng.sample(range(30), 4)
    times = [(date(2020, 1, 1) + timedelta(day)).isoformat() for day in days]
    events = [f"e{i}" for i in range(8)]
    spans = {name: (4 * day, 4 * day + 4) for name, day in zip(times, days, strict=True)}
    for name in events:
        start = rng.randrange(120)
        spans[name] = (start, start + rng.choice([1, 1, 4, 40]))
    spans["dct"] = (81, 82)
    links = []
    for i, a in enumerate(events):
        for b in [*events[:i], *times, "dct"]:
            (a0, a1), (b0, b1) = spans[a], spans[b]
            truths = {
                "SIMULTANEOUS": (a0, a1) == (b0, b1),
                "BEFORE": a1 <= b0,
                "AFTER": b1 <= a0,
                "INCLUDES": a0 <= b0 and b1 <= a1,
                "IS_INCLUDED": b0 <= a0 and a1 <= b1,
            }
            if any(truths.values()) and rng.random() < 0.25:
                links.append((a, max(truths, key=truths.get), b))
    unreal = {name: {"status": "planned"} for name in rng.sample(events, seed % 3)}
    return annotate(". ".join(events + times), events, times, links, "2020-01-21", unreal)

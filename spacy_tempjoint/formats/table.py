"""What happened when, as text for a terminal."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..labels import FLUENT_ROLES
from ..records import Event, Timex
from .terminal import aligned, printable

_LINE_WIDTH = 100
_PHRASE_WIDTH = 60
# AFTER and INCLUDES are turned round, so that every link reads forward in time or outward.
_READINGS = {
    "BEFORE": ("before", 1),
    "AFTER": ("before", -1),
    "IS_INCLUDED": ("during", 1),
    "INCLUDES": ("during", -1),
    "SIMULTANEOUS": ("same time as", 1),
    "VAGUE": ("vague with", 1),
}


def to_table(doc: Doc, id: str | None = None) -> str:
    """The timeline, the time expressions, the fluents and the links between events."""
    date = f"written {doc._.dct}" if doc._.dct else "no document date"
    lines = [printable(date if id is None else f"{id} ({date})")]
    sections = {
        "Timeline": list(aligned([_event_row(event) for event in doc._.timeline], "  ")),
        "Times": list(aligned([_time_row(time) for time in doc._.timexes], "  ")),
        "Fluents": list(aligned(list(_fluent_rows(doc)), "  ")),
        "Links": list(_link_lines(doc)),
    }
    for title, section in sections.items():
        if section:
            lines += ["", title, *section]
    if not any(sections.values()):
        lines += ["", "No events or times found."]
    return "\n".join(lines) + "\n"


def _event_row(event: Event) -> list[str]:
    status = "" if event.happened else f"({event.status})"
    return [_when(event), event.text, status, _short_phrase(event)]


def _short_phrase(event: Event) -> str:
    """The whole words of the phrase that fit around the event."""
    phrase = event.phrase
    start = max(0, min(phrase.find(event.text) - _PHRASE_WIDTH // 2, len(phrase) - _PHRASE_WIDTH))
    words = phrase[start : start + _PHRASE_WIDTH]
    if start + _PHRASE_WIDTH < len(phrase):
        words = words.rsplit(" ", 1)[0] + " ..."
    return "... " + words.split(" ", 1)[-1] if start else words


def _when(event: Event) -> str:
    if event.time:
        return _value(event.time)
    first = None if event.earliest is None else _coarsely(event.earliest, 0)
    last = None if event.latest is None else _coarsely(event.latest, 1)
    if first and last:
        return first if first == last else f"{first} to {last}"
    return f"from {first}" if first else f"by {last}" if last else "?"


def _coarsely(bound: np.datetime64, steps_back: int) -> str:
    """The bound in the largest unit that loses nothing; one unit earlier, for an exclusive end."""
    unit: Any = next(each for each in "YMDms" if bound.astype(f"datetime64[{each}]") == bound)
    written = str(bound.astype(f"datetime64[{unit}]") - np.timedelta64(steps_back, unit))
    year = int(bound.astype("datetime64[Y]").astype(int)) + 1970
    if year > 1:
        return written
    digits, dash, rest = written.removeprefix("-").partition("-")
    year = -int(digits) if written.startswith("-") else int(digits)
    return written if year > 0 else f"BC{1 - year:04}{dash}{rest}"


def _value(time: Timex) -> str:
    if time.value is None:
        return " or ".join(time.candidates) or "?"
    return f"{time.value} ({time.mod.lower().replace('_', ' ')})" if time.mod else time.value


def _time_row(time: Timex) -> list[str]:
    return [_value(time), time.type, time.text]


def _fluent_rows(doc: Doc) -> Iterator[list[str]]:
    for fluent in doc._.fluents:
        times = ((role, getattr(fluent, role)) for role in FLUENT_ROLES)
        when = ", ".join(f"{role} {_value(time)}" for role, time in times if time)
        yield [fluent.subject.text, fluent.relation, fluent.object.text, when or "?"]


def _event_names(doc: Doc) -> dict[str, str]:
    """Each event's word, numbered in the order of the text where the word comes up again."""
    namesakes = defaultdict(list)
    for event in doc._.events:
        namesakes[printable(event.text)].append(event.id)
    return {
        id_: f"{word}#{n}" if len(ids) > 1 else word
        for word, ids in namesakes.items()
        for n, id_ in enumerate(ids, 1)
    }


def _link_lines(doc: Doc) -> Iterator[str]:
    names = _event_names(doc)
    position = {event.id: n for n, event in enumerate(doc._.timeline)}
    partners = defaultdict(list)
    for link in doc._.tlinks:
        if isinstance(link.source, Event) and isinstance(link.target, Event):
            reading, direction = _READINGS[link.label]
            source, target = (link.source.id, link.target.id)[::direction]
            partners[source, reading].append(target)
    keys = sorted(partners, key=lambda key: (position[key[0]], key[1]))
    heads = list(aligned([(names[source], reading) for source, reading in keys], "  "))
    width = max(map(len, heads), default=0) + 2
    for head, key in zip(heads, keys, strict=True):
        listed = ", ".join(
            names[target] for target in sorted(partners[key], key=position.__getitem__)
        )
        for n, line in enumerate(textwrap.wrap(listed, max(_LINE_WIDTH - width, 40))):
            yield ("" if n else head).ljust(width) + line

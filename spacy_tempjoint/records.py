"""The records that users read: events, times, links and fluents."""

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING, Any

import numpy as np

from .labels import EVENT_ATTRIBUTES, FLUENT_ROLES

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span


def span_at(doc: Doc, start: int, end: int) -> Span:
    span = doc.char_span(start, end, alignment_mode="expand")
    assert span is not None
    return span


def _iso(moment: np.datetime64 | None) -> str | None:
    return None if moment is None else str(moment)


@dataclass(frozen=True, repr=False)
class Timex:
    """A time expression, or the document's date, which has no place in the text.

    `value` and `mod` are TIMEX3's. `begin` and `end` (exclusive) are None unless the time has
    a known place on the calendar. `candidates` holds the readings of an ambiguous date.
    """

    id: str = field(compare=False)
    text: str
    start_char: int | None
    end_char: int | None
    type: str
    value: str | None
    mod: str | None
    begin: np.datetime64 | None
    end: np.datetime64 | None
    candidates: list[str] = field(hash=False)
    doc: Doc = field(compare=False)

    @property
    def span(self) -> Span | None:
        """The tokens that cover the expression."""
        if self.start_char is None or self.end_char is None:
            return None
        return span_at(self.doc, self.start_char, self.end_char)

    def to_dict(self) -> dict[str, Any]:
        """JSON-safe values. `start` and `end` are offsets, so the bounds have longer names."""
        return {
            "id": self.id,
            "text": self.text,
            "start": self.start_char,
            "end": self.end_char,
            "type": self.type,
            "value": self.value,
            "mod": self.mod,
            "time_begin": _iso(self.begin),
            "time_end": _iso(self.end),
            "candidates": list(self.candidates),
        }

    def __repr__(self) -> str:
        return f"Timex({self.text!r}, {self.type}, {self.value})"


@dataclass(frozen=True, repr=False)
class Event:
    """Something that happened or held, or is said not to, planned or imagined: see `status`.

    `time` is the narrowest date or clock time in the text at which it happened. It lies between
    `earliest` and `latest` (exclusive), as far as the links and the calendar tell. `rank` sorts
    events whose order is not known; it asserts nothing.
    """

    id: str = field(compare=False)
    text: str
    start_char: int
    end_char: int
    score: float
    event_class: str
    tense: str
    aspect: str
    polarity: str
    modality: str | None
    status: str
    rank: float
    phrase: str
    sentence_chars: tuple[int, int]
    time: Timex | None
    earliest: np.datetime64 | None
    latest: np.datetime64 | None
    doc: Doc = field(compare=False)

    @property
    def span(self) -> Span:
        """The tokens that cover the event's word."""
        return span_at(self.doc, self.start_char, self.end_char)

    @property
    def happened(self) -> bool:
        """False for a negated, planned or hypothetical event."""
        return self.status == "actual"

    def to_dict(self) -> dict[str, Any]:
        """JSON-safe values. `time` is the id of a time, and `date` its value."""
        return {
            "id": self.id,
            "text": self.text,
            "start": self.start_char,
            "end": self.end_char,
            "score": self.score,
            **{name: getattr(self, name) for name in EVENT_ATTRIBUTES},
            "rank": self.rank,
            "phrase": self.phrase,
            "sentence_start": self.sentence_chars[0],
            "sentence_end": self.sentence_chars[1],
            "time": self.time and self.time.id,
            "date": self.time and self.time.value,
            "earliest": _iso(self.earliest),
            "latest": _iso(self.latest),
        }

    def __repr__(self) -> str:
        details = [repr(self.text)]
        if self.time:
            details.append(self.time.value or repr(self.time.text))
        if not self.happened:
            details.append(self.status)
        return f"Event({', '.join(details)})"


@dataclass(frozen=True, repr=False)
class TLink:
    """`source` stands in the relation `label` to `target`, with probability `score`."""

    source: Event | Timex
    target: Event | Timex
    label: str
    score: float

    def to_dict(self) -> dict[str, Any]:
        """JSON-safe values, with the ids of the two ends."""
        return {
            "source": self.source.id,
            "target": self.target.id,
            "label": self.label,
            "score": self.score,
        }

    def __repr__(self) -> str:
        return f"TLink({self.source.text!r} {self.label} {self.target.text!r}, {self.score:.2f})"


@dataclass(frozen=True, repr=False, eq=False)
class Fluent:
    """A relation between two Spans that holds for a time, such as who worked where.

    Assign a list of these to `doc._.fluents`, run the pipeline, and read that list again for
    the times.
    """

    relation: str
    subject: Span
    object: Span
    start: Timex | None = None
    end: Timex | None = None
    point: Timex | None = None
    duration: Timex | None = None

    def holds(self, when: str | date | np.datetime64) -> bool | None:
        """Whether the relation held on a date: True, False, or None if the text does not say.

        A relation that began "in 1994" may or may not have held on a day in 1994, and one with
        no stated end may or may not have lasted.
        """
        day = np.datetime64(when)
        if np.isnat(day):
            raise ValueError(f"Expected a date such as '1999-04-01', got {when!r}.")
        unit: Any = np.datetime_data(day.dtype)
        begin, end = day, day + np.timedelta64(1, unit)
        start, finish, point = (
            (time.begin, time.end)
            if time and time.begin is not None and time.end is not None
            else None
            for time in (self.start, self.end, self.point)
        )
        if start and end <= start[0] or finish and finish[1] <= begin:
            return False
        if any(time and begin <= time[0] and time[1] <= end for time in (start, finish, point)):
            return True
        if start and finish and start[1] <= end and begin <= finish[0]:
            return True
        return None

    def to_dict(self) -> dict[str, Any]:
        """JSON-safe values, with each time in full."""
        arguments = {
            name: {"text": span.text, "start": span.start_char, "end": span.end_char}
            for name, span in (("subject", self.subject), ("object", self.object))
        }
        times = {role: time and time.to_dict() for role, time in self._times().items()}
        return {"relation": self.relation} | arguments | times

    def _times(self) -> dict[str, Timex | None]:
        return {role: getattr(self, role) for role in FLUENT_ROLES}

    def _identity(self) -> tuple:
        spans = ((span.text, span.start_char) for span in (self.subject, self.object))
        return (self.relation, *spans, *self._times().values())

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Fluent) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        times = "".join(f", {role}={time.value}" for role, time in self._times().items() if time)
        return f"Fluent({self.relation!r}, {self.subject.text!r}, {self.object.text!r}{times})"

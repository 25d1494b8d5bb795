"""One Doc's share of the page."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from jinja2.utils import htmlsafe_json_dumps
from spacy.tokens import Doc

from ..collector import collector_paused
from ..labels import FLUENT_ROLES
from ..records import Event, Fluent, Timex, TLink
from .axis import extent
from .bounds import END, START, Point, Source, trace
from .pieces import Offsets, Piece, cut
from .rows import Row, event_row, fluent_row, merging_keys, name_bounds
from .wording import clip, date_of, name_time

Json = dict[str, Any]
Bounds = tuple[Source | None, Source | None]


class Document(NamedTuple):
    """The text in pieces and the rows of the timeline, as plain values that a worker can send.

    Events, times and fluents are *nodes*, numbered in that order within the document.
    """

    name: str
    day: tuple[int, int] | None
    """The extent of the document's date, and `written` its name."""
    written: str
    n_times: int
    pieces: list[Piece]
    event_rows: list[Row]
    fluent_rows: list[Row]
    keys: list[float]
    data: str
    """For the page's script, as JSON that is safe within HTML."""


@collector_paused()
def describe(doc: Doc, name: str) -> Document:
    if not isinstance(doc, Doc):
        raise TypeError(
            f"Expected a Doc, such as spacy_tempjoint.extract(text) returns, got {doc!r:.60}."
        )
    return _Describer(doc).document(name)


class _Describer:
    def __init__(self, doc: Doc) -> None:
        self._text = doc.text
        self._timeline = doc._.timeline
        self._events: list[Event] = list(self._timeline)
        self._links: list[TLink] = doc._.tlinks
        self._fluents: list[Fluent] = doc._.fluents
        ends = (end for link in self._links for end in (link.source, link.target))
        times = {t.id: t for t in (*doc._.timexes, *ends) if isinstance(t, Timex)}
        self._times = list(times.values())
        self._records: list[Event | Timex] = [*self._events, *self._times]
        self._node = {record.id: node for node, record in enumerate(self._records)}
        self._sources = [trace(self._events, self._times, self._links, b) for b in (START, END)]
        sides = (Source(time, side) for time in self._times for side in (START, END))
        self._date_at = {source.moment: source for source in sides}

        self._n_times = len(doc._.timexes)
        self._text_pieces, self._piece_at = cut(
            self._text,
            [(span, node) for node, each in enumerate(self._records) for span in _place(each)],
            [
                *(event.sentence_chars for event in self._events),
                *(span for fluent in self._fluents for span in _arguments(fluent)),
            ],
        )

    def document(self, name: str) -> Document:
        bounds = [self._bounds(event) for event in self._events]
        event_rows = [
            event_row(node, event, self._text, *bounds[node])
            for node, event in enumerate(self._events)
        ]
        fluent_rows = [
            fluent_row(node, fluent)
            for node, fluent in enumerate(self._fluents, len(self._records))
        ]
        nodes = [
            *map(self._event, self._events, event_rows, bounds, strict=True),
            *map(self._time, self._times),
            *map(self._fluent, self._fluents, fluent_rows, strict=True),
        ]
        date = self._timeline.document_date
        day = extent(date)
        return Document(
            name,
            day,
            name_time(date) if day else "",
            self._n_times,
            self._text_pieces,
            event_rows,
            fluent_rows,
            merging_keys(event_rows, day),
            htmlsafe_json_dumps(self._data(name, nodes), separators=(",", ":")),
        )

    def _data(self, name: str, nodes: list[Json]) -> Json:
        for earlier, later in pairwise(self._events):
            # Little can lie between neighbours, so these chains are short.
            nodes[self._node[later.id]]["previous"] = {
                "label": self._timeline.relation(later, earlier),
                "steps": [self._link(step) for step in self._timeline.explain(later, earlier)],
            }
        stated = {r.id: extent(r.time if isinstance(r, Event) else r) for r in self._records}
        return {
            "name": name,
            "nodes": nodes,
            "links": [
                [
                    *self._link(link),
                    _agree(link.label, stated[link.source.id], stated[link.target.id]),
                ]
                for link in self._links
            ],
            "towards": [
                {
                    self._point(point): [self._point(source.towards), source.link]
                    for point, source in sources.items()
                    if source.towards
                }
                for sources in self._sources
            ],
        }

    def _bounds(self, event: Event) -> Bounds:
        return self._bound(event, START, event.earliest), self._bound(event, END, event.latest)

    def _bound(self, event: Event, side: int, moment: np.datetime64 | None) -> Source | None:
        if moment is None:
            return None
        source = self._sources[side].get((event.id, side))
        # No links lead to it if it follows from times off the calendar: "Monday", then "Tuesday".
        return source if source and source.moment == moment else self._date_at[moment]

    def _point(self, point: Point) -> int:
        return 2 * self._node[point[0]] + point[1]

    def _link(self, link: TLink) -> list:
        return [self._node[link.source.id], self._node[link.target.id], link.label, link.score]

    def _pieces(self, spans: list[Offsets]) -> list[list[int]]:
        return [[self._piece_at[start], self._piece_at[end]] for start, end in spans]

    def _event(self, event: Event, row: Row, bounds: Bounds) -> Json:
        low, high = bounds
        return {
            "kind": "event",
            "name": row.words[1],
            "when": row.when,
            "pieces": self._pieces(_place(event)),
            "sentence": self._pieces([event.sentence_chars])[0],
            "time": event.time and self._node[event.time.id],
            "bounds": [name_bounds(low, None), name_bounds(None, high)],
            "traced": [bool(source and source.towards) for source in (low, high)],
            "tags": row.tags,
        }

    def _time(self, time: Timex) -> Json:
        in_text = time.start_char is not None
        return {
            "kind": "time" if in_text else "written",
            "name": clip(time.text) if in_text else "the document’s date",
            "when": name_time(time) if date_of(time) else "",
            "pieces": self._pieces(_place(time)),
            "value": " ".join(filter(None, (time.type, time.value, time.mod))),
            "candidates": time.candidates,
        }

    def _fluent(self, fluent: Fluent, row: Row) -> Json:
        times = {role: time for role in FLUENT_ROLES if (time := getattr(fluent, role))}
        return {
            "kind": "fluent",
            "name": f"{row.words[0]}· {row.words[1]} ·{row.words[2]}",
            "when": row.when,
            "pieces": self._pieces(_arguments(fluent)),
            "roles": {role: self._node[time.id] for role, time in times.items()},
        }


def _place(record: Event | Timex) -> list[Offsets]:
    start, end = record.start_char, record.end_char
    return [] if start is None or end is None else [(start, end)]


def _arguments(fluent: Fluent) -> list[Offsets]:
    return [(span.start_char, span.end_char) for span in (fluent.subject, fluent.object)]


def _agree(label: str, source: tuple[int, int] | None, target: tuple[int, int] | None) -> bool:
    """Whether the dates stated for a link's two ends would give its order by themselves."""
    if not source or not target:
        return False
    return {"BEFORE": source[1] <= target[0], "AFTER": target[1] <= source[0]}.get(label, False)

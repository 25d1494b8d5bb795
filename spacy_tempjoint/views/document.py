"""One Doc's share of the page."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..labels import FLUENT_ROLES
from ..records import Event, Fluent, Timex, TLink
from .axis import extent
from .bounds import END, START, Point, Source, trace
from .pieces import Offsets, cut
from .rows import Row, event_row, fluent_row, merging_keys, name_bounds
from .wording import clip, date_of, name_time

Json = dict[str, Any]


class Document:
    """The text in pieces, the rows of the timeline, and `data` for the page's script.

    Events, times and fluents are *nodes*, numbered in that order within the document.
    """

    def __init__(self, doc: Doc, name: str) -> None:
        self.name = name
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

        date = self._timeline.document_date
        self.written = date if extent(date) else None
        self.n_times = len(doc._.timexes)
        self.event_rows = [
            event_row(node, event, self._text, *self._bounds(event))
            for node, event in enumerate(self._events)
        ]
        self.fluent_rows = [
            fluent_row(node, fluent)
            for node, fluent in enumerate(self._fluents, len(self._records))
        ]
        self.keys = merging_keys(self.event_rows, self.written)
        self.pieces, self._piece_at = cut(
            self._text,
            [(span, node) for node, each in enumerate(self._records) for span in _place(each)],
            [
                *(event.sentence_chars for event in self._events),
                *(span for fluent in self._fluents for span in _arguments(fluent)),
            ],
        )

    @property
    def data(self) -> Json:
        nodes = [
            *map(self._event, self._events, self.event_rows),
            *map(self._time, self._times),
            *map(self._fluent, self._fluents, self.fluent_rows),
        ]
        for earlier, later in pairwise(self._events):
            # Little can lie between neighbours, so these chains are short.
            nodes[self._node[later.id]]["previous"] = {
                "label": self._timeline.relation(later, earlier),
                "steps": [self._link(step) for step in self._timeline.explain(later, earlier)],
            }
        return {
            "name": self.name,
            "nodes": nodes,
            "links": [[*self._link(link), _dates_agree(link)] for link in self._links],
            "towards": [
                {
                    self._point(point): [self._point(source.towards), source.link]
                    for point, source in sources.items()
                    if source.towards
                }
                for sources in self._sources
            ],
        }

    def _bounds(self, event: Event) -> tuple[Source | None, Source | None]:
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

    def _event(self, event: Event, row: Row) -> Json:
        low, high = self._bounds(event)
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


def _dates_agree(link: TLink) -> bool:
    """Whether the dates stated for the two ends would give the link's order by themselves."""
    source, target = (
        extent(end.time if isinstance(end, Event) else end) for end in (link.source, link.target)
    )
    if not source or not target:
        return False
    return {"BEFORE": source[1] <= target[0], "AFTER": target[1] <= source[0]}.get(
        link.label, False
    )

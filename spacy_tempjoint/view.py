"""Builds the public records of a Doc from its sheets, once."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import SimpleFrozenList

from .labels import EVENT_ATTRIBUTES
from .records import Event, Fluent, Timex, TLink, span_at
from .sheet import Row, Sheet, move_fluent, read_sheets

if TYPE_CHECKING:
    from .reasoning.closure import Closure
    from .timeline import Timeline

CALENDAR = "calendar"
_ABSOLUTE_FRAMES = (CALENDAR, "utc", "local")
_READ_ONLY = "These results are read-only. Copy them with list(); to set fluents, assign a list."


def _moment(seconds: int | None) -> np.datetime64 | None:
    return None if seconds is None else np.datetime64(seconds, "s")


def _frozen(items: Any) -> list:
    return SimpleFrozenList(items, error=_READ_ONLY)


class View:
    """The records of one Doc. Nodes are numbered across its sheets, and those that lie outside
    the text, as after `Span.as_doc`, are left out together with their links."""

    def __init__(self, doc: Doc, sheets: list[tuple[int, Sheet]]) -> None:
        self.doc = doc
        self.n_tokens = len(doc)
        self.exact = all(sheet.get("exact", True) for _, sheet in sheets)
        self._text = doc.text
        self._n_nodes = 0
        self._event_rows: dict[int, tuple[Row, int, int]] = {}
        self._times: dict[int, Timex] = {}
        self._extents: dict[int, Any] = {}
        self._links: list[tuple[int, int, str, float]] = []
        self._fluent_rows: list[tuple[Row, dict[str, int]]] = []
        self._date_nodes: list[int] = []
        for offset, sheet in sheets:
            self._add_sheet(sheet, offset)

    def _add_sheet(self, sheet: Sheet, offset: int) -> None:
        events, times = sheet.get("events", ()), sheet.get("timexes", ())
        first_event = self._n_nodes
        first_time = first_event + len(events)
        date_node = first_time + len(times)
        self._n_nodes = date_node + 1
        for node, row in enumerate(events, first_event):
            if self._is_inside(row, offset):
                self._event_rows[node] = row, offset, first_time
        for node, row in enumerate(times, first_time):
            if self._is_inside(row, offset):
                self._add_time(node, row, offset)
        if "document_date" in sheet:
            self._date_nodes.append(date_node)
            self._add_time(date_node, sheet["document_date"], offset)
        for source, target, label, score in sheet.get("tlinks", ()):
            source, target = source + first_event, target + first_event
            if self._has(source, target):
                self._links.append((source, target, label, score))
        for row in sheet.get("fluents", ()):
            if moved := move_fluent(row, offset, len(self._text)):
                nodes = {role: first_time + time for role, time in row["times"].items()}
                self._fluent_rows.append((moved, nodes))

    def _has(self, source: int, target: int) -> bool:
        events, times = self._event_rows, self._times
        return (source in events or source in times) and (target in events or target in times)

    def _is_inside(self, row: Row, offset: int) -> bool:
        return row["start"] + offset >= 0 and row["end"] + offset <= len(self._text)

    def _add_time(self, node: int, row: Row, offset: int) -> None:
        frame, begin, end = row["extent"] or (None, None, None)
        if frame:
            # An unknown day is another one in each of the documents that were joined.
            self._extents[node] = (frame if frame == CALENDAR else f"{frame}@{offset}", begin, end)
        n_dates = len(self._date_nodes)
        if "start" in row:
            start_char, end_char = row["start"] + offset, row["end"] + offset
            name, text = f"t{len(self._times) - n_dates + 1}", self._text[start_char:end_char]
        else:
            start_char = end_char = None
            name, text = "t0" if n_dates == 1 else f"t0-{n_dates}", "document date"
        self._times[node] = Timex(
            name,
            text,
            start_char,
            end_char,
            row["type"],
            row["value"],
            row["mod"],
            _moment(begin if frame in _ABSOLUTE_FRAMES else None),
            _moment(end if frame in _ABSOLUTE_FRAMES else None),
            list(row["candidates"]),
            self.doc,
        )

    @cached_property
    def closure(self) -> Closure:
        from .reasoning.closure import Closure

        return Closure(
            self._n_nodes,
            [link[:3] for link in self._links],
            self._extents,
            opaque={n for n, (row, *_) in self._event_rows.items() if row["status"] != "actual"},
            loose=self._date_nodes,
        )

    @cached_property
    def nodes(self) -> dict[int, Event | Timex]:
        events = {node: self._event(node, n) for n, node in enumerate(self._event_rows, 1)}
        return {**events, **self._times}

    def _event(self, node: int, number: int) -> Event:
        row, offset, first_time = self._event_rows[node]

        def place(span: tuple[int, int]) -> tuple[int, int]:
            return max(span[0] + offset, 0), min(span[1] + offset, len(self._text))

        start, end = place((row["start"], row["end"]))
        earliest, latest = self.closure.bounds(node)
        return Event(
            id=f"e{number}",
            text=self._text[start:end],
            start_char=start,
            end_char=end,
            score=row["score"],
            rank=row["rank"],
            phrase=" ".join(self._text[slice(*place(row["phrase"]))].split()),
            sentence_chars=place(row["sentence"]),
            time=None if row["time"] is None else self._times.get(first_time + row["time"]),
            earliest=_moment(earliest),
            latest=_moment(latest),
            doc=self.doc,
            **{name: row[name] for name in EVENT_ATTRIBUTES},
        )

    @cached_property
    def events(self) -> list[Event]:
        return _frozen(self.nodes[node] for node in self._event_rows)

    @cached_property
    def timexes(self) -> list[Timex]:
        return _frozen(time for time in self._times.values() if time.start_char is not None)

    @cached_property
    def document_dates(self) -> list[Timex]:
        return [self._times[node] for node in self._date_nodes]

    @cached_property
    def tlinks(self) -> list[TLink]:
        nodes = self.nodes
        return _frozen(TLink(nodes[a], nodes[b], label, p) for a, b, label, p in self._links)

    @cached_property
    def fluents(self) -> list[Fluent]:
        return _frozen(
            Fluent(
                row["relation"],
                span_at(self.doc, *row["subject"]),
                span_at(self.doc, *row["object"]),
                **{role: self._times.get(node) for role, node in times.items()},
            )
            for row, times in self._fluent_rows
        )

    @cached_property
    def timeline(self) -> Timeline:
        from .timeline import Timeline

        return Timeline(self)


def view_of(doc: Doc) -> View:
    """The cached view, built again if the Doc was edited or retokenized since."""
    sheets = read_sheets(doc)
    if not sheets:
        return View(doc, sheets)
    holder = sheets[0][1]
    view = holder.view
    if view is None or view.doc is not doc or view.n_tokens != len(doc):
        holder.view = view = View(doc, sheets)
    return view

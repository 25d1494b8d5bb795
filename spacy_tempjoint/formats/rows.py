"""A flat record for each event and fluent, for pandas and for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..labels import FLUENT_ROLES
from ..records import Event, Fluent
from .entries import ID_KEY
from .terminal import printable

COLUMNS = (
    "id",
    "dct",
    "kind",
    "date",
    "earliest",
    "latest",
    "event",
    "status",
    "phrase",
    "sentence",
    "confidence",
    "event_id",
    "start",
    "end",
    *(f"fluent_{role}" for role in FLUENT_ROLES),
)
_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_SENTENCE_REACH = 500


def to_rows(docs: Doc | Iterable[Doc]) -> list[dict[str, Any]]:
    """Each document's events in timeline order, then its fluents, for `pandas.DataFrame`.

    A row's `id` is its Doc's `user_data["id"]`, or else the Doc's position.
    """
    rows = []
    for position, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        text = doc.text
        common = dict.fromkeys(COLUMNS) | {
            "id": doc.user_data.get(ID_KEY, position),
            "dct": doc._.dct,
        }
        rows += [common | _event_row(event, text) for event in doc._.timeline]
        rows += [common | _fluent_row(fluent) for fluent in doc._.fluents]
    return rows


def _iso(moment: np.datetime64 | None) -> str | None:
    return None if moment is None else str(moment)


def _event_row(event: Event, text: str) -> dict[str, Any]:
    start, end = event.sentence_chars
    start = max(start, event.start_char - _SENTENCE_REACH)
    end = min(end, event.end_char + _SENTENCE_REACH)
    return {
        "kind": "event",
        "date": event.time and event.time.value,
        "earliest": _iso(event.earliest),
        "latest": _iso(event.latest),
        "event": event.text,
        "status": event.status,
        "phrase": event.phrase,
        "sentence": " ".join(text[start:end].split()),
        "confidence": event.score,
        "event_id": event.id,
        "start": event.start_char,
        "end": event.end_char,
    }


def _fluent_row(fluent: Fluent) -> dict[str, Any]:
    times = {role: getattr(fluent, role) for role in FLUENT_ROLES}
    return {
        "kind": "fluent",
        "date": fluent.point and fluent.point.value,
        "earliest": _iso(fluent.start.begin if fluent.start else None),
        "latest": _iso(fluent.end.end if fluent.end else None),
        "event": f"{fluent.subject.text} [{fluent.relation}] {fluent.object.text}",
        "start": min(fluent.subject.start_char, fluent.object.start_char),
        "end": max(fluent.subject.end_char, fluent.object.end_char),
    } | {f"fluent_{role}": time and time.value for role, time in times.items()}


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    """CSV in which each cell is one line of text that no spreadsheet takes for a formula."""
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(map(_inert, rows))
    return output.getvalue()


def _inert(row: Iterable[Any]) -> Iterator[str]:
    for value in row:
        cell = "" if value is None else printable(str(value))
        # Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
        yield ";".join(
            f"'{part}" if part.lstrip(' "').startswith(_FORMULA_STARTS) else part
            for part in cell.split(";")
        )

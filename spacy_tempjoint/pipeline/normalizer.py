"""Gives time expressions their values."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..sheet import Analysis, Row, edit_sheet
from ..times import Reading, TimeSpan, document_reading, normalize
from .head import each_doc, given_spans, require
from .linker import DATING_THRESHOLD
from .times import time_row


class Normalizer(Pipe):
    """Sets `value`, `mod`, `begin`, `end` and `candidates` on `doc._.timexes`.

    With `times_from`, the spans under that key of `doc.spans` are the times, and no other
    component is needed.
    """

    def __init__(self, name: str, *, date_order: str, times_from: str | None) -> None:
        self.name = name
        self.date_order = date_order
        self.times_from = times_from

    def __call__(self, doc: Doc) -> Doc:
        sheet = edit_sheet(doc)
        if self.times_from is not None:
            given = given_spans(doc, "times_from", self.times_from)
            sheet["timexes"] = [time_row(TimeSpan(*span, "DATE")) for span in given]
        require(doc, self.name, {"timexes": "tempjoint_times"})
        times, analysis = sheet["timexes"], sheet.analysis
        directions, guessed = _directions(analysis, times)
        readings = normalize(
            analysis.text if analysis else doc.text,
            [TimeSpan(time["start"], time["end"], time["type"]) for time in times],
            dct=sheet["dct"],
            directions=directions,
            guessed=guessed,
            date_order=self.date_order,
        )
        sheet["timexes"] = [t | _row(reading) for t, reading in zip(times, readings, strict=True)]
        sheet["document_date"] = _row(document_reading(sheet["dct"]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return each_doc(self, stream)


def _row(reading: Reading) -> Row:
    return {
        "type": reading.type,
        "value": reading.value,
        "mod": reading.mod,
        "extent": reading.extent and list(reading.extent),
        "candidates": list(reading.candidates),
    }


def _directions(analysis: Analysis | None, times: list[Row]) -> tuple[list[Any], list[int]]:
    """Past or future for each time: that of an event it dates, a tensed verb if possible, or else,
    as for a deadline, of the nearest event in its sentence that shows one. Then the times for
    which it is the latter."""
    directions: list[Any] = [None] * len(times)
    if analysis is None or analysis.datings is None:
        return directions, []
    pairs, probabilities = analysis.datings
    best = [np.inf] * len(times)
    for (i, j), probability in zip(pairs.tolist(), probabilities.tolist(), strict=True):
        event, start = analysis.events[i], times[j]["start"]
        if probability >= DATING_THRESHOLD:
            cost = -probability - (event["tense"] in ("PAST", "FUTURE"))
        elif event["sentence"][0] <= start < event["sentence"][1]:
            cost = (
                start - event["start"] if event["start"] < start else 3 * (event["start"] - start)
            )
        else:
            continue
        if cost < best[j] and (direction := _direction(event)):
            best[j], directions[j] = cost, direction
    return directions, [j for j, cost in enumerate(best) if directions[j] and cost >= 0]


def _direction(event: Row) -> str | None:
    if event["tense"] == "FUTURE" or event["status"] == "planned":
        return "future"
    if event["tense"] == "PAST" or event["aspect"].startswith("PERFECTIVE"):
        return "past"
    if event["status"] == "hypothetical":
        return "future"
    return "past" if event["status"] == "actual" and event["tense"] != "PRESENT" else None

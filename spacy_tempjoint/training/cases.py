"""Checks a model on short texts with one right answer each. tests/cases/README.md has the form."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..api import make_doc
from ..reasoning.algebra import START_ORDER
from ..records import Event, Fluent, span_at
from .gold import overlap
from .scoring import offsets

Case = dict[str, Any]


def _place(case: Case, words: str) -> tuple[int, int]:
    start = case["text"].index(words)
    return start, start + len(words)


def _event(doc: Doc, word: str) -> Event | None:
    return next((event for event in doc._.events if event.text == word), None)


def _times_hold(doc: Doc, case: Case) -> bool:
    return len(doc._.timexes) == len(case["timexes"]) and all(
        time.value == wanted["value"] and overlap(offsets(time), _place(case, wanted["text"]))
        for time, wanted in zip(doc._.timexes, case["timexes"], strict=True)
    )


def _order_holds(doc: Doc, case: Case) -> bool:
    a, b = _event(doc, case["a"]), _event(doc, case["b"])
    relation = doc._.timeline.relation(a, b) if a and b else "VAGUE"
    return START_ORDER.get(relation, relation) == case["label"]


def _when_holds(doc: Doc, case: Case) -> bool:
    event = _event(doc, case["event"])
    return event is not None and (event.time and event.time.value) == case["value"]


def _nearest_date_holds(doc: Doc, case: Case) -> bool:
    """The baseline: an event happened at the date or clock time closest to it."""
    start = _place(case, case["event"])[0]
    times = [time for time in doc._.timexes if time.type in ("DATE", "TIME")]
    nearest = min(times, key=lambda t: min(abs(start - i) for i in offsets(t)), default=None)
    return (nearest and nearest.value) == case["value"]


def _fluent_holds(doc: Doc, case: Case) -> bool:
    times = {role: getattr(doc._.fluents[0], role) for role in ("start", "end", "point")}
    return all((time and time.value) == case[role] for role, time in times.items())


_CHECKS: dict[str, tuple[str, Callable[[Doc, Case], bool]]] = {
    "times": ("times", _times_hold),
    "order": ("order", _order_holds),
    "when": ("when", _when_holds),
    "when, by nearest date": ("when", _nearest_date_holds),
    "fluents": ("fluents", _fluent_holds),
}


def _annotate(nlp: Language, case: Case) -> Doc:
    doc = make_doc(nlp, case["text"], case.get("dct"))
    if "relation" in case:
        subject, object_ = (span_at(doc, *_place(case, case[k])) for k in ("subject", "object"))
        doc._.fluents = [Fluent(case["relation"], subject, object_)]
    return nlp(doc)


def check_cases(nlp: Language, folder: Path) -> dict[str, list[tuple[Case, bool]]]:
    """For each check, its cases and whether each holds."""
    results = {}
    for name, (file, holds) in _CHECKS.items():
        cases: list[Any] = list(srsly.read_jsonl(folder / f"{file}.jsonl"))
        results[name] = [(case, holds(_annotate(nlp, case), case)) for case in cases]
    return results

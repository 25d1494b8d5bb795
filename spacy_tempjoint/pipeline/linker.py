"""Says which time dates which event, and which fluent."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..labels import FLUENT_LABELS
from ..models.candidates import Candidates, describe_datings, describe_fluent_times, nearby_times
from ..models.heads import Floats, softmax
from ..models.layout import Ints, Layout
from ..sheet import Analysis, Row, edit_sheet
from .head import Head, Proposal

DATING_TYPES = ("DATE", "TIME")
DATING_THRESHOLD = 0.5
_ADVERBIAL = re.compile(r"the\s+(?:next|following)\s+\w+|.*\slater", re.IGNORECASE | re.DOTALL)
_PREPOSITION = re.compile(r"\b(?:for|to|until|till|by|before|after|of|about|from)\s+$", re.I)
_LEAST_FOR_ADVERBIAL = 0.1
_ADVERBIAL_BELIEF = 0.7
_NO_CANDIDATES = Candidates(np.zeros((0, 2, 2), np.intp), np.zeros((0, 2), np.intp))


def time_mentions(layout: Layout, times: list[Row]) -> Ints:
    return layout.words((time["start"], time["end"]) for time in times)


def write_datings(doc: Doc, analysis: Analysis, pairs: Ints, probabilities: Floats) -> None:
    """Record how likely each (event candidate, time) pair is, and give events their best time."""
    analysis.datings = pairs, probabilities
    likely = (probabilities >= DATING_THRESHOLD).nonzero()[0]
    for event, time in pairs[likely[probabilities[likely].argsort()]].tolist():
        analysis.events[event]["time"] = time


def _is_adverbial(text: str, time: Row) -> bool:
    """A bare "the next day" or "a week later" is only said to date something in its sentence."""
    start, end = time["start"], time["end"]
    if not _ADVERBIAL.fullmatch(text, start, end):
        return False
    return not _PREPOSITION.search(text, max(start - 10, 0), start)


def _favour_best(probabilities: Floats, times: Ints, is_eligible: np.ndarray) -> None:
    """Raise the belief in the likeliest of each time's eligible pairs."""
    pairs = (is_eligible & (probabilities >= _LEAST_FOR_ADVERBIAL)).nonzero()[0].tolist()
    best = {times[i]: i for i in sorted(pairs, key=lambda i: (probabilities[i], -i))}
    for i in best.values():
        probabilities[i] = max(probabilities[i], _ADVERBIAL_BELIEF)


class Linker(Head):
    """Sets `event.time`. The resolver may narrow it, or withdraw it if it contradicts the rest."""

    subject = "linker"
    needs = {"events": "tempjoint_events", "timexes": "tempjoint_times"}

    def propose(self, doc: Doc, analysis: Analysis) -> Proposal:
        layout, words = analysis.layout, analysis.event_words
        times = edit_sheet(doc)["timexes"]
        mentions = time_mentions(layout, times)
        pairs = nearby_times(layout, words, mentions[:, 0], look_back=True)
        if not len(pairs):
            return pairs, _NO_CANDIDATES
        events = words[pairs[:, :1]].repeat(2, axis=1)
        return pairs, describe_datings(layout, events, mentions[pairs[:, 1]], mentions)

    def annotate(self, doc: Doc, analysis: Analysis, proposed: Any, scores: Floats) -> None:
        if not len(proposed):
            analysis.datings = proposed, np.zeros(0, np.float32)
            return
        layout, rows = analysis.layout, edit_sheet(doc)["timexes"]
        events, times = proposed.T
        can_date = np.array([time["type"] in DATING_TYPES for time in rows])
        probabilities = softmax(scores)[:, 1] * can_date[times]
        time_words = time_mentions(layout, rows)[times, 0]
        is_own = layout.sentences[analysis.event_words][events] == layout.sentences[time_words]
        is_adverbial = np.array([_is_adverbial(analysis.text, time) for time in rows])
        _favour_best(probabilities, times, is_adverbial[times] & is_own)
        # A time is borrowed from another sentence only by an event that has none in its own.
        has_own = np.zeros(len(analysis.event_words), dtype=bool)
        has_own[events[is_own & (probabilities >= DATING_THRESHOLD)]] = True
        write_datings(doc, analysis, proposed, probabilities * (is_own | ~has_own[events]))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scoring import score_datings

        return score_datings(examples)


class FluentLinker(Head):
    """Gives each of `doc._.fluents` its start, end, point and duration.

    It reads the sentence and not the relation's name, so any name will do.
    """

    subject = "fluents"
    needs = {"timexes": "tempjoint_times"}

    def __call__(self, doc: Doc) -> Doc:
        return super().__call__(doc) if edit_sheet(doc).get("fluents") else doc

    def propose(self, doc: Doc, analysis: Analysis) -> Proposal:
        layout, sheet = analysis.layout, edit_sheet(doc)
        times = time_mentions(layout, sheet["timexes"])
        subjects, objects = (
            layout.words(fluent[role] for fluent in sheet["fluents"])
            for role in ("subject", "object")
        )
        # The subject may be named long before; the relation is stated at the later argument.
        stated_at = np.maximum(subjects[:, 0], objects[:, 0])
        pairs = nearby_times(layout, stated_at, times[:, 0])
        fluent, time = pairs.T
        triples = np.stack([times[time], subjects[fluent], objects[fluent]], axis=1)
        return pairs, describe_fluent_times(layout, triples, times)

    def annotate(self, doc: Doc, analysis: Analysis, proposed: Any, scores: Floats) -> None:
        sheet = edit_sheet(doc)
        probabilities = softmax(scores)
        for i in np.argsort(-probabilities[:, 0], kind="stable"):
            fluent, time = proposed[i].tolist()
            type_ = sheet["timexes"][time]["type"]
            if probabilities[i, 0] < 0.5 and type_ != "SET":
                best = FLUENT_LABELS[1 + probabilities[i, 1:].argmax()]
                if (best == "duration") == (type_ == "DURATION"):
                    sheet["fluents"][fluent]["times"][best] = time

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scoring import score_fluents

        return score_fluents(examples)

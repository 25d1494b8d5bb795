"""Scores a whole timeline against the pairs of events that are labelled BEFORE or AFTER."""

from bisect import bisect_right
from collections.abc import Iterator
from statistics import fmean

from spacy.training import Example

from ..models.sentences import sentence_starts
from ..reasoning.algebra import START_ORDER
from .examples import gold_of
from .gold import Gold, Offsets
from .scoring import Scores, as_tokens, offsets


def ordered_pairs(gold: Gold) -> Iterator[tuple[Offsets, Offsets, bool]]:
    """An earlier event, a later one, and whether they are in the same or adjacent sentences."""
    starts = sentence_starts(gold.text)
    pairs = {
        (source, target) if labels == ("BEFORE",) else (target, source)
        for scheme, source, target, labels in gold.links
        if scheme in ("default", "rank") and labels in (("BEFORE",), ("AFTER",))
    }
    for a, b in sorted(pairs):
        if a in gold.events and b in gold.events and (b, a) not in pairs:
            yield a, b, abs(bisect_right(starts, a[0]) - bisect_right(starts, b[0])) <= 1


def score_listing(examples: list[Example]) -> Scores:
    """With the events given, the share of pairs that the timeline lists in the right order."""
    results = []
    for example in examples:
        doc = example.predicted
        place = {offsets(event): i for i, event in enumerate(doc._.timeline)}
        results += [
            (place[as_tokens(doc, a)] < place[as_tokens(doc, b)], is_near)
            for a, b, is_near in ordered_pairs(gold_of(example))
        ]
    return {
        "listed in order, nearby pairs": fmean(right for right, is_near in results if is_near),
        "listed in order, all pairs": fmean(right for right, _ in results),
    }


def score_questions(examples: list[Example]) -> Scores:
    """From raw text, how `relation` answers "before or after?", if half the pairs are distant."""
    answers: dict[bool, list[str]] = {True: [], False: []}
    for example in examples:
        doc = example.predicted
        found = {offsets(event): event for event in doc._.events}
        for a, b, is_near in ordered_pairs(gold_of(example)):
            label = doc._.timeline.relation(found[a], found[b]) if {a, b} <= found.keys() else ""
            answers[is_near].append(START_ORDER.get(label, label))
    right, wrong = (
        fmean(labels.count(label) / len(labels) for labels in answers.values() if labels)
        for label in ("BEFORE", "AFTER")
    )
    return {
        "questions answered": right + wrong,
        "questions right when answered": right / (right + wrong) if right else 0.0,
    }

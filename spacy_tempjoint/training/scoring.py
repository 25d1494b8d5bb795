"""Scores annotated Examples against their labels."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..labels import FLUENT_ROLES
from ..models.sentences import sentence_starts
from ..reasoning.algebra import INVERSE, START_ORDER
from ..records import Event, Timex, span_at
from .examples import gold_of
from .gold import DOCUMENT_DATE, Gold, Offsets, overlap

Scores = dict[str, Any]
Pair = tuple[Offsets, Offsets]
LabelledPair = tuple[str | None, str | None]
"""The gold and the predicted label of a pair; None where one side does not have the pair."""


def offsets(record: Event | Timex) -> Offsets:
    if record.start_char is None or record.end_char is None:
        return DOCUMENT_DATE
    return record.start_char, record.end_char


def prf(prefix: str, counts: PRFScore) -> Scores:
    values = {"p": counts.precision, "r": counts.recall, "f": counts.fscore}
    return {f"{prefix}_{key}": value if len(counts) else None for key, value in values.items()}


def interval(prefix: str, by_document: list[PRFScore]) -> Scores:
    """The 95% bootstrap interval of F1, from drawing documents."""
    counts = np.array([(2 * each.tp, each.fp + each.fn) for each in by_document])
    draws = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
    hits, errors = counts[draws].sum(axis=1).T
    f1s = hits / np.maximum(hits + errors, 1)
    return {f"{prefix}_interval": np.quantile(f1s, [0.025, 0.975]).tolist() if hits.any() else None}


def _with_gold(examples: Iterable[Example]) -> Iterator[tuple[Doc, Gold]]:
    return ((example.predicted, gold_of(example)) for example in examples)


def _is_unsure(gold: Gold, span: Offsets) -> bool:
    return any(overlap(span, unsure) for unsure in gold.unsure)


def score_events(examples: Iterable[Example], scheme: str = "default") -> Scores:
    return prf("events", count_events(examples, scheme))


def count_events(examples: Iterable[Example], scheme: str) -> PRFScore:
    """Exact match of the span."""
    counts = PRFScore()
    for doc, gold in _with_gold(examples):
        if ("events" if scheme == "default" else scheme) in gold.complete:
            found = {span for span in map(offsets, doc._.events) if not _is_unsure(gold, span)}
            counts.score_set(found, gold.scheme_events(scheme))
    return counts


def match_times(doc: Doc, gold: Gold) -> dict[Offsets, Timex]:
    """Pair gold and predicted times that overlap, one to one."""
    matches = {}
    unused = list(doc._.timexes)
    for span in sorted(gold.times):
        if time := next((time for time in unused if overlap(offsets(time), span)), None):
            matches[span] = time
            unused.remove(time)
    return matches


def score_times(examples: Iterable[Example]) -> Scores:
    """TempEval-3's relaxed span F1, and its value F1: an overlapping span with the same value."""
    spans, values = PRFScore(), PRFScore()
    for doc, gold in _with_gold(examples):
        if "times" in gold.complete:
            matches = match_times(doc, gold)
            n_found = sum(not _is_unsure(gold, offsets(time)) for time in doc._.timexes)
            counted = [(spans, len(matches))]
            if any(time.value for time in gold.times.values()) or gold.dct:
                n_right = sum(gold.times[span].value == t.value for span, t in matches.items())
                counted.append((values, n_right))
            for counts, hits in counted:
                counts.tp += hits
                counts.fp += max(n_found - hits, 0)
                counts.fn += len(gold.times) - hits
    return prf("times", spans) | prf("values", values)


def score_datings(examples: Iterable[Example]) -> Scores:
    """F1 over the labelled event-time pairs; a missed event or time is a missed link."""
    counts = PRFScore()
    for doc, gold in _with_gold(examples):
        dated = {offsets(event): offsets(event.time) for event in doc._.events if event.time}
        counts.score_set(
            {(e, t) for e, t, _ in gold.datings if e in dated and overlap(dated[e], t)},
            {(event, time) for event, time, holds in gold.datings if holds},
        )
    return prf("datings", counts)


def score_fluents(examples: Iterable[Example]) -> Scores:
    """F1 of the links from fluents to times: `fluents` ignores the role, `roles` needs it."""
    links, roles = PRFScore(), PRFScore()
    for doc, gold in _with_gold(examples):
        for fluent, stated in zip(doc._.fluents, gold.fluents, strict=True):
            found = set()
            for role in FLUENT_ROLES:
                if time := getattr(fluent, role):
                    spans = (span for span, _ in stated.roles if overlap(span, offsets(time)))
                    found.add((next(spans, offsets(time)), role))
            wanted = {(span, role) for span, role in stated.roles if role != "none"}
            roles.score_set(found, wanted)
            links.score_set({span for span, _ in found}, {span for span, _ in wanted})
    return prf("fluents", links) | prf("roles", roles)


def in_text_order(source: Offsets, target: Offsets, label: str) -> tuple[Pair, str]:
    return ((source, target), label) if source < target else ((target, source), INVERSE[label])


def predicted_links(doc: Doc) -> dict[Pair, str]:
    return dict(
        in_text_order(offsets(link.source), offsets(link.target), link.label)
        for link in doc._.tlinks
    )


def score_links(examples: Iterable[Example], scheme: str = "default") -> Scores:
    """F1 over labelled pairs only, with VAGUE as no link: for corpora that label some pairs."""
    counts = PRFScore()
    for doc, gold in _with_gold(examples):
        predicted = predicted_links(doc)
        for link in gold.links_in(scheme):
            allowed = [in_text_order(link.source, link.target, label) for label in link.labels]
            label = predicted.get(allowed[0][0], "VAGUE")
            is_right = label != "VAGUE" and any(label == wanted for _, wanted in allowed)
            counts.tp += is_right
            counts.fp += not is_right and label != "VAGUE"
            counts.fn += not is_right and "VAGUE" not in link.labels
    return prf("tlinks", counts)


def gold_event_pairs(gold: Gold, scheme: str) -> dict[Pair, str]:
    return dict(
        in_text_order(link.source, link.target, link.labels[0])
        for link in gold.links_in(scheme)
        if link.source in gold.events and link.target in gold.events
    )


def pairs_with_gold_events(doc: Doc, gold: Gold, scheme: str) -> list[LabelledPair]:
    """Each gold pair with its link. A pair that was never proposed is a miss."""
    predicted = predicted_links(doc)
    return [
        (label, predicted.get((as_tokens(doc, a), as_tokens(doc, b))))
        for (a, b), label in gold_event_pairs(gold, scheme).items()
    ]


def as_tokens(doc: Doc, event: Offsets) -> Offsets:
    """A gold event is supplied as whole tokens."""
    span = span_at(doc, *event)
    return span.start_char, span.end_char


def pairs_by_relation(doc: Doc, gold: Gold, scheme: str) -> list[LabelledPair]:
    """Each gold pair with what `timeline.relation` says; for MATRES, the order of the starts."""
    relabel = START_ORDER if scheme == "matres" else {}
    return [
        (label, relabel.get(answer, answer))
        for (a, b), label in gold_event_pairs(gold, scheme).items()
        for answer in [doc._.timeline.relation(span_at(doc, *a), span_at(doc, *b))]
    ]


def pairs_end_to_end(doc: Doc, gold: Gold, scheme: str, *, whole: bool) -> list[LabelledPair]:
    """Gold and predicted pairs of events.

    Unless `whole`, only sentences and pairs of sentences that hold a gold pair count, as in the
    code of Han et al.
    """
    starts = sentence_starts(gold.text)

    def sentences(pair: Pair) -> tuple[int, int]:
        return bisect_right(starts, pair[0][0]), bisect_right(starts, pair[1][0])

    wanted = gold_event_pairs(gold, scheme)
    instances = set(map(sentences, wanted))
    events = set(map(offsets, doc._.events))
    predicted = {
        pair: label
        for pair, label in predicted_links(doc).items()
        if events.issuperset(pair) and (whole or sentences(pair) in instances)
    }
    return [(wanted.get(pair), predicted.get(pair)) for pair in sorted({*wanted, *predicted})]


def relation_counts(pairs: Iterable[LabelledPair], *, count_vague: bool) -> dict[str, PRFScore]:
    """Micro-averaged counts under "all", and per label.

    Unless `count_vague`, VAGUE is never a hit, and another label on a VAGUE pair is an error.
    """
    counts: dict[str, PRFScore] = defaultdict(PRFScore)
    ignored = () if count_vague else ("VAGUE",)
    for wanted, predicted in pairs:
        if predicted and predicted not in ignored:
            for key in ("all", predicted):
                counts[key].tp += predicted == wanted
                counts[key].fp += predicted != wanted
        if wanted and wanted not in ignored and predicted != wanted:
            for key in ("all", wanted):
                counts[key].fn += 1
    return counts

"""Counts a trained pipeline's hits and errors, for every table."""

from collections import Counter
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.scorer import PRFScore
from spacy.tokens import Doc

from ..records import span_at
from ..training.dense import COUNTS_VAGUE, scheme_of
from ..training.examples import input_doc, make_example
from ..training.gold import Gold
from ..training.scoring import (
    LabelledPair,
    gold_event_pairs,
    offsets,
    pairs_end_to_end,
    pairs_with_gold_events,
    predicted_links,
    relation_counts,
    score_events,
)
from .corpus import paper_protocol

ABLATIONS: dict[str, dict[str, bool]] = {
    "without one label a pair": {"one_label": False},
    "without symmetry": {"symmetry": False},
    "without event-relation consistency": {"event_consistency": False},
    "without transitivity": {"transitivity": False},
    "without either of those two": {"event_consistency": False, "transitivity": False},
    "with VAGUE allowed on any side of a triangle": {"strict_table": False},
}
_GOLD_SPANS = "gold_events"


def measure(nlp: Any, golds: list[Gold], model: str) -> dict[str, Any]:
    """Relations are counted as [hits, false positives, misses], by label and under "all"."""
    docs = _annotate(nlp, golds)
    result = {
        "events": _events(nlp, docs, [paper_protocol(gold) for gold in golds]),
        "events_whole": _events(nlp, docs, golds),
        "relations": _end_to_end(docs, golds),
        "relations_whole": _end_to_end(docs, golds, whole=True),
        "documents": [_end_to_end([d], [g])["all"] for d, g in zip(docs, golds, strict=True)],
        "errors": sum(map(count_errors, docs, golds, strict=True), Counter()),
        "inexact": sum(not doc._.timeline.exact for doc in docs),
    }
    if model in ("single_task", "multi_task"):
        result["relations_gold"] = _with_gold_events(nlp, golds)
    if model == "structured_joint":
        result["ablations"] = _ablations(nlp, golds)
    return result


def _annotate(nlp: Language, golds: list[Gold]) -> list[Doc]:
    return list(nlp.pipe(input_doc(nlp, gold) for gold in golds))


def _events(nlp: Language, docs: list[Doc], golds: list[Gold]) -> dict[str, float]:
    examples = [make_example(nlp, gold) for gold in golds]
    for example, doc in zip(examples, docs, strict=True):
        example.predicted = doc
    return score_events(examples, scheme_of(golds[0]))


def _counts(pairs: list[LabelledPair], scheme: str) -> dict[str, list[int]]:
    counts = {"all": PRFScore()} | relation_counts(pairs, count_vague=COUNTS_VAGUE[scheme])
    return {label: [count.tp, count.fp, count.fn] for label, count in counts.items()}


def _end_to_end(docs: list[Doc], golds: list[Gold], whole: bool = False) -> dict[str, list[int]]:
    scheme = scheme_of(golds[0])
    pairs = (pairs_end_to_end(d, g, scheme, whole=whole) for d, g in zip(docs, golds, strict=True))
    return _counts([pair for some in pairs for pair in some], scheme)


def _with_gold_events(nlp: Any, golds: list[Gold]) -> dict[str, list[int]]:
    scheme, tagger = scheme_of(golds[0]), nlp.get_pipe("tempjoint_events")
    tagger.events_from = _GOLD_SPANS
    pairs = []
    for gold in golds:
        doc = input_doc(nlp, gold)
        doc.spans[_GOLD_SPANS] = [span_at(doc, *event) for event in gold.events]
        pairs += pairs_with_gold_events(nlp(doc), gold, scheme)
    tagger.events_from = None
    return _counts(pairs, scheme)


def _ablations(nlp: Any, golds: list[Gold]) -> dict[str, list[int]]:
    resolver = nlp.get_pipe("tempjoint_resolver")
    constraints, counts = resolver.constraints, {}
    for name, switches in ABLATIONS.items():
        resolver.constraints = replace(constraints, **switches)
        counts[name] = _end_to_end(_annotate(nlp, golds), golds)["all"]
    resolver.constraints = constraints
    return counts


def count_errors(doc: Doc, gold: Gold) -> Counter[str]:
    """The wrong pairs under the paper protocol: the three kinds of section 6.4, and the rest."""
    scheme, events = scheme_of(gold), set(map(offsets, doc._.events))
    predicted = predicted_links(doc)
    errors: Counter[str] = Counter()
    for pair, label in gold_event_pairs(gold, scheme).items():
        if not events.issuperset(pair):
            errors["missed_event"] += 1
        elif pair not in predicted:
            errors["unlinked"] += 1
        elif predicted[pair] != label:
            errors["vague" if "VAGUE" in (label, predicted[pair]) else "other_label"] += 1
    pairs = pairs_end_to_end(doc, gold, scheme, whole=False)
    errors["false_pair"] = sum(wanted is None for wanted, _ in pairs)
    return errors

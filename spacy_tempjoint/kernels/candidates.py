"""A pair of an event or a fluent and a time, described for the classifiers and the baselines."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from ..records import span_at
from .features import (
    context_features,
    governor,
    head_word,
    target_features,
    time_features,
    token_distance,
)
from .kernel import Instance
from .trees import flat_trees

Offsets = tuple[int, int]

_NEEDED = {
    "TAG": "a tagger",
    "POS": "an attribute ruler",
    "LEMMA": "a lemmatizer",
    "DEP": "a parser",
    "ENT_IOB": "an entity recogniser",
}


class Target(NamedTuple):
    """An event, with its class and one span; or a fluent, with its relation, subject and object."""

    type: str
    spans: tuple[Offsets, ...]


class Time(NamedTuple):
    type: str
    span: Offsets


class Candidate(NamedTuple):
    """`target` and `time` are equal in the candidates that share one."""

    source: int
    target: Hashable
    time: Hashable
    instance: Instance
    distance: int
    is_head: bool
    """Whether the target is the time's syntactic head."""
    type: str
    entity_types: tuple[str, ...]


def check_parsed(doc: Doc, place: str) -> None:
    for attribute, component in _NEEDED.items():
        if not doc.has_annotation(attribute):
            raise ValueError(
                f"{place} has no {attribute} annotation. The kernel linker needs {component} "
                "to run first, such as en_core_web_sm's."
            )


def describe(doc: Doc, target: Target, time: Time, *, source: int = 0) -> Candidate:
    """`source` tells apart the documents of a corpus."""
    spans, stamp = [span_at(doc, *span) for span in target.spans], span_at(doc, *time.span)
    head = head_word(spans)
    # One token can hold two times, as "1806–1813" does, and only these features tell which.
    skipped = time.span[0] - stamp.start_char
    features = {
        *target_features(target.type, spans, head),
        *time_features(time.type, stamp.text[skipped : time.span[1] - stamp.start_char]),
        *context_features(spans, head, stamp),
        *(["time starts within a token"] if skipped else []),
    }
    label = "EVENT" if len(spans) == 1 else "RELATION"
    trees = flat_trees([*((label, span) for span in spans), ("TIMESTAMP", stamp)])
    return Candidate(
        source=source,
        target=(source, target),
        time=(source, time),
        instance=Instance(tuple(sorted(features)), trees),
        distance=min(token_distance(span, stamp) for span in spans),
        is_head=governor(stamp) == head,
        type=target.type,
        entity_types=tuple(span.root.ent_type_ or span.root.pos_.lower() for span in spans),
    )


def best_times(targets: Sequence[Hashable], margins: Sequence[float]) -> list[int]:
    """Which pairs are linked: for each target the best one, if its margin is not negative."""
    best: dict[Hashable, int] = {}
    for i, (target, margin) in enumerate(zip(targets, margins, strict=True)):
        if margin >= 0 and (target not in best or margin > margins[best[target]]):
            best[target] = i
    return sorted(best.values())

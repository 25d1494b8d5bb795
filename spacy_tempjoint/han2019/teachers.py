"""The cross-entropy losses of the first three models (section 4.2), as means over a batch."""

from dataclasses import dataclass

import numpy as np
from spacy.training import Example

from ..labels import EVENT_ATTRIBUTES, EVENT_COLUMNS, PAIR_COLUMNS
from ..models.candidates import describe_words
from ..models.concat_pairs import ATTRIBUTES, describe_event_pairs
from ..reasoning.algebra import LABELS
from ..sheet import Analysis
from ..training.dense import UNKNOWN, label_graph, scheme_of, word_labels
from ..training.examples import gold_of
from ..training.losses import Choice, Lesson


@dataclass
class EventTeacher:
    """`weight` multiplies the loss on events, and `attribute_weight` that on tense and polarity."""

    weight: float
    attribute_weight: float

    def __call__(self, examples: list[Example], analyses: list[Analysis]) -> list[Lesson]:
        golds = list(map(gold_of, examples))
        labels = [word_labels(gold, a.layout) for gold, a in zip(golds, analyses, strict=True)]
        per_word = self.weight / max(1, sum((known != UNKNOWN).sum() for known in labels))
        per_event = self.attribute_weight / max(1, sum(len(gold.events) for gold in golds))
        lessons = []
        for gold, analysis, known in zip(golds, analyses, labels, strict=True):
            words = np.flatnonzero(known != UNKNOWN)
            losses = [Choice.of(words, EVENT_COLUMNS[scheme_of(gold)], known[words], per_word)]
            for name in ATTRIBUTES:
                stated = {span: event[name] for span, event in gold.events.items() if name in event}
                answers = np.array([EVENT_ATTRIBUTES[name].index(v) for v in stated.values()])
                words = analysis.layout.words(stated)[:, 0]
                losses.append(Choice.of(words, EVENT_COLUMNS[name], answers, per_event))
            lessons.append(Lesson(describe_words(analysis.layout), losses))
        return lessons


@dataclass
class PairTeacher:
    """Teaches the pairs of gold events or, with `own_candidates`, of the event tagger's."""

    label_weights: dict[str, float]
    own_candidates: bool = False

    def __post_init__(self) -> None:
        if unknown := self.label_weights.keys() - set(LABELS):
            raise ValueError(f"label_weights names {sorted(unknown)}; the labels are {LABELS}.")

    def __call__(self, examples: list[Example], analyses: list[Analysis]) -> list[Lesson]:
        golds = list(map(gold_of, examples))
        graphs = [
            label_graph(gold, a.layout, a.event_words if self.own_candidates else None)
            for gold, a in zip(golds, analyses, strict=True)
        ]
        weights = np.array([self.label_weights.get(label, 1.0) for label in LABELS])
        total = sum(weights[graph.labels].sum() for graph in graphs)
        lessons = []
        for gold, analysis, graph in zip(golds, analyses, graphs, strict=True):
            columns, pair_weights = PAIR_COLUMNS[scheme_of(gold)], weights[graph.labels]
            losses = [
                Choice.of(items, columns, graph.labels[items], weight / total)
                for weight in set(pair_weights.tolist()) - {0}
                for items in [np.flatnonzero(pair_weights == weight)]
            ]
            lessons.append(Lesson(describe_event_pairs(analysis, graph.words[graph.pairs]), losses))
        return lessons

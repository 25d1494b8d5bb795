"""Labels and scores for a corpus that links every nearby pair of its own events."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from spacy.scorer import PRFScore
from spacy.training import Example

from ..models.candidates import nearby_event_pairs
from ..models.layout import Ints, Layout
from ..reasoning.algebra import LABELS, NONE
from .examples import gold_of
from .gold import Gold
from .scoring import Scores, gold_event_pairs, pairs_end_to_end, prf, relation_counts

COUNTS_VAGUE = {"tbdense": True, "matres": False}
"""Whether VAGUE is a label like any other in each corpus's F1."""
UNKNOWN = -1


def scheme_of(gold: Gold) -> str:
    schemes = COUNTS_VAGUE.keys() & set(gold.complete)
    if len(schemes) != 1:
        raise ValueError(
            f"Text {gold.id!r} has the layers {list(gold.complete)}, and needs exactly one of "
            f"{list(COUNTS_VAGUE)}. Write it with `python -m spacy_tempjoint.han2019 convert`."
        )
    return schemes.pop()


def word_labels(gold: Gold, layout: Layout) -> Ints:
    """1 for the first word of an event, 0 for a word that is known to be in none, or UNKNOWN."""
    labels = np.zeros(layout.n_words, dtype=np.intp)
    for first, last in layout.words([*gold.unsure, *gold.events]):
        labels[first : last + 1] = UNKNOWN
    labels[layout.words(gold.events)[:, 0]] = 1
    return labels


class LabelledGraph(NamedTuple):
    """Event candidates with their labels, and pairs of indices into them with theirs."""

    words: Ints
    events: Ints
    pairs: Ints
    labels: Ints


def label_graph(gold: Gold, layout: Layout, candidates: Ints | None) -> LabelledGraph:
    """Label the candidate words, or else the gold events, and their pairs.

    A pair is NONE if an end is not an event. Words and pairs with no known label are left out.
    """
    known = word_labels(gold, layout)
    words = np.flatnonzero(known == 1) if candidates is None else candidates
    words = words[known[words] != UNKNOWN]
    word_of = dict(zip(gold.events, layout.words(gold.events)[:, 0].tolist(), strict=True))
    stated = {
        (word_of[a], word_of[b]): LABELS.index(label)
        for (a, b), label in gold_event_pairs(gold, scheme_of(gold)).items()
    }
    pairs = nearby_event_pairs(layout, words)
    labels = np.array([stated.get((a, b), UNKNOWN) for a, b in words[pairs].tolist()], np.intp)
    labels[(known[words[pairs]] == 0).any(axis=1)] = NONE
    return LabelledGraph(words, known[words], pairs[labels != UNKNOWN], labels[labels != UNKNOWN])


def score_end_to_end(examples: Iterable[Example]) -> Scores:
    total = PRFScore()
    for example in examples:
        gold = gold_of(example)
        scheme = scheme_of(gold)
        pairs = pairs_end_to_end(example.predicted, gold, scheme, whole=False)
        total += relation_counts(pairs, count_vague=COUNTS_VAGUE[scheme])["all"]
    return prf("tlinks", total)

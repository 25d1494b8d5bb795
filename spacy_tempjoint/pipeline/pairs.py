"""The pair scorer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..labels import PAIR_COLUMNS
from ..models.candidates import (
    DOCUMENT_DATE_WORD,
    describe_pairs,
    nearby_event_pairs,
    nearby_times,
)
from ..models.heads import Floats, HeadModel, softmax
from ..reasoning.algebra import LABELS, NONE, START_ORDER
from ..sheet import Analysis, edit_sheet
from .head import Head, Proposal, Teacher
from .linker import time_mentions

_DOCUMENT_DATE = np.array([[DOCUMENT_DATE_WORD] * 2])


class PairScorer(Head):
    """Scores the six labels and NONE, in the event tagger's scheme, for the resolver.

    An event is paired with the events and times of its own and the adjacent sentences, and with
    the document's date. MATRES has pairs of events only.
    """

    subject = "pairs"
    needs = {"events": "tempjoint_events"}

    def __init__(
        self,
        vocab: Vocab,
        model: HeadModel,
        name: str,
        *,
        suggester: Callable[[Analysis], Proposal] | None = None,
        teacher: Teacher | None = None,
    ) -> None:
        super().__init__(vocab, model, name)
        self.suggester = suggester
        self.teacher = teacher

    def propose(self, doc: Doc, analysis: Analysis) -> Proposal:
        if self.suggester:
            return self.suggester(analysis)
        layout, words, sheet = analysis.layout, analysis.event_words, edit_sheet(doc)
        times = time_mentions(layout, sheet.get("timexes", []))
        mentions = np.concatenate([words[:, None].repeat(2, axis=1), times, _DOCUMENT_DATE])
        pairs = nearby_event_pairs(layout, words)
        if sheet["scheme"] != "matres":
            to_times = nearby_times(layout, words, times[:, 0]) + [0, len(words)]
            to_date = np.array([np.arange(len(words)), np.full(len(words), len(mentions) - 1)]).T
            pairs = np.concatenate([pairs, to_times, to_date])
        sources, targets = pairs.T
        return pairs, describe_pairs(
            layout, mentions[sources], mentions[targets], targets >= len(words)
        )

    def annotate(self, doc: Doc, analysis: Analysis, proposed: Any, scores: Floats) -> None:
        scheme = edit_sheet(doc)["scheme"]
        beliefs = softmax(scores[:, PAIR_COLUMNS[scheme]])
        if scheme == "default":
            of_events = proposed[:, 1] < len(analysis.event_words)
            starts = softmax(scores[of_events, PAIR_COLUMNS["matres"]][:, :NONE])
            beliefs[of_events, :NONE] = blend_starts(beliefs[of_events, :NONE], starts)
        analysis.pairs = proposed, beliefs


_STARTS = np.array([START_ORDER.get(label, label) for label in LABELS[:NONE]])
_SAME_STARTS = (_STARTS[:, None] == _STARTS).astype(np.float32)
STARTS_SHARE = 0.6


def blend_starts(beliefs: Floats, starts: Floats) -> Floats:
    """Move the belief in which event starts first toward the MATRES scheme's.

    The default scheme learns that from corpora that disagree. It alone says whether the earlier
    event includes the later one, and whether both are events.
    """
    own = beliefs @ _SAME_STARTS + 1e-12
    theirs = starts @ _SAME_STARTS * beliefs.sum(axis=1, keepdims=True)
    return beliefs * (1 - STARTS_SHARE + STARTS_SHARE * theirs / own)

"""The time expression tagger."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example

from ..labels import TIME_TYPES
from ..models.candidates import describe_words
from ..models.heads import Floats, softmax
from ..models.layout import Layout
from ..sheet import Analysis, Row, edit_sheet
from ..times import TimeSpan, reconcile
from .head import Head, Proposal


class TimeTagger(Head):
    """Sets `doc._.timexes`, with spans and types. Patterns add rigid formats such as 18:30."""

    subject = "times"

    def propose(self, doc: Doc, analysis: Analysis) -> Proposal:
        return None, describe_words(analysis.layout)

    def annotate(self, doc: Doc, analysis: Analysis, proposed: Any, scores: Floats) -> None:
        spans = reconcile(analysis.text, decode_times(analysis.layout, softmax(scores)))
        edit_sheet(doc)["timexes"] = [time_row(span) for span in spans]

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from ..training.scoring import score_times

        return score_times(examples)


def time_row(span: TimeSpan) -> Row:
    return span._asdict() | {"value": None, "mod": None, "extent": None, "candidates": []}


def decode_times(layout: Layout, probabilities: Floats) -> list[TimeSpan]:
    """Spans from the probabilities of `TIME_TAGS`.

    Whether a word is in a time, whether it begins one, and the type are decided apart, so that
    doubt about one does not cost the others.
    """
    words = np.flatnonzero(probabilities[:, 0] < 0.5)
    if not len(words):
        return []
    begins, continues = probabilities[words, 1::2], probabilities[words, 2::2]
    is_first = begins.sum(axis=1) > continues.sum(axis=1)
    is_first[0] = True
    is_first[1:] |= np.diff(words) > 1
    firsts = np.flatnonzero(is_first)
    lasts = np.append(firsts[1:], len(words)) - 1
    types = np.add.reduceat(begins + continues, firsts).argmax(axis=1)
    starts, ends = layout.starts[words[firsts]].tolist(), layout.ends[words[lasts]].tolist()
    return list(map(TimeSpan, starts, ends, (TIME_TYPES[i] for i in types), strict=True))

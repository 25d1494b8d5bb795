"""Finds the clause to show for each event, without a parser."""

import re
from itertools import groupby

import numpy as np

from ..models.layout import Ints, Layout
from ..sheet import Row

_MAX_WORDS_EACH_SIDE = 20
_SUBORDINATORS = (
    r"(?:(?:shortly|just|soon|long|only|even)\s+)?"
    r"(?:(?:\w+\s+)?(?:minute|hour|day|week|month|year)s?\s+(?=after|before))?"
    r"(?:after|before|because|although|though|while|when|whereas|until|once|since|unless|if)"
)
# Strongest first. Each match is left out of both clauses.
_BOUNDARIES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r";\s*",
        r",\s+(?:and|but|so|yet|then)\s+(?:then\s+)?",
        rf",?\s+{_SUBORDINATORS}\s+(?!\d)",
        r",\s+(?:where\s+|(?=(?:which|who)\b))",
        r"\s+(?:and|but)\s+(?:then\s+)?(?=(?:he|she|it|they|we|I|the|in|on)\b)",
        r",[\"”']*\s+(?!\d)",
    )
]
_NO_SUBJECT = re.compile(
    r"(?:\W|\b(?:which|who|and|to|was|were|is|are|has|have|had|having|being|been|will|would|did"
    r"|not|never|then|later|also|\w+ly)\b)*+",
    re.IGNORECASE,
)


def add_phrases(text: str, layout: Layout, words: Ints, events: list[Row]) -> None:
    """Set `sentence` and `phrase` on events, which are in the order of their `words`."""
    sentences = layout.sentences[words]
    firsts = layout.sentences.searchsorted(sentences)
    lasts = layout.sentences.searchsorted(sentences, "right") - 1
    for event, start, end in zip(
        events, layout.starts[firsts].tolist(), layout.ends[lasts].tolist(), strict=True
    ):
        event["sentence"] = [start, end]
    for (start, end), group in groupby(events, key=lambda event: event["sentence"]):
        _divide_sentence(text, start, end, list(group))
    near_starts = layout.starts[np.maximum(words - _MAX_WORDS_EACH_SIDE, firsts)].tolist()
    near_ends = layout.ends[np.minimum(words + _MAX_WORDS_EACH_SIDE, lasts)].tolist()
    for event, near_start, near_end in zip(events, near_starts, near_ends, strict=True):
        start, end = event["phrase"]
        end = min(end, near_end)
        end -= text[end - 1] in ".,;:"
        event["phrase"] = [min(max(start, near_start), event["start"]), max(end, event["end"])]


def _divide_sentence(text: str, start: int, end: int, events: list[Row]) -> None:
    """Cut between verbs. A clause with no subject of its own keeps the one before it."""
    verbs = [event for event in events if event["tense"] != "NONE"]
    clauses = []
    for verb, following in zip(verbs, verbs[1:], strict=False):
        cuts = (pattern.search(text, verb["end"], following["start"]) for pattern in _BOUNDARIES)
        cut = next(filter(None, cuts), None)
        has_subject = cut and not _NO_SUBJECT.fullmatch(text, cut.end(), following["start"])
        if cut and (has_subject or cut.re is not _BOUNDARIES[-1]):
            clauses.append([start, cut.start()])
            start = cut.end() if has_subject else start
    clauses.append([start, end])
    for event in events:
        event["phrase"] = next((c for c in clauses if event["start"] < c[1]), clauses[-1])

"""The three groups of features of Hovy et al. 2012, section 4.1, as names of those that hold."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice, takewhile

from spacy.tokens import Span, Token

MAX_ANCESTORS = 30

_TARGET_TRIGGERS = {
    "reporting": "say report tell announce state claim add note declare write explain comment",
    "aspectual": "begin start continue end stop finish resume complete remain become",
    "stative": "be have hold serve",
}
_TRIGGER_CLASSES = {
    lemma: name for name, lemmas in _TARGET_TRIGGERS.items() for lemma in lemmas.split()
}
_TIME_TRIGGER = re.compile(
    r"\b(?:last|next|this|past|old|ago|earlier|later|early|late|now|today|yesterday|tomorrow"
    r"|every|first|end|hour|day|week|month|quarter|year|decade|century)(?=s?\b)"
)
_TIME_PATTERNS = {
    "number": re.compile(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b"),
    "year number": re.compile(r"\b\d{4}\b"),
    "weekday": re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day"),
    "month name": re.compile(r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"),
}
_COUNTERFACTUAL = re.compile(
    r"plan|expect|expectation|hope|intend|intention|want|propose|proposal|schedule|fail|failure"
    r"|refuse|refusal|deny|denial|prevent|avoid|cancel|postpone|attempt|try|threaten|threat"
    r"|promise|predict|forecast|possibility|likely|unlikely"
)
_DISTANCE_EDGES = (0, 1, 2, 4, 7, 12, 20)


def ancestry(token: Token) -> list[Token]:
    """A token and those that dominate it, from the bottom up."""
    return [token, *islice(token.ancestors, MAX_ANCESTORS)]


def common_ancestor(first: Token, second: Token) -> Token | None:
    above_second = set(ancestry(second))
    return next((token for token in ancestry(first) if token in above_second), None)


def head_word(spans: list[Span]) -> Token:
    """An event's head, or the lowest word that dominates both arguments of a fluent."""
    first, last = spans[0].root, spans[-1].root
    shared = common_ancestor(first, last)
    return max(first, last) if shared is None else shared


def governor(time: Span) -> Token:
    """The word that a time modifies, looking through prepositions."""
    head = time.root.head
    for token in ancestry(head):
        if token.pos_ != "ADP":
            return token
    return head


def token_distance(first: Span, second: Span) -> int:
    """The number of tokens between two spans."""
    return max(first.start - second.end, second.start - first.end, 0)


def target_features(type_: str, spans: list[Span], head: Token) -> Iterator[str]:
    """What an event or a fluent is like."""
    yield f"type={type_}"
    yield f"pos={head.pos_}"
    if any(len(span) > 1 for span in spans) or any(c.dep_ == "prt" for c in head.rights):
        yield "phrasal"
    auxiliaries = [child for child in head.lefts if child.dep_ in ("aux", "auxpass")]
    finite = (auxiliaries or [head])[0]
    yield f"tense={'modal' if finite.tag_ == 'MD' else ''.join(finite.morph.get('Tense', []))}"
    if head.tag_ == "VBG":
        yield "progressive"
    if trigger := _TRIGGER_CLASSES.get(head.lemma_.lower()):
        yield f"trigger={trigger}"


def time_features(type_: str, text: str) -> Iterator[str]:
    """What a time expression is like."""
    yield f"time type={type_}"
    folded = text.lower()
    yield from (f"time word={word}" for word in _TIME_TRIGGER.findall(folded))
    yield from (f"time has {name}" for name, form in _TIME_PATTERNS.items() if form.search(folded))


def context_features(spans: list[Span], head: Token, time: Span) -> Iterator[str]:
    """How the two stand to each other, in the sentence and in its parse."""
    for n, span in enumerate(spans):
        order = "before" if span.end <= time.start else "after" if time.end <= span.start else "at"
        yield f"span {n} {order} time"
        yield f"span {n} distance={bisect_left(_DISTANCE_EDGES, token_distance(span, time))}"
        if span.root in ancestry(time.root):
            yield f"span {n} dominates time"
    if governor(time) == head:
        yield "time is child"
    if time.start and (before := time.doc[time.start - 1]).pos_ in ("ADP", "PUNCT", "SYM", "CCONJ"):
        yield f"time follows {before.lower_}"
    shared = common_ancestor(head, time.root)
    if shared is None:
        yield "unconnected"
    elif shared == head:
        yield "target dominates"
    elif shared == time.root:
        yield "time dominates"
    else:
        yield f"both under {shared.pos_}"
    for name, token in (("target", head), ("time", time.root)):
        yield from (f"{name} under {what}" for what in _dominators(token, shared))


def _dominators(token: Token, shared: Token | None) -> Iterator[str]:
    """What dominates one of the two and not the other."""
    for above in takewhile(lambda above: shared is None or above != shared, ancestry(token)):
        if any(child.lower_ == "that" and child.pos_ != "DET" for child in above.lefts):
            yield "that"
        if above == token:
            continue
        if above.pos_ in ("VERB", "AUX"):
            yield "verb"
        if above.pos_ == "ADP":
            yield "preposition"
            if above == token.head:
                yield f"preposition {above.lower_}"
    # Nothing under "cancelled" need have happened, even if the other end is under it too.
    if any(_COUNTERFACTUAL.fullmatch(above.lemma_.lower()) for above in ancestry(token)[1:]):
        yield "counterfactual"

"""Joins unrelated short texts, to teach that neighbouring sentences need not bear on each other.

A model that has seen only single sentences and connected stories takes any date in the next
sentence for its own, and orders any two events with confidence.
"""

import random
import re
from collections.abc import Iterator
from functools import reduce
from itertools import product

from .gold import DOCUMENT_DATE, Gold, GoldDating, GoldFluent, GoldLink, Offsets

_GROUP_SIZES = (1, 1, 2, 2, 3)
# Events of neighbouring sentences do mostly have an order, so only some joins deny it.
_SHARE_OF_VAGUE_EVENT_PAIRS = 0.25
_GOES_ON = re.compile(r"(?:He|She|It|They|We|I|Then|Later|Afterwards?)\b")
_PAST_AND_FUTURE = {("BEFORE", "AFTER"): "BEFORE", ("AFTER", "BEFORE"): "AFTER"}


def join_some(golds: list[Gold], rng: random.Random) -> Iterator[Gold]:
    golds = rng.sample(golds, len(golds))
    while golds:
        group = [golds.pop() for _ in range(min(rng.choice(_GROUP_SIZES), len(golds)))]
        yield reduce(lambda first, second: join(first, second, rng), group)


def join(first: Gold, second: Gold, rng: random.Random) -> Gold:
    separator = "\n\n" if "\n" in first.text + second.text or first.text[-1] != "." else " "
    second = second.moved(len(first.text + separator))
    joined = Gold(
        first.id,
        first.text + separator + second.text,
        None,
        tuple(layer for layer in first.complete if layer in second.complete),
        first.events | second.events,
        first.times | second.times,
        first.links + second.links,
        first.datings + second.datings,
        [],
        first.unsure + second.unsure,
    )
    tenses = {link.source: link.labels[0] for link in joined.links if link.target == DOCUMENT_DATE}
    denies_order = rng.random() < _SHARE_OF_VAGUE_EVENT_PAIRS and not _GOES_ON.match(second.text)
    for a, b in product(first.events, second.events):
        label = _PAST_AND_FUTURE.get((tenses.get(a, ""), tenses.get(b, "")), "VAGUE")
        if denies_order or label != "VAGUE":
            joined.links.append(GoldLink("default", a, b, (label,)))
    for own, other in ((first, second), (second, first)):
        for event, time in product(own.events, other.times):
            joined.links.append(GoldLink("default", event, time, ("VAGUE",)))
            joined.datings.append(GoldDating(event, time, False))
        joined.fluents += [_with_unrelated(fluent, list(other.times)) for fluent in own.fluents]
    return joined


def _with_unrelated(fluent: GoldFluent, times: list[Offsets]) -> GoldFluent:
    return fluent._replace(roles=(*fluent.roles, *((time, "none") for time in times)))

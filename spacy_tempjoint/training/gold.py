"""Labelled text in one form for every corpus, addressed by character offsets."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, NamedTuple

Offsets = tuple[int, int]
Taught = dict[str, Any]
"""A teacher's scores and the mentions that they belong to, as arrays."""

DOCUMENT_DATE: Offsets = (-1, -1)
"""Stands for the document's date at either end of a link."""


def overlap(a: Offsets, b: Offsets) -> bool:
    return a[0] < b[1] and b[0] < a[1]


class GoldTime(NamedTuple):
    type: str
    value: str | None = None


class GoldLink(NamedTuple):
    """`source` stands in one of `labels` to `target`.

    `scheme` is "default", "matres" or "tbdense" for the pair scorer, or "rank" for a pair
    that only teaches the order in which distant events are listed.
    """

    scheme: str
    source: Offsets
    target: Offsets
    labels: tuple[str, ...]


class GoldDating(NamedTuple):
    """Whether `event` happened at `time`."""

    event: Offsets
    time: Offsets
    holds: bool


class GoldFluent(NamedTuple):
    """`roles` lists times with "start", "end", "point", "duration" or "none" for each."""

    relation: str
    subject: Offsets
    object: Offsets
    roles: tuple[tuple[Offsets, str], ...]


@dataclass
class Gold:
    """A text and what is known about it. Whatever is not stated is missing, not negative.

    `complete` names the layers in which an unlabelled word is a negative: "events", "times",
    and "matres" or "tbdense" for the events that such a corpus links. Words within `unsure`
    are exempt. An event maps to those of its attributes that are known. A text that is
    `taught` has no other labels, and cannot be cut or joined.
    """

    id: str
    text: str
    dct: str | None = None
    complete: tuple[str, ...] = ()
    events: dict[Offsets, dict[str, str]] = field(default_factory=dict)
    times: dict[Offsets, GoldTime] = field(default_factory=dict)
    links: list[GoldLink] = field(default_factory=list)
    datings: list[GoldDating] = field(default_factory=list)
    fluents: list[GoldFluent] = field(default_factory=list)
    unsure: list[Offsets] = field(default_factory=list)
    taught: Taught | None = None

    def links_in(self, scheme: str) -> Iterator[GoldLink]:
        return (link for link in self.links if link.scheme == scheme)

    def scheme_events(self, scheme: str) -> set[Offsets]:
        """The events of a scheme: for a corpus's own, those in one of its event pairs."""
        if scheme == "default":
            return set(self.events)
        return {
            end
            for link in self.links_in(scheme)
            if link.source in self.events and link.target in self.events
            for end in (link.source, link.target)
        }

    def match_mentions(self, words: dict[Any, str], spans: list[Offsets]) -> dict[Any, Offsets]:
        """Which of `spans` each of another corpus's mentions is, by their words and their order.

        Corpora that label the same document number its events differently.
        """
        names, spans = list(words), sorted(spans)
        matcher = SequenceMatcher(
            a=["".join(mention.split()) for mention in words.values()],
            b=["".join(self.text[slice(*span)].split()) for span in spans],
            autojunk=False,
        )
        blocks = matcher.get_matching_blocks()
        return {names[i + k]: spans[j + k] for i, j, size in blocks for k in range(size)}

    def excerpt(self, start: int, end: int) -> Gold:
        """The text between two offsets, with the labels that lie wholly in it."""
        return self._relocated(self.text[start:end], start, end, -start)

    def moved(self, offset: int) -> Gold:
        """The labels as they are when the text stands at `offset` of a longer one."""
        return self._relocated(self.text, 0, len(self.text), offset)

    def _relocated(self, text: str, start: int, end: int, offset: int) -> Gold:
        def inside(*spans: Offsets) -> bool:
            return all(s == DOCUMENT_DATE or start <= s[0] and s[1] <= end for s in spans)

        def moved(span: Offsets) -> Offsets:
            return span if span == DOCUMENT_DATE else (span[0] + offset, span[1] + offset)

        return Gold(
            self.id,
            text,
            self.dct,
            self.complete,
            {moved(span): event for span, event in self.events.items() if inside(span)},
            {moved(span): time for span, time in self.times.items() if inside(span)},
            [
                GoldLink(scheme, moved(source), moved(target), labels)
                for scheme, source, target, labels in self.links
                if inside(source, target)
            ],
            [
                GoldDating(moved(event), moved(time), holds)
                for event, time, holds in self.datings
                if inside(event, time)
            ],
            [
                GoldFluent(
                    relation,
                    moved(subject),
                    moved(object_),
                    tuple((moved(time), role) for time, role in roles if inside(time)),
                )
                for relation, subject, object_, roles in self.fluents
                if inside(subject, object_)
            ],
            [moved(span) for span in self.unsure if inside(span)],
        )

    def to_plain(self) -> dict[str, Any]:
        """Built-in values only, for a Doc's `user_data`."""
        events, times = list(self.events.items()), list(self.times.items())
        return vars(self) | {"events": events, "times": times}

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> Gold:
        """Read `to_plain`'s result, whose sequences spaCy restores as tuples."""
        return cls(
            plain["id"],
            plain["text"],
            plain["dct"],
            plain["complete"],
            dict(plain["events"]),
            {span: GoldTime(*time) for span, time in plain["times"]},
            [GoldLink(*link) for link in plain["links"]],
            [GoldDating(*dating) for dating in plain["datings"]],
            [GoldFluent(*fluent) for fluent in plain["fluents"]],
            list(plain["unsure"]),
            plain.get("taught"),
        )

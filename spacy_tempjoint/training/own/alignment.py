"""Turns a document's annotations into Gold, and notes whatever could not be kept."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ...formats.entries import InputError, read_date, shown
from ...labels import EVENT_ATTRIBUTES
from ...models.sentences import sentence_starts
from ...reasoning.algebra import INVERSE
from ..gold import DOCUMENT_DATE, Gold, GoldDating, GoldFluent, GoldLink, GoldTime, Offsets
from .annotations import Annotations, Link, Mention
from .contradictions import find_contradictions
from .mapping import DOCUMENT_DATE_LABEL, IGNORE, MENTION_LABELS, RELATIONS, LabelMap, Meaning

_WORD = re.compile(r"[^\W_]+")
_ENDS_HEAD = re.compile(
    "of|in|on|at|to|by|for|with|from|up|down|out|off|over|away|back|a|an|the|his|her|its|their",
    re.IGNORECASE,
)
_WITHIN = {"IS_INCLUDED", "SIMULTANEOUS"}
_APART = {"BEFORE", "AFTER"}


@dataclass
class Tally:
    """What happened to the labels of all documents."""

    warnings: list[InputError] = field(default_factory=list)
    """Spans that do not fit the text, and links that dangle or contradict. They are left out."""
    meanings: Counter[tuple[str, Meaning]] = field(default_factory=Counter)
    unknown: dict[tuple[str, Meaning], list[str]] = field(default_factory=lambda: defaultdict(list))
    """For each label with no meaning, and those that it could have, where it is used."""
    n_shortened: int = 0


class Aligner:
    def __init__(self, document: Annotations, labels: LabelMap, tally: Tally) -> None:
        self.document, self.labels, self.tally = document, labels, tally
        self.gold = Gold(document.id, document.text, document.dct)
        self.nodes: dict[str, Offsets] = {}
        self.left_out = set(document.misplaced)
        self.own_times: dict[Offsets, str | None] = {}

    def align(self) -> Gold:
        self.tally.warnings += self.document.misplaced.values()
        for name, mention in self.document.mentions.items():
            if node := self._add_mention(name, mention):
                self.nodes[name] = node
            else:
                self.left_out.add(name)
        if self.document.date_name:
            self.nodes[self.document.date_name] = DOCUMENT_DATE
        self._add_links()
        self._add_datings()
        self._add_fluents()
        return self.gold

    def _warn(self, place: str, problem: str) -> None:
        self.tally.warnings.append(InputError(place, problem))

    def _meaning(self, label: str, place: str, allowed: tuple[str, ...]) -> Meaning | None:
        meaning = self.labels.meaning(label, allowed)
        if meaning is None:
            self.tally.unknown[label, allowed].append(place)
        else:
            self.tally.meanings[label, meaning] += 1
        return None if meaning == (IGNORE,) else meaning

    def _add_mention(self, name: str, mention: Mention) -> Offsets | None:
        place, (start, end), label, attributes = mention
        text = self.document.text
        meaning = self._meaning(label, place, MENTION_LABELS)
        if meaning is None:
            return None
        words = text[start:end]
        if meaning == (DOCUMENT_DATE_LABEL,):
            try:
                self.gold.dct = read_date(attributes.get("value") or words, "auto")
            except ValueError as error:
                self._warn(place, f"{name}: {error}")
            self.gold.unsure.append((start, end))
            return DOCUMENT_DATE
        if not _WORD.search(words):
            self._warn(place, f"{name}: {shown(words)} holds no word.")
            return None
        start, end = end - len(words.lstrip()), start + len(words.rstrip())
        if any(
            edge > 0 and _WORD.fullmatch(text[edge - 1 : edge + 1].ljust(2))
            for edge in (start, end)
        ):
            context = text[max(start - 10, 0) : end + 10]
            self._warn(place, f"{name}: {shown(words)} is part of a word, in {shown(context)}.")
            self.gold.unsure.append((start, end))
            return None
        if meaning != ("EVENT",):
            stated = self.labels.meaning(str(attributes.get("type")), MENTION_LABELS[1:-1])
            type_ = stated[0] if stated and stated != (IGNORE,) else meaning[0]
            value = attributes.get("value")
            self.gold.times[start, end] = GoldTime(type_, str(value) if value else None)
            return start, end
        span = _head_word(text, start, end)
        self.tally.n_shortened += span != (start, end)
        self.gold.events[span] = {
            key: value
            for key, values in EVENT_ATTRIBUTES.items()
            for value in values
            if value.lower() == str(attributes.get(key) or "").lower()
        }
        if "time" in attributes:
            self.own_times[span] = attributes["time"] and str(attributes["time"])
        return span

    def _add_links(self) -> None:
        stated: list[Link] = []
        links: list[GoldLink] = []
        for link in self.document.links:
            labels = self._meaning(link.label, link.place, RELATIONS)
            if labels is None or self.left_out & {link.source, link.target}:
                continue
            if missing := [end for end in (link.source, link.target) if end not in self.nodes]:
                self._warn(link.place, f"A link names {missing[0]!r}, which is no event or time.")
            elif self.nodes[link.source] == self.nodes[link.target]:
                self._warn(link.place, f"{self._describe(link)} links a word to itself.")
            else:
                stated.append(link)
                links.append(
                    GoldLink("default", self.nodes[link.source], self.nodes[link.target], labels)
                )
        dropped = set()
        for group in find_contradictions(links):
            listed = "; ".join(self._describe(stated[i]) for i in group)
            self._warn(stated[group[-1]].place, f"These links contradict each other: {listed}.")
            dropped.update(group)
        self.gold.links = list(dict.fromkeys(x for i, x in enumerate(links) if i not in dropped))

    def _describe(self, link: Link) -> str:
        def end(name: str) -> str:
            start, stop = self.nodes[name]
            return f"{name} {shown(self.gold.text[start:stop])}" if start >= 0 else name

        return f"{end(link.source)} {link.label} {end(link.target)}"

    def _add_datings(self) -> None:
        """A link dates an event if it lets the event lie within a date and never apart from it.

        Where an event's own time is stated, its sentence's other dates are negatives.
        """
        gold = self.gold
        dates = {span for span, time in gold.times.items() if time.type in ("DATE", "TIME")}
        holds: dict[tuple[Offsets, Offsets], bool] = {}
        for _, source, target, labels in gold.links:
            if source in dates:
                source, target, labels = target, source, tuple(INVERSE[label] for label in labels)
            is_within = not _WITHIN.isdisjoint(labels)
            if source in gold.events and target in dates and not (is_within and _APART & {*labels}):
                holds[source, target] = is_within
        starts = sentence_starts(gold.text)
        by_sentence = defaultdict(list)
        for date in sorted(dates):
            by_sentence[bisect_right(starts, date[0])].append(date)
        for event, name in self.own_times.items():
            for date in by_sentence[bisect_right(starts, event[0])]:
                if name is None:
                    holds[event, date] = False
                holds.setdefault((event, date), False)
            if name and self.nodes.get(name) in dates:
                holds[event, self.nodes[name]] = True
        gold.datings = [GoldDating(event, time, value) for (event, time), value in holds.items()]

    def _add_fluents(self) -> None:
        for relation, subject, object_, names in self.document.fluents:
            roles = {self.nodes.get(name): role for role, name in names.items()}
            if not roles.keys() <= self.gold.times.keys():
                self._warn(self.gold.id, f"The fluent {relation!r} names a time that is not there.")
                continue
            stated = tuple((time, roles.get(time, "none")) for time in self.gold.times)
            self.gold.fluents.append(GoldFluent(relation, subject, object_, stated))


def _head_word(text: str, start: int, end: int) -> Offsets:
    """The tagger marks one word: the last before a preposition, a particle or a determiner."""
    head = None
    for word in _WORD.finditer(text, start, end):
        if head and _ENDS_HEAD.fullmatch(word[0]) and not _ENDS_HEAD.fullmatch(head[0]):
            break
        head = word
    assert head is not None
    return head.span()

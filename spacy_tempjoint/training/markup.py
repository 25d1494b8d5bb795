"""A compact notation for invented training text, from which every label follows.

A passage is plain text with marks of the form `[words|tags]`:

    The mayor [resigned|3 @a] on [Friday|D a 3] after a paper [published|1] the memos.

*Positions* place things on the passage's own time line. `3` is one step and `1-4` a stretch
that includes steps 1 to 4; equal positions are simultaneous. Positions with different
letters (`2x`, `3y`) are in no known order to each other, while each is ordered against
positions with no letter. Steps below 50 are past, 50 is the moment of writing, and steps
above it are future, so a state that still holds is `2-60`.

*An event* has a position, or `?` for none, and any of: `@a` (it happened at the time named
`a`; may be repeated), `neg` (stated not to happen), `plan` (scheduled, promised or due) and
`hyp` (only possible, wanted, feared or conditional). An event is a negative example for
every date or clock time that it does not name; `@a?` leaves that open. A word that may or
may not count as an event is `[word|~]`, and so are words that may or may not be a time.

*A time* is `D` (date), `T` (clock time or part of a day), `U` (duration) or `S` (set), then
optionally a name (one lower-case letter) and a position.

*A fluent* has arguments marked `[Mara Quill|#s]`, and is stated after the text:
` || employer: s o start=a end=b`. The roles are start, end, point and duration.

In a file each line is a passage, `\\n` is a line break, and a line that starts with `#` is a
comment.
"""

import re
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from .gold import DOCUMENT_DATE, Gold, GoldDating, GoldFluent, GoldLink, GoldTime, Offsets

_MARK = re.compile(r"\[([^\[\]|]+)\|([^\[\]|]+)\]")
_POSITION = re.compile(r"(\d+)(?:-(\d+))?([a-z]?)")
_TIME_TYPES = {"D": "DATE", "T": "TIME", "U": "DURATION", "S": "SET"}
_STATUSES = {"neg": "negated", "plan": "planned", "hyp": "hypothetical"}
_ROLES = ("start", "end", "point", "duration")


class _Position(NamedTuple):
    first: int
    last: int
    branch: str = ""

    def relation(self, other: _Position) -> str:
        if self.branch and other.branch and self.branch != other.branch:
            return "VAGUE"
        if self[:2] == other[:2]:
            return "SIMULTANEOUS"
        if self.last < other.first:
            return "BEFORE"
        if other.last < self.first:
            return "AFTER"
        if self.first <= other.first and other.last <= self.last:
            return "INCLUDES"
        if other.first <= self.first and self.last <= other.last:
            return "IS_INCLUDED"
        return "VAGUE"


_NOW = _Position(50, 50)


class _Passage:
    def __init__(self, name: str) -> None:
        self.gold = Gold(name, "", complete=("events", "times"))
        self.positions: dict[Offsets, _Position] = {}
        self.time_names: dict[str, Offsets] = {}
        self.arguments: dict[str, Offsets] = {}
        self.dated_by: dict[Offsets, list[str]] = {}

    def add_mark(self, span: Offsets, tags: list[str]) -> None:
        if tags == ["~"]:
            self.gold.unsure.append(span)
        elif tags[0].startswith("#"):
            self.arguments[tags[0][1:]] = span
        elif tags[0] in _TIME_TYPES:
            self.gold.times[span] = GoldTime(_TIME_TYPES[tags[0]])
            for tag in tags[1:]:
                if re.fullmatch("[a-z]", tag):
                    self.time_names[tag] = span
                else:
                    self._place(span, tag)
        else:
            self._add_event(span, tags)

    def _add_event(self, span: Offsets, tags: list[str]) -> None:
        status = "actual"
        self.dated_by[span] = [tag[1:] for tag in tags if tag.startswith("@")]
        for tag in tags:
            if tag in _STATUSES:
                status = _STATUSES[tag]
            elif tag != "?" and not tag.startswith("@"):
                self._place(span, tag)
        polarity = "NEG" if "neg" in tags else "POS"
        self.gold.events[span] = {"status": status, "polarity": polarity}

    def _place(self, span: Offsets, tag: str) -> None:
        match = _POSITION.fullmatch(tag)
        if not match:
            raise ValueError(f"unknown tag {tag!r}")
        self.positions[span] = _Position(int(match[1]), int(match[2] or match[1]), match[3])

    def add_fluent(self, statement: str) -> None:
        relation, _, rest = statement.partition(":")
        subject, object_, *assignments = rest.split()
        roles = dict.fromkeys(self.gold.times, "none")
        for role, name in (assignment.split("=") for assignment in assignments):
            if role not in _ROLES:
                raise ValueError(f"unknown role {role!r}")
            roles[self.time_names[name]] = role
        arguments = self.arguments[subject], self.arguments[object_]
        self.gold.fluents.append(GoldFluent(relation.strip(), *arguments, tuple(roles.items())))

    def derive_links(self) -> None:
        placed = [event for event in self.gold.events if event in self.positions]
        for a, b in combinations(placed, 2):
            self._link(a, b, self.positions[a].relation(self.positions[b]))
        for event in placed:
            self._link(event, DOCUMENT_DATE, self.positions[event].relation(_NOW))
        for event, names in self.dated_by.items():
            self._derive_datings(event, names)

    def _derive_datings(self, event: Offsets, names: list[str]) -> None:
        stated = {self.time_names[name.rstrip("?")]: name for name in names}
        for span, time in self.gold.times.items():
            if stated.get(span, "").endswith("?"):
                continue
            if time.type in ("DATE", "TIME"):
                self.gold.datings.append(GoldDating(event, span, span in stated))
            if span in stated:
                self._link(event, span, "IS_INCLUDED")
            elif event in self.positions and span in self.positions:
                label = self.positions[event].relation(self.positions[span])
                if label not in ("IS_INCLUDED", "SIMULTANEOUS"):
                    self._link(event, span, label)

    def _link(self, source: Offsets, target: Offsets, label: str) -> None:
        self.gold.links.append(GoldLink("default", source, target, (label,)))


def parse_passage(markup: str, name: str = "passage") -> Gold:
    """Turn one marked-up passage into labelled text."""
    body, *fluents = markup.split(" || ")
    passage = _Passage(name)
    text, done = "", 0
    try:
        for mark in _MARK.finditer(body):
            text += body[done : mark.start()]
            passage.add_mark((len(text), len(text) + len(mark[1])), mark[2].split())
            text += mark[1]
            done = mark.end()
        passage.gold.text = text + body[done:]
        if re.search(r"\|[^\[\]|]*\]", passage.gold.text):
            raise ValueError("a mark is nested or not opened")
        for statement in fluents:
            passage.add_fluent(statement)
        passage.derive_links()
    except KeyError as error:
        raise ValueError(f"{name}: nothing is named {error} in {markup!r}") from None
    except ValueError as error:
        raise ValueError(f"{name}: {error} in {markup!r}") from None
    return passage.gold


def read_passages(path: Path) -> Iterator[Gold]:
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            yield parse_passage(line.replace("\\n", "\n"), f"{path.name}:{number}")

"""The rows of the timeline: what each says, what it draws, and their order across documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from ..records import Event, Fluent
from .axis import Placed, extent, on_calendar, seconds
from .bounds import END, START, Source
from .wording import clip, excerpt, name_time


class Mark(NamedTuple):
    """A stretch of the axis in seconds, drawn as the style sheet draws `kind`. None is open."""

    kind: str
    begin: int | None
    end: int | None


@dataclass
class Row:
    """`words` is shown with its middle part in bold. `times` are the dates behind the marks."""

    node: int
    words: tuple[str, str, str]
    when: str
    is_dated: bool
    marks: list[Mark]
    times: list[Placed]
    tags: list[str] = field(default_factory=list)


def event_row(node: int, event: Event, text: str, low: Source | None, high: Source | None) -> Row:
    """`low` and `high` are the dates behind the event's bounds."""
    times = [source.time for source in (low, high) if source]
    earliest, latest = (
        None if at is None else seconds(at) for at in (event.earliest, event.latest)
    )
    is_placed = extent(event.time) is not None
    kind = "between" if not is_placed else "dated" if event.happened else "unreal"
    marks = [Mark(kind, earliest, latest)] if times else []
    if event.time:
        when = name_time(event.time)
        times += [event.time] * is_placed
    else:
        when = name_bounds(low, high)
    tags = [event.status] * (not event.happened) + ["speech"] * (event.event_class == "REPORTING")
    tags += ["undated"] * (event.time is None)
    words = excerpt(event, text)
    return Row(node, words, when, event.time is not None, marks, on_calendar(times), tags)


def name_bounds(low: Source | None, high: Source | None) -> str:
    """A line for each bound."""
    if low and high and (low.side, high.side) == (START, END):
        first, last = name_time(low.time), name_time(high.time)
        return f"within {first}" if first == last else f"between {first}\nand {last}"
    phrases = [
        pattern[source.side].format(name_time(source.time))
        for source, pattern in (
            (low, ("not before {}", "after {}")),
            (high, ("before {}", "by {}")),
        )
        if source
    ]
    return ",\n".join(phrases)


def fluent_row(node: int, fluent: Fluent) -> Row:
    """A bar where the relation surely held, paler within the dates on which it began and ended."""
    roles = {"from": fluent.start, "until": fluent.end, "": fluent.point, "for": fluent.duration}
    when = " ".join(f"{word} {name_time(time)}".lstrip() for word, time in roles.items() if time)
    start, end, point = extent(fluent.start), extent(fluent.end), extent(fluent.point)
    marks = [Mark("edge", *span) for span in (start, end) if span]
    if (start or end) and not (start and end and start[1] >= end[0]):
        marks.append(Mark("held", start[1] if start else None, end[0] if end else None))
    if point:
        marks.append(Mark("point", *point))
    times = on_calendar((fluent.start, fluent.end, fluent.point))
    words = (f"{clip(fluent.subject.text)} ", clip(fluent.relation), f" {clip(fluent.object.text)}")
    return Row(node, words, when, bool(when), marks, times)


def merging_keys(rows: Sequence[Row], day: tuple[int, int] | None) -> list[float]:
    """A moment for each of one document's events, which never falls and keeps to their bounds.

    Sorting by these merges documents by date and leaves the order within each as it is. An event
    with no earliest date stays beside the next one that has; what has no date at all goes last.
    `day` is the extent of the document's date.
    """
    bounds = [row.marks[0][1:] if row.marks else (None, None) for row in rows]
    floors, floor = [], -inf
    for earliest, _ in bounds:
        floor = floor if earliest is None else max(floor, earliest)
        floors.append(floor)
    key = max(floor, day[0]) if day else floor if floor > -inf else inf
    keys = []
    for (earliest, latest), floor in zip(bounds[::-1], floors[::-1], strict=True):
        ceiling = key if latest is None else min(key, latest - 1)
        key = floor if earliest is not None else max(floor, ceiling)
        keys.append(key)
    return keys[::-1]

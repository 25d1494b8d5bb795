"""Decide, with no setting, whether a date counts from the document's date or from the story.

News is full of words that point to the day of writing ("yesterday", "on Friday", "last year").
History and biography have few, and many dates that are far from that day.
"""

import re
from collections.abc import Sequence

from .instances import cycle_of
from .periods import Period
from .ranges import CONNECTOR
from .resolve import Context
from .values import Parsed, Point, TimeSpan

_SENTENCE_END = re.compile(r"[.!?]['\")]?\s|\n\s*\n")
_BEFORE_ASIDE = re.compile(r"(?:\b(?:since|than|dob|born(?= in))\b(?: in|:)? ?|\()$")
_BEFORE_YEAR_AS_NAME = re.compile(r"\b(?:the|an?|its|his|her|their|'s|(?:founded|built) in) $")


def joins_range(folded: str, first: TimeSpan, last: TimeSpan) -> bool:
    return bool(CONNECTOR.fullmatch(folded, first.end, last.start))


def _points_to_now(point: Point) -> bool:
    if point.offset:
        return point.offset.origin == "document"
    if point.step:
        return point.step.anchor == "document"
    return cycle_of(point) == "week"


def _is_distant(point: Point, now: Period) -> bool:
    if point.year is None or point.year_unit != "year":
        return False
    return point.short_year or not now.known or point.year != now.year


def read_contexts(
    folded: str,
    spans: Sequence[TimeSpan],
    parsed: Sequence[Parsed | None],
    directions: Sequence[str | None],
    now: Period,
) -> list[Context]:
    points = [point for point in parsed if isinstance(point, Point)]
    n_near = sum(map(_points_to_now, points))
    n_distant = sum(_is_distant(point, now) for point in points)
    is_story = n_distant > 4 * n_near

    contexts = []
    story_end = None  # where the latest date that a story can count from ends
    story_is_precise = False
    for i, (span, point, direction) in enumerate(zip(spans, parsed, directions, strict=True)):
        if not isinstance(point, Point):
            contexts.append(Context())
            continue
        before = max(span.start - 16, 0), span.start
        is_aside = bool(_BEFORE_ASIDE.search(folded, *before))
        if point.year is not None and not cycle_of(point) and not is_story:
            is_aside = is_aside or bool(_BEFORE_YEAR_AS_NAME.search(folded, *before))
        follows_story = story_end is not None and (is_story or not now.known)
        if story_end is not None and story_is_precise and span.start - story_end < 300:
            n_breaks = len(_SENTENCE_END.findall(folded, story_end, span.start))
            follows_story |= n_breaks <= (1 if n_near <= 2 else -1)
        if direction == "future" and now.known and n_distant < 4 and not story_is_precise:
            follows_story = False
        ends_range = i > 0 and isinstance(parsed[i - 1], Point)
        ends_range = ends_range and joins_range(folded, spans[i - 1], span)
        contexts.append(Context(direction, follows_story, is_aside, ends_range))
        if point.year is not None and not is_aside:
            story_end, story_is_precise = span.end, point.month is not None
        elif _points_to_now(point) and not is_story and not follows_story:
            story_end = None
    return contexts

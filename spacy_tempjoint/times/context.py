"""Decide, with no setting, whether a date counts from the document's date or from the story.

News is full of words that point to the day of writing ("yesterday", "on Friday", "last year").
History and biography have few, and many dates that are far from that day.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .instances import cycle_of
from .lexicon import WEEKDAY
from .periods import Period, astronomical, seconds_at
from .ranges import CONNECTOR
from .values import Parsed, Point, TimeSpan

_SENTENCE_END = re.compile(r"[.!?]['\")]?\s|\n\s*\n")
_FAR = 1000  # sentences
_LIVING_MEMORY = 25  # years
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?]['\"]?\s|\n)(?:[a-z]+,? ){0,2}$")
_BEFORE_ASIDE = re.compile(r"(?:\b(?:since|than|dob|date of birth)\b(?: in|:)? ?|\()$")
_BEFORE_BACKGROUND = re.compile(
    r"(?:\b(?:the|an?|its|his|her|their|to|(?:founded|built|established|born) in)|'s) $"
)
_BEFORE_PLAN = re.compile(
    r"\b(?:as (?:soon|early) as|payable|(?:scheduled|set|planned|slated|booked) for"
    r"|(?:postponed|adjourned|delayed|extended|rescheduled) (?:to|until|for)"
    r"|(?:moved|put back|pushed(?: back)?|brought forward) to)"
    r"(?: on| in| early| late)? $"
)
_FOR_WEEKDAY = re.compile(rf" for {WEEKDAY}\b(?!'s)")
_BEFORE_DEADLINE = re.compile(
    r"\b(?:due|effective|effect|record|by|until|through|expires?|expected)(?: on| in)? $"
    r"|\b(?:effect|effective|starting|commencing) (?:as )?(?:from|of) $"
)


@dataclass(frozen=True)
class Context:
    """What the text around a point says about it."""

    direction: str | None = None
    is_guess: bool = False  # the direction is that of an event which the time does not date
    follows_story: bool = False  # a missing year is the story's, not the document's
    is_aside: bool = False  # the story does not move to it, as in "the 1990 law"
    ends_range: bool = False
    upcoming: Period | None = None  # the next date that is written with its year


def joins_range(folded: str, first: TimeSpan, last: TimeSpan) -> bool:
    return bool(CONNECTOR.fullmatch(folded, first.end, last.start))


def _points_to_now(point: Point) -> bool:
    if point.offset:
        return point.offset.origin == "document"
    if point.step:
        return point.step.anchor == "document"
    return cycle_of(point) == "week"


def _looks_back(point: Point) -> bool:
    return bool(point.offset and point.offset.sign < 0 or point.step and point.step.size < 0)


def _written_period(point: Parsed | None) -> Period | None:
    """The month or year of a date that needs no context."""
    if not isinstance(point, Point) or point.year is None:
        return None
    if point.short_year or point.year_unit != "year":
        return None
    if point.month and point.month <= 12 and point.order != "open":
        return Period("month", seconds_at(astronomical(point.year), point.month))
    return Period("year", seconds_at(astronomical(point.year)))


def _upcoming(periods: list[Period | None]) -> list[Period | None]:
    following: list[Period | None] = [None] * len(periods)
    for i in range(len(periods) - 2, -1, -1):
        following[i] = periods[i + 1] or following[i + 1]
    return following


def _strays(previous: Period | None, period: Period | None, upcoming: Period | None) -> bool:
    """Whether the story goes on as if this date had not been mentioned."""
    if not (previous and period and upcoming):
        return False
    is_between = previous.begin < period.end and period.begin < upcoming.end
    is_nearer = abs(upcoming.begin - previous.begin) < abs(upcoming.begin - period.begin)
    return is_nearer and not is_between


def _follows(pattern: re.Pattern[str], folded: str, span: TimeSpan) -> bool:
    return bool(pattern.search(folded, max(span.start - 28, 0), span.start))


def _direction(folded: str, span: TimeSpan, from_tense: str | None) -> str | None:
    """Some words say more than the tense does: "was postponed until Friday"."""
    if folded.endswith("since ", 0, span.start):
        return "past"
    if _follows(_BEFORE_PLAN, folded, span) or _FOR_WEEKDAY.match(folded, max(span.start - 5, 0)):
        return "planned"
    if from_tense == "past" and _follows(_BEFORE_DEADLINE, folded, span):
        return None
    return from_tense


class _Story:
    """Follows the dates that are written with a year, to say what the others count from."""

    def __init__(self, folded: str, points: list[tuple[TimeSpan, Point]], now: Period) -> None:
        self.folded = folded
        self.now = now
        self.n_near = n_distant = 0
        has_begun = False
        for span, point in points:
            if period := _written_period(point):
                n_distant += not now.known or period.year != now.year
                has_begun = has_begun or not _follows(_BEFORE_ASIDE, folded, span)
            else:
                self.n_near += _points_to_now(point) or bool(point.month and not has_begun)
        self.is_story = n_distant > 4 * self.n_near
        self.is_history = n_distant >= 8 and n_distant > 8 * self.n_near
        self.scene: tuple[TimeSpan, Point] | None = None  # the date that set the scene
        self.previous: Period | None = None

    def is_aside(self, span: TimeSpan, point: Point, upcoming: Period | None) -> bool:
        if _follows(_BEFORE_ASIDE, self.folded, span):
            return True
        if not self.is_history:
            return False
        if (_points_to_now(point) and not point.weekday) or _looks_back(point):
            return True
        strays = _strays(self.previous, _written_period(point), upcoming)
        return strays and not _follows(_OPENS_SENTENCE, self.folded, span)

    def governs(self, span: TimeSpan, point: Point, direction: str | None) -> bool:
        if not self.scene or self.is_history or not self.now.known:
            return bool(self.scene)
        scene_span, scene = self.scene
        n_sentences = _FAR
        if span.start - scene_span.end < 300:
            n_sentences = len(_SENTENCE_END.findall(self.folded, scene_span.end, span.start))
        if cycle_of(point) == "week" and not (scene.day and (scene.year or 0) <= self.now.year):
            return False
        if direction in ("future", "planned"):
            is_past_plan = scene.month is not None and scene.year != self.now.year
            return self.is_story and is_past_plan and n_sentences == 0
        if self.is_story and (self.n_near == 0 or n_sentences < _FAR):
            return True
        return self.n_near <= 2 and scene.month is not None and n_sentences <= 1

    def note(self, span: TimeSpan, point: Point, context: Context) -> None:
        if point.year is None:
            if _points_to_now(point) and not self.is_history and not context.follows_story:
                self.scene = None
        elif not context.is_aside and not self._is_background(span, point):
            self.scene = span, point
            self.previous = _written_period(point) or self.previous

    def _is_background(self, span: TimeSpan, point: Point) -> bool:
        """A recent year in passing, as in "had surgery in 2019", does not leave the present."""
        if self.is_history or cycle_of(point) or not self.now.known:
            return False
        if self.now.year - (point.year or 0) > _LIVING_MEMORY:
            return _follows(_BEFORE_BACKGROUND, self.folded, span)
        return not _follows(_OPENS_SENTENCE, self.folded, span)


def read_contexts(
    folded: str,
    spans: Sequence[TimeSpan],
    parsed: Sequence[Parsed | None],
    directions: Sequence[str | None],
    now: Period,
) -> list[Context]:
    items = list(zip(spans, parsed, strict=True))
    story = _Story(folded, [(s, point) for s, point in items if isinstance(point, Point)], now)
    upcoming = _upcoming([_written_period(point) for point in parsed])
    contexts: list[Context] = []
    for i, (span, point) in enumerate(items):
        if not isinstance(point, Point):
            contexts.append(Context())
            continue
        direction = _direction(folded, span, directions[i])
        ends_range = i > 0 and isinstance(parsed[i - 1], Point)
        ends_range = ends_range and joins_range(folded, spans[i - 1], span)
        is_aside = contexts[-1].is_aside if ends_range else story.is_aside(span, point, upcoming[i])
        follows_story = story.governs(span, point, direction)
        contexts.append(Context(direction, False, follows_story, is_aside, ends_range, upcoming[i]))
        story.note(span, point, contexts[-1])
    return contexts

"""Combine a tagger's spans with those found by pattern, and repair their boundaries."""

import re
from collections.abc import Iterator, Sequence

from .impostors import is_impostor
from .lexicon import WEEKDAY, fold
from .parse import LONGEST, parse
from .patterns import find
from .periods import LENGTHS
from .range_ends import ENDS_PHRASE, add_range_ends, are_ends, split_range
from .ranges import CONNECTOR
from .values import Duration, Parsed, Point, Reading, TimeSpan

_EDGES = re.compile(
    r"(?:[\s,;:.()\[\]\"/-]|(?:on|at|for|from|since|until|during|between|by|and|to|of)\s)*"
    r"(.*?)(?:[\s,;:()\[\]\"/!?-]|(?<!\.[a-z])\.|\s(?:of|and|to|at|the|in)\b"
    r"|(?<=\d) season)*",
    re.DOTALL,
)
_SIGNAL = re.compile(r" (?:before|after|prior)$")
_REST_OF_NUMBER = re.compile(r"(?<=ty)-(?:one|two|three|four|five|six|seven|eight|nine)\b")
_NEXT_WORD = re.compile(r"\s+(?!and\b|but\b|that\b)\w")
_DAY_CUE = re.compile(r"\b(?:on|by|until|till|since|from|before|after) (?:the )?$")
_LEAD_IN = re.compile(
    r"\b(?:(?:the )?(?:early|late|mid|(?:beginning|start|middle|end) of)[ -](?:the )?"
    r"|(?:the )?(?:morning|afternoon|evening|night|week) of (?:the )?|circa |ca?\. ?)$"
)
_QUALIFIER = re.compile(r"\b(?:about|nearly|almost|roughly|more than|less than|at least) $")
_WEEKDAY_BEFORE = re.compile(rf"\b{WEEKDAY}\.?,? {{1,2}}$")
_STEP_BEFORE = re.compile(r"(?<!the )\b(?:last|next|this) $")
_JOINER = re.compile(r"\.?,?\s{0,2}(?:(?:at|on|@|of|in)\s(?:the )?)?|:|\s?-\s")

_MILITARY_AFTER_AT = re.compile(r"at 0\d[0-5]\d")
_HAS_TIME_WORD = re.compile(r"\b(?:times?|era|period|season|date|anniversary|eve|ramadan)\b")


def reconcile(text: str, tagged: Sequence[TimeSpan]) -> list[TimeSpan]:
    """Sorted spans that do not overlap: ranges are split, impostors and fragments dropped."""
    folded = fold(text)
    found = [TimeSpan(start, end, "") for start, end in find(text, folded)]
    spans = [
        part
        for span in _merge(text, folded, found, tagged)
        for part in split_range(text, folded, span)
        if not is_impostor(text, folded, part.start, part.end)
    ]
    spans = _join(folded, add_range_ends(text, folded, spans))
    kept: list[TimeSpan] = []
    for i, span in enumerate(spans):
        if _can_be_time(folded, spans, i):
            span = _extend_left(folded, span, kept[-1].end if kept else 0)
            kept.append(span._replace(type=_type_of(_parsed(folded, span), span.type)))
    return kept


def _parsed(folded: str, span: TimeSpan) -> Parsed | None:
    return parse(folded[span.start : span.end])


def _type_of(value: Parsed | None, tagged_type: str) -> str:
    if isinstance(value, Point) and value.number is None:
        return "TIME" if value.names_time else "DATE"
    if isinstance(value, Duration):
        return "SET" if tagged_type == "SET" else "DURATION"
    return value.type if isinstance(value, Reading) else tagged_type or "DATE"


def _trim(folded: str, span: TimeSpan) -> TimeSpan | None:
    if span.end - span.start > LONGEST:
        return None
    match = _EDGES.fullmatch(folded, span.start, span.end)
    if not match or not match[1]:
        return None
    start, end = match.span(1)
    # "Three days after" counts from the story, but "three days after the operation" does not.
    signal = _SIGNAL.search(folded, start, end)
    if signal and _NEXT_WORD.match(folded, end):
        end = signal.start()
    if last_digit := _REST_OF_NUMBER.match(folded, end):
        end = last_digit.end()
    return TimeSpan(start, end, span.type) if start < end else None


def _merge(
    text: str, folded: str, found: list[TimeSpan], tagged: Sequence[TimeSpan]
) -> Iterator[TimeSpan]:
    """Spans that overlap become one, unless that would hide what a pattern found."""
    trimmed = filter(None, (_trim(folded, span) for span in tagged))
    groups: list[list[TimeSpan]] = []
    reached = 0
    for span in sorted([*found, *trimmed]):
        if span.start >= reached:
            groups.append([])
        groups[-1].append(span)
        reached = max(reached, span.end)
    for group in groups:
        kind = max(span.type for span in group)
        whole = TimeSpan(group[0].start, max(span.end for span in group), kind)
        sure = [span for span in group if not span.type]
        if not sure or not kind or _covers(text, folded, whole, sure):
            yield whole
        else:
            yield from sure


def _names_date(folded: str, span: TimeSpan) -> bool:
    value = _parsed(folded, span)
    return isinstance(value, Point) and bool(value.month and value.day)


def _covers(text: str, folded: str, whole: TimeSpan, parts: list[TimeSpan]) -> bool:
    """Whether reading the whole keeps every field of its parts."""
    value = _parsed(folded, whole)
    if isinstance(value, Duration) and any(_names_date(folded, part) for part in parts):
        return False
    if not isinstance(value, Point):
        return value is not None and (len(parts) == 1 or isinstance(value, Reading))
    if value.offset or len(split_range(text, folded, whole)) > 1:
        return len(parts) <= 2
    for part in (_parsed(folded, span) for span in parts):
        if not isinstance(part, Point):
            return False
        for field in ("year", "month", "day", "weekday", "unit"):
            if getattr(part, field) not in (None, getattr(value, field)):
                return False
        if part.clock and (not value.clock or (part.clock[0] - value.clock[0]) % 43_200):
            return False
    return True


def _join(folded: str, spans: list[TimeSpan]) -> list[TimeSpan]:
    """Join neighbours that are parts of one time: "9 am" on "Monday", "4 May", "2021"."""
    joined: list[TimeSpan] = []
    for span in spans:
        if joined and _JOINER.fullmatch(folded, joined[-1].end, span.start):
            gap = folded[joined[-1].end : span.start]
            first, second = _parsed(folded, joined[-1]), _parsed(folded, span)
            if _complete_each_other(first, second, gap):
                span = TimeSpan(joined.pop().start, span.end, span.type)
        joined.append(span)
    return joined


def _complete_each_other(first: Parsed | None, second: Parsed | None, gap: str) -> bool:
    if not (isinstance(first, Point) and isinstance(second, Point)):
        return False
    if gap.count("\n") > 1 or ("." in gap and not (first.weekday and second.day and "," in gap)):
        return False
    if any(
        p.offset and LENGTHS[p.offset.amounts[-1].unit] < LENGTHS["day"] for p in (first, second)
    ):
        return False
    if first.names_time and not first.names_date:
        is_clock_pair = bool(first.clock) != bool(second.clock) and not second.names_date
        return "\n" not in gap and ((second.names_day and not second.clock) or is_clock_pair)
    if second.names_time and not (second.names_day or second.month):
        return "\n" not in gap and first.names_day and not first.clock
    if "-" in gap or ":" in gap or first.offset or second.offset:
        return False
    if first.weekday and not first.day:
        return not second.weekday and bool(second.day or (second.unit == "week" and not first.step))
    lacks_year = first.year is None and not first.step
    if lacks_year and (first.month or first.year_part or first.holiday) and "at" not in gap:
        is_year = second.year is not None and second.year_unit == "year"
        is_bare = not (second.mod or second.month or second.year_part or second.holiday)
        return is_bare and (is_year or second.unit == "year")
    return False


def _can_be_time(folded: str, spans: list[TimeSpan], i: int) -> bool:
    span = spans[i]
    value = _parsed(folded, span)
    if value is None:
        is_clock = _MILITARY_AFTER_AT.fullmatch(folded, max(span.start - 3, 0), span.end)
        return bool(is_clock or _HAS_TIME_WORD.search(folded, span.start, span.end))
    if not isinstance(value, Point):
        return True
    is_ordinal = value == Point(day=value.day)
    if value.number is None and not is_ordinal:
        return True
    if is_ordinal and _DAY_CUE.search(folded, max(span.start - 12, 0), span.start):
        return True
    neighbours = zip(spans[max(i - 1, 0) : i + 1], spans[max(i - 1, 0) + 1 : i + 2], strict=False)
    for first, last in neighbours:
        is_connected = CONNECTOR.fullmatch(folded, first.end, last.start)
        if is_connected and are_ends(_parsed(folded, first), _parsed(folded, last)):
            return True
    if value.number is None:
        return folded.startswith("the", span.start) and bool(ENDS_PHRASE.match(folded, span.end))
    if span.type == "DURATION":
        return folded.endswith(("age ", "aged ", "age of "), 0, span.start)
    return span.type == "TIME" and value.number <= 24 and folded.endswith("at ", 0, span.start)


def _extend_left(folded: str, span: TimeSpan, floor: int) -> TimeSpan:
    """Take in the words before a span that change its value or its `mod`."""
    value = _parsed(folded, span)
    patterns = []
    if isinstance(value, Duration) or (isinstance(value, Point) and value.offset):
        patterns = [_QUALIFIER]
    elif isinstance(value, Point):
        patterns = [_WEEKDAY_BEFORE] * bool(value.day and not value.weekday)
        patterns += [_STEP_BEFORE] * (value.names_date and value.year is None and not value.step)
        patterns += [_LEAD_IN] * (not value.mod and not value.clock)
    for pattern in patterns:
        if match := pattern.search(folded, max(floor, span.start - 28), span.start):
            span = span._replace(start=match.start())
    return span

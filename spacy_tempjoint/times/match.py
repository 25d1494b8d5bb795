"""Combine a tagger's spans with those found by pattern, and repair their boundaries."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from .impostors import is_impostor
from .lexicon import MERIDIEM, MONTH, NTH, RANGE_WORD, WEEKDAY, fold
from .parse import LONGEST, parse
from .patterns import DAY, YEAR, find
from .ranges import CONNECTOR, borrow
from .values import Duration, Parsed, Point, Reading, TimeSpan

_EDGES = re.compile(
    r"(?:[\s,;:.()\[\]\"/-]|(?:on|at|for|from|since|until|during|between|by|and|to|of)\s)*"
    r"(.*?)(?:[\s,;:()\[\]\"/!?-]|(?<!\.[a-z])\.|\s(?:of|and|to|at|the|in)\b)*",
    re.DOTALL,
)
_LEAD_IN = re.compile(
    r"\b(?:(?:the )?(?:early|late|mid|(?:beginning|start|middle|end) of)[ -](?:the )?"
    r"|(?:the )?(?:morning|afternoon|evening|night|week) of (?:the )?|circa |ca?\. ?)$"
)
_QUALIFIER = re.compile(r"\b(?:about|nearly|almost|roughly|more than|less than|at least) $")
_WEEKDAY_BEFORE = re.compile(rf"\b{WEEKDAY}\.?,? {{1,2}}$")
_STEP_BEFORE = re.compile(r"(?<!the )\b(?:last|next|this) $")
_SEPARATOR = re.compile(rf" ?(?:--?|/) ?|,? {RANGE_WORD} ")
_TO = rf"(?: ?- ?| {RANGE_WORD} )"
_END_BEFORE = re.compile(rf"(?<![\w.:/-])(\d{{1,4}}(?:[:.]\d\d)?{NTH}?|{MONTH}){_TO}$")
_END_AFTER = re.compile(
    rf"{_TO}({DAY}{NTH}?,? {YEAR}|\d{{1,4}}{NTH}?|{MONTH})(?![\w%]|[-/.,:]\d| ?{MERIDIEM})"
)
_ENDS_PHRASE = re.compile(
    r"\s*(?:[^\w\s]|$)| (?:and|in|at|the|he|she|it|they|we|when|as|was|but)\b"
)
_JOINER = re.compile(r"\.?,?\s{0,2}(?:(?:at|on|@|of|in)\s(?:the )?)?|:|\s?-\s")
_YEAR_AFTER_LOG_TIME = re.compile(rf"(?<=:\d\d:\d\d)(?: [a-z]{{3,4}})? {YEAR}")
_HAS_TIME_WORD = re.compile(r"\b(?:times?|era|period|season|date|anniversary|eve|ramadan)\b")


def reconcile(text: str, tagged: Sequence[TimeSpan]) -> list[TimeSpan]:
    """Sorted spans that do not overlap: ranges are split, impostors and fragments dropped."""
    folded = fold(text)
    found = [TimeSpan(start, end, "") for start, end in find(text, folded)]
    spans = [
        part
        for span in _merge(folded, found, tagged)
        for part in _split_range(folded, span)
        if not is_impostor(text, folded, part.start, part.end)
    ]
    spans = _join(folded, _add_range_ends(text, folded, spans))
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
    return TimeSpan(*match.span(1), span.type) if match and match[1] else None


def _merge(folded: str, found: list[TimeSpan], tagged: Sequence[TimeSpan]) -> Iterator[TimeSpan]:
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
        if not sure or not kind or _covers(folded, whole, sure):
            yield whole
        else:
            yield from sure


def _covers(folded: str, whole: TimeSpan, parts: list[TimeSpan]) -> bool:
    """Whether reading the whole keeps every field of its parts."""
    value = _parsed(folded, whole)
    if not isinstance(value, Point):
        return value is not None and (len(parts) == 1 or isinstance(value, Reading))
    if value.offset or len(_split_range(folded, whole)) > 1:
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


def _split_range(folded: str, span: TimeSpan) -> list[TimeSpan]:
    cut = _range_cut(folded[span.start : span.end])
    if not cut:
        return [span]
    first = TimeSpan(span.start, span.start + cut[0], span.type)
    return [first, *_split_range(folded, TimeSpan(span.start + cut[1], span.end, span.type))]


@lru_cache(maxsize=4096)
def _range_cut(expression: str) -> tuple[int, int] | None:
    """The separator between two ends that are of one kind."""
    if len(expression) > LONGEST:
        return None
    whole = parse(expression)
    if isinstance(whole, Reading) or (isinstance(whole, Point) and whole.offset):
        return None
    for separator in _SEPARATOR.finditer(expression):
        left, right = expression[: separator.start()], expression[separator.end() :]
        if separator[0] in "-/" and not _dash_can_split(left, right):
            continue
        if _are_ends(parse(left), parse(right)) and not re.search(r"(?:quarter|minutes)$", left):
            return separator.span()
    return None


def _dash_can_split(left: str, right: str) -> bool:
    """A bare dash also joins the parts of one date or number: 2021-03, 4-Mar, twenty-one."""
    before, after = left.rpartition(" ")[2], right.partition(" ")[0]
    if before.count("-") != after.count("-") or before.count("/") != after.count("/"):
        return False
    if before[-1:].isalpha() and after[:1].isalpha():
        return (
            not isinstance(value := parse(after), Point)
            or value.number is None
            and (not before.endswith("ty"))
        )
    if re.fullmatch(r"\d{4}", before) and re.fullmatch(r"0\d|1[012]", after):
        return int(after) == int(before) % 100 + 1 and int(after) > 12
    if before.count(":") == 2 and after.count(":") < 2:
        return False
    return before[-1:].isdigit() == after[:1].isdigit() or before.endswith(("m", "m.", "s", "h"))


def _are_ends(first: Parsed | None, last: Parsed | None) -> bool:
    first, last = borrow(first, last)
    if isinstance(first, Duration) and isinstance(last, Duration):
        return first.amounts[0].unit == last.amounts[0].unit and bool(
            (first.amounts[0].size or 0) < (last.amounts[0].size or 0)
        )
    if not (isinstance(first, Point) and isinstance(last, Point)):
        return False
    if first.clock and last.clock:
        return max(first.clock.seconds, last.clock.seconds) <= 86_400
    if first.year and last.year and not first.month and not last.month:
        return 0 <= last.year - first.year < (60 if last.year > 2030 else 1000)
    if first.day and last.day:
        return max(first.day, last.day) <= 31
    fields = ("month", "weekday", "year_part", "day_part", "unit")
    return any(getattr(first, field) and getattr(last, field) for field in fields)


def _add_range_ends(text: str, folded: str, spans: list[TimeSpan]) -> list[TimeSpan]:
    """Add the ends that are no times on their own: the 3 of "3-5 March", the 95 of "1990 to 95"."""
    result: list[TimeSpan] = []
    for i, span in enumerate(spans):
        value = _parsed(folded, span)
        floor = max(result[-1].end if result else 0, span.start - 20)
        ceiling = spans[i + 1].start if i + 1 < len(spans) else len(folded)
        before = _END_BEFORE.search(folded, floor, span.start)
        if before and _is_range_end(text, folded, before, parse(before[1]), value):
            result.append(TimeSpan(*before.span(1), span.type))
        result.append(span)
        after = _END_AFTER.match(folded, span.end)
        if after and len(after[1]) <= 2 and "-" not in after[0]:
            after = after if _ENDS_PHRASE.match(folded, after.end()) else None
        if after and after.end() <= ceiling:
            if _is_range_end(text, folded, after, value, parse(after[1])):
                result.append(TimeSpan(*after.span(1), span.type))
    return result


def _is_range_end(
    text: str, folded: str, end: re.Match[str], first: Parsed | None, last: Parsed | None
) -> bool:
    return _are_ends(first, last) and not is_impostor(text, folded, *end.span(1))


def _join(folded: str, spans: list[TimeSpan]) -> list[TimeSpan]:
    """Join neighbours that are parts of one time: "9 am" on "Monday", "4 May", "2021"."""
    joined: list[TimeSpan] = []
    for span in spans:
        if joined and span.start < joined[-1].end:
            span = span._replace(start=joined.pop().start)
        elif joined and _JOINER.fullmatch(folded, joined[-1].end, span.start):
            gap = folded[joined[-1].end : span.start]
            first, second = _parsed(folded, joined[-1]), _parsed(folded, span)
            if isinstance(first, Point) and isinstance(second, Point):
                if _complete_each_other(first, second, gap):
                    span = TimeSpan(joined.pop().start, span.end, span.type)
        if year := _YEAR_AFTER_LOG_TIME.match(folded, span.end):
            span = span._replace(end=year.end())
        joined.append(span)
    return joined


def _complete_each_other(first: Point, second: Point, gap: str) -> bool:
    if "\n\n" in gap or ("." in gap and not (first.weekday and second.day and "," in gap)):
        return False
    if first.names_time and not first.names_date:
        is_clock_pair = bool(first.clock) != bool(second.clock) and not second.names_date
        return "\n" not in gap and ((second.names_day and not second.clock) or is_clock_pair)
    if second.names_time and not second.names_date:
        return "\n" not in gap and first.names_day and not first.clock
    if "-" in gap or ":" in gap or first.offset or second.offset:
        return False
    if first.weekday and not first.day:
        return bool(second.day and not second.weekday) or second.unit == "week"
    lacks_year = first.year is None and not first.step
    if lacks_year and (first.month or first.year_part or first.holiday) and "at" not in gap:
        is_year = second.year is not None and second.year_unit == "year"
        is_bare = not (second.month or second.year_part or second.holiday)
        return is_bare and (is_year or second.unit == "year")
    return False


def _can_be_time(folded: str, spans: list[TimeSpan], i: int) -> bool:
    span = spans[i]
    value = _parsed(folded, span)
    if value is None:
        return bool(_HAS_TIME_WORD.search(folded, span.start, span.end))
    if not isinstance(value, Point):
        return True
    if value.number is None:
        return True
    neighbours = zip(spans[max(i - 1, 0) : i + 1], spans[max(i - 1, 0) + 1 : i + 2], strict=False)
    for first, last in neighbours:
        if CONNECTOR.fullmatch(folded, first.end, last.start):
            if _are_ends(_parsed(folded, first), _parsed(folded, last)):
                return True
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

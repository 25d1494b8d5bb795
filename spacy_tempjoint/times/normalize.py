"""Give each time expression of a document its TIMEX3 value and its extent."""

import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime

from .amounts import duration_value
from .context import Context, joins_range, read_contexts
from .extents import align_zones, extent_of
from .lexicon import fold
from .parse import parse
from .periods import DAY, Period, clock_value, seconds_at
from .ranges import borrow, lend_day
from .resolve import UNKNOWN_DAY, Resolver, swapped
from .values import Amount, Clock, Duration, Extent, Offset, Parsed, Point, Reading, TimeSpan

DATE_ORDERS = ("auto", "mdy", "dmy")
_AFTER_IN = re.compile(r"\bin $")
_AFTER_OVER = re.compile(r"\b(?:for|over|within) $")
_BOUNDED_BY = re.compile(r" (?:ended|ending|before|after|following)\b")
_SAME_OCCASION = re.compile(r"[^.;,\n]{0,24} on ")
_OF_EVENT = re.compile(r" (?:before|after|of) [a-z]")
_COMPARED = re.compile(r"\b(?:from|than|with) $")
_AFTER_AT = re.compile(r"(?:\bat|@) $")
_BEFORE_AGE = re.compile(r"\bage(?:d| of)? $")
_MILITARY = re.compile(r"(?:[01]\d|2[0-3])[0-5]\d(?: ?(?:hours|hrs?|h))?")


def check_date_order(date_order: str) -> None:
    if date_order not in DATE_ORDERS:
        raise ValueError(f"date_order is {date_order!r}; expected 'auto', 'mdy' or 'dmy'")


def _document_time(dct: str | None) -> tuple[Period, int | None]:
    if dct is None:
        return UNKNOWN_DAY, None
    moment = datetime.fromisoformat(dct)
    begin = seconds_at(moment.year, moment.month, moment.day)
    begin += moment.hour * 3600 + moment.minute * 60 + moment.second
    zone = moment.utcoffset()
    period = Period("second" if "T" in dct else "day", begin)
    return period, None if zone is None else int(zone.total_seconds())


def document_reading(dct: str | None) -> Reading:
    """The document's date itself. Its extent is the whole day, even if a time of day is given."""
    day = _document_time(dct)[0].enclosing("day")
    kind = "TIME" if dct and "T" in dct else "DATE"
    return Reading(kind, dct or day.value, extent=Extent(day.frame, day.begin, day.end))


def normalize(
    text: str,
    spans: Sequence[TimeSpan],
    *,
    dct: str | None,
    directions: Sequence[str | None],
    date_order: str = "auto",
    guessed: Collection[int] = (),
) -> list[Reading]:
    """One Reading for each span, which must be in reading order.

    `dct` comes from `parse_document_date`. `directions` holds "past", "future" or None for each
    span, from the tense of the event that it dates. For the spans in `guessed` it is only that of
    an event nearby, which a near month or day outweighs.
    """
    check_date_order(date_order)
    folded = fold(text)
    parsed = [parse(folded[span.start : span.end]) for span in spans]
    parsed, unsettled = _settle_order(parsed, date_order)
    if unsettled is not None:
        warnings.warn(
            f"{text[spans[unsettled].start : spans[unsettled].end]!r} may have the day or the "
            "month first, so both readings are in `candidates`. Set date_order to 'dmy' or 'mdy' "
            "to choose.",
            stacklevel=2,
        )
    for i in range(1, len(spans)):
        if joins_range(folded, spans[i - 1], spans[i]):
            parsed[i - 1], parsed[i] = borrow(parsed[i - 1], parsed[i])
        elif _SAME_OCCASION.fullmatch(folded, spans[i - 1].end, spans[i].start):
            parsed[i - 1] = lend_day(parsed[i - 1], parsed[i])
    parsed = [
        _after_preposition(folded, *item) for item in zip(spans, parsed, directions, strict=True)
    ]
    now, document_zone = _document_time(dct)
    resolver = Resolver(now)
    contexts = read_contexts(folded, spans, parsed, directions, now)
    for i in guessed:
        contexts[i] = replace(contexts[i], is_guess=True)
    readings = []
    for span, value, context in zip(spans, parsed, contexts, strict=True):
        if isinstance(value, Point) and value.number is None:
            readings.append(_read_point(value, context, resolver))
        elif isinstance(value, Duration):
            readings.append(_read_duration(value, span.type))
        else:
            readings.append(value if isinstance(value, Reading) else Reading(span.type, None))
    zones = [value.zone if isinstance(value, Point) else None for value in parsed]
    return align_zones(readings, zones, document_zone)


def _settle_order(
    parsed: list[Parsed | None], date_order: str
) -> tuple[list[Parsed | None], int | None]:
    """Read 03/04 by the setting or the other dates. Also gives the first that stays open."""
    orders = [value.order if isinstance(value, Point) else None for value in parsed]
    if "open" not in orders:
        return parsed, None
    proven = {"mdy", "dmy"}.intersection(orders) if date_order == "auto" else {date_order}
    if len(proven) != 1:
        return parsed, orders.index("open")
    return [
        replace(swapped(value) if "dmy" in proven else value, order=None)
        if isinstance(value, Point) and value.order == "open"
        else value
        for value in parsed
    ], None


def _after_preposition(
    folded: str, span: TimeSpan, value: Parsed | None, direction: str | None
) -> Parsed | None:
    """The word before a span can change it: "will open in [two weeks]", "left at [six]"."""
    before = max(span.start - 8, 0), span.start
    if isinstance(value, Duration) and direction == "future" and _AFTER_IN.search(folded, *before):
        is_counted = value.amounts[0].size and not folded.startswith("the", span.start)
        if is_counted and value.least is None:
            return Point(offset=Offset(value.amounts, 1, "document"), mod=value.mod)
    if isinstance(value, Point) and value.unit and value.step and not value.names_time:
        is_spanned = folded.startswith("the next", span.start) and _AFTER_OVER.search(
            folded, *before
        )
        if is_spanned or (value.step.anchor == "either" and _BOUNDED_BY.match(folded, span.end)):
            return parse(f"1 {value.unit}")
    if isinstance(value, Point) and value.offset and _COMPARED.search(folded, *before):
        is_from_story = value.offset.origin == "story" and value.offset.sign < 0
        if is_from_story:  # "up from a year earlier" in news
            return replace(value, offset=replace(value.offset, origin="either"))
    part = value.day_part if isinstance(value, Point) else None
    if part and value == Point(day_part=part) and _OF_EVENT.match(folded, span.end):
        return Reading("TIME", f"XXXX-XX-XXT{part}")
    if _AFTER_AT.search(folded, *before) and _MILITARY.fullmatch(folded, span.start, span.end):
        return parse(folded[span.start : span.start + 4] + "h")
    if isinstance(value, Point) and (number := value.number) is not None:
        if span.type == "DURATION" or _BEFORE_AGE.search(folded, *before):
            return Duration((Amount(number, "year"),))
        if span.type == "TIME" or _AFTER_AT.search(folded, *before):
            return Point(clock=Clock(number * 3600, half_known=not 1 <= number <= 12))
    return value


def _read_duration(duration: Duration, tagged_type: str) -> Reading:
    kind = "SET" if tagged_type == "SET" else "DURATION"
    value = duration_value(duration.amounts)
    if duration.least is None:
        return Reading(kind, value, duration.mod)
    unit = duration.amounts[0].unit
    ends = duration_value((Amount(duration.least, unit),)), value
    return Reading(kind, duration_value((Amount(None, unit),)), duration.mod, candidates=ends)


def _read_point(point: Point, context: Context, resolver: Resolver) -> Reading:
    kind = "TIME" if point.names_time else "DATE"
    if point.order == "open":
        days = [resolver.resolve(reading, context) for reading in (point, swapped(point))]
        if all(days):
            values = [_written(day, point, point.clock) for day in days if day]
            year = values[0][:4] if values[0][:4] == values[1][:4] else "XXXX"
            resolver.lose_day(days[0] if year != "XXXX" else None)
            return Reading(kind, f"{year}-XX-XX{values[0][10:]}", point.mod, None, tuple(values))
    period = resolver.resolve(point, context)
    if period is None or (point.clock and point.clock.seconds > DAY):
        return Reading(kind, None, point.mod)
    if abs(period.year) > 9999:
        return Reading(kind, "PAST_REF" if period.year < 0 else "FUTURE_REF")
    if point.names_time and not period.fixes("day"):
        point = replace(point, clock=None, day_part=None)
        kind = "DATE"
    elif point.names_time:
        period = period.enclosing("day")
    clock = point.clock and resolver.settle_half(point.clock, period)
    value = _written(period, point, clock)
    candidates: tuple[str, ...] = ()
    if clock and not clock.half_known and clock.seconds < 7 * 3600:
        afternoon = clock._replace(seconds=clock.seconds + DAY // 2)
        candidates = value, _written(period, point, afternoon)
        point = replace(point, mod=None)
    elif clock:
        period = period.at(clock.unit, period.begin + clock.seconds)
    if period.frame:
        resolver.move_to(period, point, context)
    kind = "TIME" if "T" in value else "DATE"
    return Reading(kind, value, point.mod, extent_of(period, point), candidates)


def _written(period: Period, point: Point, clock: Clock | None) -> str:
    if not clock:
        return period.value + (f"T{point.day_part}" if point.day_part else "")
    value = period.value + clock_value(clock.seconds, clock.unit)
    value += f".{clock.fraction}" if clock.fraction else ""
    if not point.zone:
        return value + ("Z" if point.zone == 0 else "")
    return f"{value}{'-' if point.zone < 0 else '+'}{clock_value(abs(point.zone), 'minute')[1:]}"

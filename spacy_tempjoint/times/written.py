"""Dates that a user supplies, as opposed to dates in the text."""

import re
from datetime import date, datetime

from .lexicon import fold
from .match import reconcile
from .normalize import check_date_order, normalize
from .parse import parse
from .values import Point, TimeSpan

_BOUND = re.compile(r"\b(?:before|after|since|until|by|not)\b")


def parse_document_date(value: str | date | datetime) -> str:
    """An ISO string, a date or a datetime as "2023-06-14" or "2023-06-14T09:30:00+02:00"."""
    if isinstance(value, str):
        written = value.strip()
        try:
            has_time = any(separator in written for separator in "Tt ")
            value = (datetime if has_time else date).fromisoformat(written)
        except ValueError as error:
            reason = "" if "isoformat" in str(error) else f" ({error})"
            raise ValueError(
                f"The document's date {written!r} is not a complete ISO 8601 date{reason}. "
                "Write it like '2023-06-14' or '2023-06-14T09:30'."
            ) from None
    if not isinstance(value, date):
        raise TypeError(
            f"The document's date is {value!r}, of type {type(value).__name__}. "
            "Expected an ISO string such as '2023-06-14', a date or a datetime."
        )
    if value != value:  # pandas' NaT is a datetime
        raise ValueError(f"The document's date is {value!r}. Use None for an unknown date.")
    return value.isoformat(timespec="seconds") if isinstance(value, datetime) else value.isoformat()


def parse_written_date(text: str, date_order: str = "auto") -> str:
    """A complete date in any common spelling, in the form that `parse_document_date` gives."""
    check_date_order(date_order)
    text = text.strip()
    point = parse(fold(text))
    example = "Write it like '2023-06-14' or '14 June 2023'."
    if not isinstance(point, Point) or point.mod or _BOUND.search(fold(text)):
        raise ValueError(f"{text!r} is not a date. {example}")
    is_day = (point.month is not None and point.day is not None) or point.holiday
    if point.year is None or not (is_day or (point.weekday and point.year_part)):
        raise ValueError(f"{text!r} is not a complete date with a year, month and day. {example}")
    if point.order == "open" and date_order == "auto":
        raise ValueError(
            f"{text!r} may have the day or the month first. Set date_order to 'dmy' or 'mdy', "
            "or write it year first, like '2023-06-14'."
        )
    whole = TimeSpan(0, len(text), "DATE")
    if len(reconcile(text, [whole])) > 1:
        raise ValueError(f"{text!r} holds more than one date. {example}")
    value = normalize(text, [whole], dct=None, directions=[None], date_order=date_order)[0].value
    if value is None or point.year < 0:
        raise ValueError(f"{text!r} is not a date in the calendar from AD 1 to 9999. {example}")
    has_clock = point.clock and "T24" not in value
    return parse_document_date(value if has_clock else value.partition("T")[0])

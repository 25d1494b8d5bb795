"""Time expressions, in three steps: match them, parse each into a typed value, resolve it."""

from .match import reconcile
from .normalize import document_reading, normalize
from .values import Extent, Reading, TimeSpan
from .written import parse_document_date, parse_written_date

__all__ = [
    "Extent",
    "Reading",
    "TimeSpan",
    "document_reading",
    "normalize",
    "parse_document_date",
    "parse_written_date",
    "reconcile",
]

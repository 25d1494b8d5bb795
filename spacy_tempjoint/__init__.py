"""What happened, when, and in what order: events, times and timelines for spaCy."""

from pathlib import Path

from .api import extract, make_doc, render, to_dict
from .extensions import register_extensions
from .records import Event, Fluent, Timex, TLink

SMALL_MODEL = Path(__file__).parent / "weights" / "small"
"""The default model, as a spaCy pipeline."""

__all__ = [
    "SMALL_MODEL",
    "Event",
    "Fluent",
    "TLink",
    "Timex",
    "extract",
    "make_doc",
    "render",
    "to_dict",
]

register_extensions()

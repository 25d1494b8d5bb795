"""What happened, when, and in what order: events, times and timelines for spaCy."""

from importlib import import_module
from pathlib import Path
from typing import Any

from .api import extract, make_doc, render, to_dict
from .extensions import register_extensions
from .records import Event, Fluent, Timex, TLink

SMALL_MODEL = Path(__file__).parent / "weights" / "small"
"""The default model, as a spaCy pipeline."""
LARGE_MODEL = SMALL_MODEL.with_name("large")
"""The large model's adapters and heads, as a spaCy pipeline."""

_IMPORTED_ON_USE = {
    "InputError": "formats.entries",
    "evaluate_labels": "training.own",
    "finetune": "training.own",
    "read_docs": "formats.documents",
    "read_labels": "training.own",
    "to_rows": "formats.rows",
    "to_spans": "formats.spans",
    "to_table": "formats.table",
    "to_timeml": "formats.timeml_writer",
    "write_docs": "formats.writing",
}

__all__ = [
    "LARGE_MODEL",
    "SMALL_MODEL",
    "Event",
    "Fluent",
    "TLink",
    "Timex",
    "extract",
    "make_doc",
    "render",
    "to_dict",
    *_IMPORTED_ON_USE,
]


def __getattr__(name: str) -> Any:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_IMPORTED_ON_USE[name]}", __name__), name)


register_extensions()

"""Turns one input record into output or an error, for the command line's and Spark's workers."""

import gc
import warnings
from functools import cache
from typing import NamedTuple, cast

import spacy

from .formats.destination import Part
from .formats.documents import entry_doc
from .formats.entries import Entry, InputError, as_option
from .formats.writing import encode
from .pipeline.tempjoint import TempJoint

_MOST_STRINGS = 40_000

Item = Entry | InputError


class Job(NamedTuple):
    """The output format, and the settings of the component."""

    format: str
    model: str = "small"
    scheme: str = "default"
    min_score: float = 0.0
    date_order: str = "auto"
    threads: int = 1
    base: str | None = None


class Result(NamedTuple):
    outcome: Part | InputError
    warnings: tuple[str, ...] = ()


class _Extractor:
    def __init__(self, job: Job) -> None:
        settings = job._asdict()
        self.format = settings.pop("format")
        self.nlp = spacy.blank("en")
        self.component = cast(TempJoint, self.nlp.create_pipe("tempjoint", config=settings))
        _ = self.component.pipeline  # A bad model stops the run before any document fails on it.

    def __call__(self, item: Item) -> Result:
        if isinstance(item, InputError):
            return Result(item)
        # A vocabulary keeps every word that it has seen.
        if len(self.nlp.vocab.strings) > _MOST_STRINGS:
            self.nlp = spacy.blank("en")
            gc.collect()  # The old one is in a cycle, and too old for Python to look at soon.
        try:
            with warnings.catch_warnings(record=True) as caught:
                part = encode(self.component(entry_doc(self.nlp, item)), item.id, self.format)
        except Exception as error:  # One document must not end a run of many.
            return Result(InputError(item.place, f"{type(error).__name__}: {error}"))
        messages = [as_option(str(warning.message)) for warning in caught]
        messages += [] if item.text.strip() else ["The text is empty."]
        return Result(part, tuple(f"{item.place}: {message}" for message in messages))


load_extractor = cache(_Extractor)

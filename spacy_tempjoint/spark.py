"""Runs the pipeline on a PySpark DataFrame. This module needs the `spark` extra."""

from functools import partial
from typing import Any

from .extractor import Job, load_extractor
from .formats.entries import InputError
from .formats.fields import make_entry

try:
    from pyspark.sql import DataFrame, functions
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "spacy_tempjoint.spark needs PySpark. Install spacy-tempjoint with its 'spark' extra."
    ) from error

_MENTION = "id: string, text: string, start: int, end: int"
RESULTS = f"""
    dct string,
    events array<struct<
        {_MENTION}, score: double, event_class: string, tense: string, aspect: string,
        polarity: string, modality: string, status: string, rank: double, phrase: string,
        sentence_start: int, sentence_end: int, time: string, date: string,
        earliest: string, latest: string>>,
    timexes array<struct<
        {_MENTION}, type: string, value: string, mod: string,
        time_begin: string, time_end: string, candidates: array<string>>>,
    tlinks array<struct<source: string, target: string, label: string, score: double>>,
    timeline array<string>,
    exact boolean
"""
"""The columns that hold what was found, with the names of the JSONL output."""
_OUTCOME = "line string, warnings array<string>, error string"
_ROW = "row"


def extract_frame(
    frame: DataFrame,
    *,
    id_column: str = "id",
    text_column: str = "text",
    date_column: str | None = "date",
    **settings: Any,
) -> DataFrame:
    """A row for each row of `frame`: its id, the columns of `RESULTS`, `warnings` and `error`.

    A bad row has a message in `error` and nulls for its results. `settings` are those of the
    `tempjoint` component. Each worker process loads the model once.
    """
    job = Job("jsonl", **settings)
    load_extractor(job)  # A bad setting fails here and not on every executor.
    date = functions.lit(None) if date_column is None else frame[date_column]
    # Spark would otherwise call the function again for each field that is read.
    annotate = functions.udf(partial(_annotate, job), _OUTCOME, useArrow=False).asNondeterministic()
    outcomes = frame.select(
        frame[id_column], annotate(frame[text_column], date.cast("string")).alias("outcome")
    )
    results = functions.from_json("outcome.line", RESULTS).alias("results")
    return outcomes.select(id_column, results, "outcome").select(
        id_column, "results.*", "outcome.warnings", "outcome.error"
    )


def _annotate(job: Job, text: Any, date: str | None) -> tuple[str | None, list[str], str | None]:
    entry = make_entry(_ROW, {"text": text, "date": date}, job.date_order)
    outcome, messages = load_extractor(job)(entry)
    if isinstance(outcome, InputError):
        return None, [], _as_setting(outcome.problem)
    warnings = [_as_setting(message.removeprefix(f"{_ROW}: ")) for message in messages]
    return outcome.content.decode(), warnings, None


def _as_setting(message: str) -> str:
    return message.replace("Set --date-order", "Set date_order")

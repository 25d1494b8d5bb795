"""`tempjoint extract`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from tqdm import tqdm
from typer import Argument, Option

from ..extractor import Item, Job, Result, load_extractor
from ..formats.destination import Destination, Part
from ..formats.entries import INPUT_FORMATS, InputError, ReadOptions
from ..formats.files import STANDARD_STREAM
from ..formats.reading import Inputs
from ..formats.writing import FORMATS, choose_format, write_parts
from ..labels import SCHEMES
from .options import DateOrder, Encoding, Model
from .reporting import Report, reporting
from .resume import Progress
from .workers import run

_PROGRESS_DELAY = 1.0


def _column(holds: str, default: str) -> object:
    return Option(
        metavar="NAME", help=f"The CSV column or JSONL key of {holds}. [default: {default}]"
    )


def extract(
    paths: Annotated[
        list[Path],
        Argument(metavar="PATH", readable=False, help="Files, folders, or - for standard input."),
    ],
    date: Annotated[
        str | None,
        Option(
            "--date", metavar="DATE", help="When documents with no date of their own were written."
        ),
    ] = None,
    format: Annotated[
        str | None,
        Option(
            "--format", "-f", metavar="|".join(FORMATS), help="[default: by --output, or table]"
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A file, or for TimeML a folder. [default: standard output]"),
    ] = None,
    input_format: Annotated[
        str | None, Option(metavar="|".join(INPUT_FORMATS), help="[default: by suffix, or text]")
    ] = None,
    encoding: Encoding = None,
    text_column: Annotated[str | None, _column("the text", "text")] = None,
    id_column: Annotated[str | None, _column("the id", "id")] = None,
    date_column: Annotated[str | None, _column("the date", "date")] = None,
    manifest: Annotated[
        Path | None,
        Option(help="A CSV with columns file and date. [default: a folder's manifest.csv]"),
    ] = None,
    name_dates: Annotated[bool, Option(help="Take a text file's date from its name.")] = True,
    model: Model = "small",
    base: Annotated[
        str | None, Option(metavar="FOLDER", help="A copy of the large model's base encoder.")
    ] = None,
    scheme: Annotated[
        str, Option(metavar="|".join(SCHEMES), help="Whose habits of labelling to follow.")
    ] = "default",
    min_score: Annotated[float, Option(min=0, max=1, help="Drop links that score less.")] = 0.0,
    date_order: DateOrder = "auto",
    threads: Annotated[int, Option(min=1, help="Of the encoder, in each worker.")] = 1,
    workers: Annotated[int, Option(min=1, help="Processes. One for each core is fastest.")] = 1,
    resume: Annotated[
        bool, Option("--resume", help="Go on with a JSONL run that was stopped.")
    ] = False,
) -> None:
    """Find the events, times and links in documents."""
    with reporting() as report:
        output = None if str(output) == STANDARD_STREAM else output
        format = choose_format(format, output)
        job = Job(format, model, scheme, min_score, date_order, threads, base)
        options = ReadOptions(
            input_format=input_format,
            encoding=encoding,
            date=date,
            date_order=date_order,
            text_column=text_column,
            id_column=id_column,
            date_column=date_column,
            manifest=manifest,
            name_dates=name_dates,
        )
        _extract(Inputs(paths, options), job, output, workers, resume, report)


def _extract(
    inputs: Inputs, job: Job, output: Path | None, n_workers: int, resume: bool, report: Report
) -> None:
    destination = Destination(output, inputs.paths, is_resumable=job.format == "jsonl")
    is_resumable = destination.is_resumable and destination.is_file
    is_on_screen = output is None and sys.stdout.isatty()
    if resume and not is_resumable:
        raise ValueError("--resume needs JSONL and a file, such as --output results.jsonl.")
    if is_on_screen and job.format in ("html", "docbin"):
        raise ValueError(f"Name a file for {job.format} with --output.")
    load_extractor(job)
    with ExitStack() as stack:
        items: Iterable[Item] = inputs
        n_done = 0
        if is_resumable:
            progress = Progress(destination.partial, job, resume=resume)
            stack.callback(progress.tidy)
            items, n_done = progress.remaining(inputs), progress.n_done
        results = tqdm(
            run(job, items, n_workers),
            total=inputs.n_documents,
            initial=n_done,
            unit=" documents",
            miniters=1,
            delay=_PROGRESS_DELAY,
            leave=False,
            disable=is_on_screen or not sys.stderr.isatty(),
        )
        stack.enter_context(results)
        try:
            write_parts(_successes(results, n_done, report), destination, job.format)
        except _NothingReadError:
            return


class _NothingReadError(Exception):
    """Every record was bad, so an earlier output should stay as it is."""


def _successes(results: Iterable[Result], n_done: int, report: Report) -> Iterator[Part]:
    for outcome, warnings in results:
        for warning in warnings:
            report.warn(warning)
        if isinstance(outcome, InputError):
            report.error(outcome)
        else:
            n_done += 1
            yield outcome
    if not n_done and report.n_errors:
        raise _NothingReadError
    if report.n_errors:
        report.say(f"Documents done: {n_done}. Errors: {report.n_errors}.")
    elif not n_done:
        report.warn("The input holds no documents.")

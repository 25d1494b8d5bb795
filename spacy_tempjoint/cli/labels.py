"""`tempjoint convert`, `finetune` and `evaluate`: the commands on users' own labels."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..formats.destination import Destination
from ..training.finetune_defaults import LEARN_RATE, REHEARSAL, STEPS
from .options import DateOrder, Encoding, Model
from .reporting import Report, reporting

if TYPE_CHECKING:
    from ..training.own import Labelled

LabelPaths = Annotated[
    list[Path],
    Argument(metavar="PATH", help="TimeML, brat or JSONL files, converted files, or folders."),
]
Meanings = Annotated[
    list[str] | None,
    Option(
        "--map",
        metavar="NAME=MEANING",
        help="What a label of yours means, as in CONTAINS=INCLUDES or Drug=EVENT. Repeat it.",
    ),
]
Partial = Annotated[
    list[str] | None,
    Option(metavar="events|times", help="A layer of which only some mentions are labelled."),
]


def _read(
    paths: list[Path],
    meanings: list[str] | None,
    partial: list[str] | None,
    encoding: str | None,
    date_order: str,
    report: Report,
) -> Labelled:
    from ..training.own import read_labels

    mapping = {}
    for item in meanings or ():
        name, equals, mapping[name] = item.partition("=")
        if not equals:
            raise ValueError(f"--map takes NAME=MEANING, such as CONTAINS=INCLUDES; got {item!r}.")
    labelled = read_labels(
        paths, mapping=mapping, partial=partial or (), encoding=encoding, date_order=date_order
    )
    for warning in labelled.warnings:
        report.warn(f"{warning} Left out.")
    for error in labelled.errors:
        report.error(error)
    return labelled


def convert(
    paths: LabelPaths,
    output: Annotated[Path, Option("--output", "-o", help="The .spacy file to write.")],
    meanings: Meanings = None,
    partial: Partial = None,
    encoding: Encoding = None,
    date_order: DateOrder = "auto",
) -> None:
    """Check labelled files, and write them as training data."""
    with reporting() as report:
        if output.suffix != ".spacy":
            raise ValueError(f"The output's name must end in .spacy; got {str(output)!r}.")
        labelled = _read(paths, meanings, partial, encoding, date_order, report)
        print(labelled.summary())
        if labelled.golds:
            labelled.to_disk(output)
        elif not report.n_errors:
            report.error("The input holds no documents.")


def finetune(
    paths: LabelPaths,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the new model.")],
    dev: Annotated[
        Path | None,
        Option(help="Labels to score along the way. [default: ten of the training documents]"),
    ] = None,
    model: Model = "small",
    steps: Annotated[int, Option(min=1, help="Updates, of about 1,000 words each.")] = STEPS,
    learn_rate: Annotated[float, Option(help="At its highest.")] = LEARN_RATE,
    rehearsal: Annotated[
        float, Option(help="The part of the text that is generated, against forgetting.")
    ] = REHEARSAL,
    meanings: Meanings = None,
    partial: Partial = None,
    encoding: Encoding = None,
    date_order: DateOrder = "auto",
) -> None:
    """Train a model further on your labels."""
    from ..training import own

    with reporting() as report:
        reading: Any = meanings, partial, encoding, date_order, report
        labelled, held_out = _read(paths, *reading), _read([dev], *reading) if dev else None
        if report.n_errors:
            return
        print(labelled.summary())
        if held_out is None:
            print("With no --dev, the scores below are on training documents.")
        settings: Any = {"steps": steps, "learn_rate": learn_rate, "rehearsal": rehearsal}
        own.finetune(labelled, output, dev=held_out, model=model, **settings)
        print(f"Wrote the model. Use it with --model {output} or config={{'model': '{output}'}}.")


def evaluate(
    paths: LabelPaths,
    model: Model = "small",
    output: Annotated[
        Path | None, Option("--output", "-o", help="A JSON file for the scores.")
    ] = None,
    meanings: Meanings = None,
    partial: Partial = None,
    encoding: Encoding = None,
    date_order: DateOrder = "auto",
) -> None:
    """Score a model on your labels."""
    from ..training.evaluate import print_scores
    from ..training.own import evaluate_labels

    with reporting() as report:
        labelled = _read(paths, meanings, partial, encoding, date_order, report)
        destination = Destination(output, labelled.paths)
        if report.n_errors:
            return
        scores = evaluate_labels(labelled, model)
        print_scores(f"{model}, on {len(labelled.golds)} documents", scores)
        if output:
            destination.write([json.dumps(scores, indent=2).encode()])

"""The steps that `project.yml` runs around `spacy train`."""

from pathlib import Path

import typer

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)


@app.command()
def fetch(sources: Path, corpora: Path) -> None:
    """Download the corpora that SOURCES lists into CORPORA, and check them."""
    from .fetch import fetch_corpora

    fetch_corpora(sources, corpora)


@app.command()
def convert(passages: Path, output: Path, corpora: str = "", generated: int = 30000) -> None:
    """Write training, dev and test data. Without --corpora, only the model-labelled text."""
    from .convert import convert

    convert(Path(corpora) if corpora else None, passages, generated, output)


@app.command()
def label(
    corpora: Path, prose: Path, data: Path, output: Path, teachers: list[str], workers: int = 1
) -> None:
    """Score unlabelled text with TEACHERS, for distillation. It goes on where it stopped."""
    from .distillation.labelling import label_texts
    from .distillation.texts import unlabelled_texts

    label_texts(teachers, unlabelled_texts(corpora, prose, data), output, workers)


@app.command()
def distil(
    start: Path,
    taught: Path,
    output: Path,
    steps: int = 10000,
    learn_rate: float = 0.0005,
    labelled_words: int = 1000,
    neurons: int | None = None,
    keep: float = 0.0,
    workers: int = 1,
) -> None:
    """Go on training START. Each step has a file of TAUGHT, and some labelled words.

    The result is averaged with START, which gets the share --keep. Run again after a stop, it goes
    on from its last checkpoint.
    """
    from .distillation.student import distil

    distil(
        start,
        taught,
        output,
        steps=steps,
        learn_rate=learn_rate,
        labelled_words=labelled_words,
        neurons=neurons,
        keep=keep,
        workers=workers,
    )


@app.command()
def export(trained: Path, output: Path) -> None:
    """Write a trained pipeline with its encoder as int8 ONNX, or with its adapters alone."""
    from .export import export_pipeline

    export_pipeline(trained, output)


@app.command()
def calibrate(exported: Path, dev: Path) -> None:
    """Fit the link scores of an exported pipeline to dev data."""
    from .calibration import calibrate

    calibrate(exported, dev)


@app.command()
def evaluate(model: str, data: Path, output: Path | None = None) -> None:
    """Score a model on each .spacy file of DATA."""
    from .evaluate import evaluate

    evaluate(model, data, output)


@app.command()
def cases(model: str, folder: Path) -> None:
    """Print the share of the short cases in FOLDER that hold."""
    import spacy

    from .cases import check_cases

    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint", config={"model": model})
    for name, results in check_cases(nlp, folder).items():
        print(f"{name}: {sum(holds for _, holds in results)} of {len(results)}")


if __name__ == "__main__":
    app()

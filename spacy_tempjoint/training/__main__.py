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
def export(trained: Path, output: Path) -> None:
    """Write a trained pipeline with its encoder as int8 ONNX."""
    from .export import export_pipeline

    export_pipeline(trained, output)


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

"""The steps of the `hovy2012` workflow, apart from `spacy train`."""

from pathlib import Path

import typer

from ... import SMALL_MODEL
from .compare import FILES
from .compare import compare as compare_linkers
from .experiments import plot_curves, run_experiments
from .page import Table, markdown, write_tables

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)


@app.command()
def experiments(
    config: Path, corpora: Path, data: Path = Path("data"), page: Path | None = None
) -> None:
    """Cross-validate with the settings of CONFIG. --page gets the tables and the plot."""
    tables, findings = run_experiments(config, corpora, data)
    _show(tables, page)
    if page:
        plot_curves(findings, page.parent / "images" / f"{page.stem}-curves.png")


@app.command()
def compare(
    kernel_pipeline: Path,
    model: Path = SMALL_MODEL,
    data: Path = Path("data"),
    split: str = "test",
    page: Path | None = None,
) -> None:
    """Score the linker of KERNEL_PIPELINE and those of --model on the dev or test split."""
    if split not in FILES:
        raise typer.BadParameter(f"--split must be {' or '.join(FILES)}; got {split!r}.")
    _show({f"comparison, {split}": compare_linkers(kernel_pipeline, model, data, split)}, page)


def _show(tables: dict[str, Table], page: Path | None) -> None:
    print("\n\n".join(map(markdown, tables.values())))
    if page:
        write_tables(page, tables)


if __name__ == "__main__":
    app()

"""The steps of the `han2019` workflows in `project.yml`."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)

Seeds = Annotated[int, typer.Option(min=1, help="How many seeds, counted from 0.")]


@app.command()
def convert(
    corpora: Path,
    data: Path,
    limit: Annotated[int | None, typer.Option(min=1, help="Documents in each split.")] = None,
) -> None:
    """Write the paper's splits of TB-Dense and MATRES."""
    from .corpus import convert

    convert(corpora, data, limit)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    configs: Path,
    data: Path,
    trained: Path,
    results: Path,
    cache: Path,
    seeds: Seeds = 1,
) -> None:
    """Train and score each model that RESULTS lacks. Further options override every config."""
    from spacy.cli._util import parse_config_overrides

    from .runs import Experiment

    settings = parse_config_overrides(context.args)
    Experiment(configs, data, trained, results, cache, settings).run_all(seeds)


@app.command()
def report(results: Path, page: Path, seeds: Seeds = 1) -> None:
    """Write the tables into the Markdown file PAGE, and the plot beside it."""
    from .report import write_page
    from .results import Results

    write_page(Results(results, seeds), page)


if __name__ == "__main__":
    app()

"""The `tempjoint` command."""

import typer

from .extract import extract
from .labels import convert, evaluate, finetune

app = typer.Typer(
    help="What happened, when, and in what order.",
    add_completion=False,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (extract, convert, finetune, evaluate):
    app.command()(command)


def main() -> None:
    app(prog_name="tempjoint")

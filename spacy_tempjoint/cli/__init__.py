"""The `tempjoint` command."""

import typer

from .extract import extract

app = typer.Typer(
    help="What happened, when, and in what order.",
    add_completion=False,
    pretty_exceptions_enable=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback()(lambda: None)
for command in (extract,):
    app.command()(command)


def main() -> None:
    app(prog_name="tempjoint")

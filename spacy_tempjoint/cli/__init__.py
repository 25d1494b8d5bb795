"""The `tempjoint` command."""

import json
import sys
from pathlib import Path

import typer

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)


@app.callback()
def tempjoint() -> None:
    """What happened, when, and in what order."""


@app.command()
def extract(paths: list[str], date: str | None = None, format: str = "table") -> None:
    """Find the events, times and links in text files, or in standard input (-)."""
    from .. import api
    from ..formats.table import to_table
    from ..times import parse_written_date

    for path in paths:
        data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
        doc = api.extract(data.decode("utf-8-sig"), date and parse_written_date(date))
        if format == "jsonl":
            print(json.dumps({"id": path} | api.to_dict(doc)))
        else:
            print(to_table(doc, path))


def main() -> None:
    app()

"""Writes tables into their places in a Markdown page."""

from pathlib import Path

from spacy.scorer import PRFScore

Table = list[list[str]]
"""A heading, then rows."""

_END = "<!-- end of table -->"


def prf_cells(counts: PRFScore) -> list[str]:
    return [f"{value:.3f}" for value in (counts.precision, counts.recall, counts.fscore)]


def markdown(table: Table) -> str:
    heading, *rows = (f"| {' | '.join(row)} |" for row in table)
    return "\n".join([heading, "|" + "---|" * len(table[0]), *rows])


def write_tables(page: Path, tables: dict[str, Table]) -> None:
    text = page.read_text(encoding="utf-8")
    for name, table in tables.items():
        marker = f"<!-- table: {name} -->"
        before, _, rest = text.partition(marker)
        _, end, after = rest.partition(_END)
        if not end:
            raise ValueError(f"{page} has no place for a table. Add the lines {marker} and {_END}.")
        text = f"{before}{marker}\n{markdown(table)}\n{end}{after}"
    page.write_text(text, encoding="utf-8")

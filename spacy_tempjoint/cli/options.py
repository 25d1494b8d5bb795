"""Options that several commands share."""

from typing import Annotated

from typer import Option

Model = Annotated[
    str, Option(metavar="NAME|FOLDER", help="A shipped model, or the folder of your own.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="Of the input, such as cp1252. [default: utf-8]")
]
DateOrder = Annotated[
    str, Option(metavar="auto|dmy|mdy", help="How to read 01/02/2024, in texts and in their dates.")
]

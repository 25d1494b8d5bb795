"""Messages on standard error, and the exit status."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import typer
from tqdm import tqdm

from ..formats.terminal import escape_controls

SOME_FAILED, NOT_RUN = 1, 2


class Report:
    def __init__(self) -> None:
        self.n_errors = 0

    def say(self, message: str) -> None:
        tqdm.write(escape_controls(message), file=sys.stderr)

    def warn(self, message: object, *_: object) -> None:
        self.say(f"warning: {message}")

    def error(self, error: object) -> None:
        self.n_errors += 1
        self.say(f"error: {error}")


@contextmanager
def reporting() -> Iterator[Report]:
    """Runs a command with one-line warnings and errors."""
    report = Report()
    try:
        with warnings.catch_warnings():
            warnings.showwarning = report.warn  # type: ignore[assignment]
            yield report
    except BrokenPipeError:
        raise
    except OSError as error:
        report.error(f"{error.filename}: {error.strerror}." if error.filename else error)
        raise typer.Exit(NOT_RUN) from None
    except ValueError as error:
        report.error(error)
        raise typer.Exit(NOT_RUN) from None
    if report.n_errors:
        raise typer.Exit(SOME_FAILED)

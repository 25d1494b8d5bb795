"""HyperRED's facts as fluents."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from ..times import TimeSpan, reconcile
from .gold import Gold, GoldFluent, GoldTime, Offsets, overlap

_ROLES = {"[k]start time": "start", "[k]end time": "end", "[k]point in time": "point"}
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_JOINS_PREVIOUS = re.compile(r"[,.;:)%'!?-]|s$")


def read_hyperred(path: Path) -> Iterator[Gold]:
    """Sentences with a time. Those that are not the value of a qualifier are found by pattern."""
    record: Any
    for number, record in enumerate(srsly.read_jsonl(path), 1):
        text, tokens = _join(record["sentences"][0])

        def offsets(first: int, last: int, tokens: list[Offsets] = tokens) -> Offsets:
            return tokens[first][0], tokens[last][1]

        facts: dict[tuple[str, Offsets, Offsets], dict[Offsets, str]] = {}
        for *ends, relation, qualifiers in record["relations"][0]:
            roles = facts.setdefault((relation[3:], offsets(*ends[:2]), offsets(*ends[2:])), {})
            roles |= {offsets(a, b): _ROLES[key] for a, b, key in qualifiers if key in _ROLES}
        times = _times(text, {span for roles in facts.values() for span in roles})
        fluents = [
            GoldFluent(*fact, tuple((time, _role(time, roles)) for time in times))
            for fact, roles in facts.items()
        ]
        if times and fluents:
            known = dict.fromkeys(times, GoldTime("DATE"))
            yield Gold(f"{path.stem}:{number}", text, times=known, fluents=fluents)


def _join(words: list[str]) -> tuple[str, list[Offsets]]:
    text, spans = "", []
    for word in words:
        if text and text[-1] not in "(-" and not _JOINS_PREVIOUS.fullmatch(word):
            text += " "
        spans.append((len(text), len(text) + len(word)))
        text += word
    return text, spans


def _times(text: str, qualifiers: set[Offsets]) -> list[Offsets]:
    years = [TimeSpan(*year.span(), "DATE") for year in _YEAR.finditer(text)]
    times = [(time.start, time.end) for time in reconcile(text, years)]
    for qualifier in sorted(qualifiers):
        if not any(overlap(qualifier, time) for time in times):
            times.append(qualifier)
    return sorted(times)


def _role(time: Offsets, roles: dict[Offsets, str]) -> str:
    return next((role for span, role in roles.items() if overlap(span, time)), "none")

"""Labelled passages from expanded frames."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from ..gold import Gold
from ..joining import join
from ..markup import parse_passage
from .grammar import Expansion
from .lexicon import doubtful_words, records

_TWIN_SHARE = 0.3
_PIECE_COUNTS = (1, 1, 1, 2, 2, 2, 3)
_REPAIRS = (
    (r"\\n", "\n"),
    (r" +", " "),
    (r"(?<=\[) | (?=[|\]])", ""),
    (r" (?=[,.;:)\n])|(?<=[\n(]) ", ""),
    (r",+(?=[,.;:)])", ""),
    (r"(?<![@\w/])a(?= \[?[aeio])", "an"),
)


def generate(n: int, seed: int) -> Iterator[Gold]:
    """`n` passages, the same for the same seed. Some neighbours differ only in a cue."""
    for number, gold in enumerate(islice(_passages(Random(seed)), n)):
        yield replace(gold, id=f"generated-{seed}-{number}")


def write_markup(frame: str, topic: str, seed: int, side: int) -> str:
    body, bars, fluents = Expansion(topic, seed, side).expand(frame).partition(" || ")
    for pattern, replacement in _REPAIRS:
        body = re.sub(pattern, replacement, body.strip())
    body = re.sub(
        r'(^|(?<!Inc|Ltd|\.\w\w|\w\.\w)(?<![|@])(?<!@\w)[.?!]"? |\n)["\[]*[a-z]',
        lambda m: m[0].upper(),
        body,
    )
    # The full stop of "a.m." also ends its sentence.
    body = re.sub(r"(\.\|[^\]]*\])\.", r"\1", body)
    return re.sub(r"\[[^\]]*\]|[\w-]+", _mark_doubtful, body) + bars + fluents


def _mark_doubtful(match: re.Match[str]) -> str:
    return f"[{match[0]}|~]" if match[0].lower() in doubtful_words() else match[0]


def _passages(rng: Random) -> Iterator[Gold]:
    topics = [name for name in records("topics_*.txt") if "." not in name]
    while True:
        topic = rng.choice(topics)
        seeds = [rng.getrandbits(64) for _ in range(rng.choice(_PIECE_COUNTS))]
        sides = rng.sample((0, 1), 2 if rng.random() < _TWIN_SHARE else 1)
        twins = [[write_markup("<passage>", topic, seed, side) for seed in seeds] for side in sides]
        for pieces in twins[: 1 if twins[0] == twins[-1] else 2]:
            gold = parse_passage(pieces[0])
            for piece in pieces[1:]:
                gold = join(gold, parse_passage(piece), rng)
            yield gold

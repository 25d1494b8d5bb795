"""Unlabelled text for the teachers: news, history, biography, reports, letters and stories."""

import random
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from ...formats.timeml_reader import read_timeml
from ...models.sentences import sentence_starts
from ..examples import excerpts, read_golds
from ..gold import Gold
from ..joining import join_some
from . import prose

_LONGEST = 1200
_CUED_CHARACTERS = range(30, 260)
_CUE = re.compile(
    r"\b(?:before|after(?:wards?)?|until|once|since|had|when|while|prior|following|ago|later"
    r"|earlier|then|during|because|by the time|as soon as|previously|ahead of|1\d\d\d|20\d\d"
    r"|yesterday|tomorrow|today|\w+day|(?:last|next) (?:week|month|year|night))\b",
    re.IGNORECASE,
)
_JOININGS = 3


def silver_files(corpora: Path, *, held_out: bool) -> list[Path]:
    """A third of the silver news is never trained on, for benchmarks."""
    paths = sorted((corpora / "tempeval3" / "silver").glob("*.tml"))
    return [path for i, path in enumerate(paths) if (i % 3 == 0) == held_out]


def unlabelled_texts(corpora: Path, folder: Path, data: Path) -> list[Gold]:
    """A shuffled mixture, the same each time. `folder` has the prose, and `data` is converted."""
    rng = random.Random(0)
    labelled = {path.stem: read_golds(path) for path in sorted(data.glob("*.spacy"))}
    news = [read_timeml(path).text for path in silver_files(corpora, held_out=False)]
    news += [gold.text for name in ("news", "wikiwars") for gold in labelled[name]]
    others = [*prose.reports(folder), *prose.letters_and_essays(folder)]
    sparse = [*prose.novels(folder), *prose.business_wires(folder)]
    texts = [
        # Twice, since it is cut differently each time.
        *_passages(news * 2, rng),
        *_passages(others, rng),
        *(gold for gold in _passages(sparse, rng) if len(_CUE.findall(gold.text)) > 1),
        *_cued_sentences([*news, *others, *prose.example_sentences(folder)]),
        *(Gold("", text) for text in prose.news_snippets(folder)),
        *labelled["generated"],
        *labelled["tweets"],
    ]
    for name in ("passages", "hyperred"):
        texts += labelled[name]
        for _ in range(_JOININGS - 1):
            texts += join_some(labelled[name], rng)
    rng.shuffle(texts)
    return texts


def _passages(texts: Iterable[str], rng: random.Random) -> Iterator[Gold]:
    for text in texts:
        for part in excerpts(Gold("", text), rng):
            if 0 < len(part.text.strip()) <= _LONGEST:
                yield Gold("", part.text.strip())


def _cued_sentences(texts: Iterable[str]) -> Iterator[Gold]:
    """Short sentences with a word that orders or dates events."""
    for text in texts:
        for start, end in pairwise([*sentence_starts(text), len(text)]):
            if end - start in _CUED_CHARACTERS and _CUE.search(text, start, end):
                yield Gold("", text[start:end].strip())

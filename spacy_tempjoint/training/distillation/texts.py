"""Unlabelled text for the teacher: news, history, biography, reports, letters and stories."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from ...formats.timeml_reader import read_timeml
from ...models.sentences import sentence_starts
from ..examples import read_golds
from ..gold import Gold
from ..joining import join_some

_PASSAGE_CHARACTERS = 560
_CUED_CHARACTERS = range(35, 200)
_CUE = re.compile(
    r"\b(?:before|after(?:wards?)?|until|once|since|had|when|while|prior|following|ago|later"
    r"|earlier|then|during|because|by the time|as soon as|previously|ahead of|1\d\d\d|20\d\d)\b",
    re.IGNORECASE,
)
# Its newspapers are left out: some are TimeBank's test documents.
_MASC_GENRES = {
    *("blog", "email", "essays", "ficlets", "fiction", "govt-docs", "journal", "letters"),
    *("non-fiction", "travel-guides"),
}
_TAG = re.compile(r"_\S+")
_SPACE_INSIDE = re.compile(r" (?=[,.;:!?%)]|n't|'\w{1,2}\b)|(?<=[($]) |(?<=\w-) ")
_SHARES = {"news": 20, "cued": 42, "prose": 10, "wikiwars": 3, "hyperred": 10, "generated": 15}
"""Of every hundred texts. Those of the first, third and fourth kind are some five times longer."""


def silver_files(corpora: Path, *, held_out: bool) -> list[Path]:
    """A third of the silver news is never trained on, for benchmarks."""
    paths = sorted((corpora / "tempeval3" / "silver").glob("*.tml"))
    return [path for i, path in enumerate(paths) if (i % 3 == 0) == held_out]


def unlabelled_texts(corpora: Path, prose: Path, data: Path) -> Iterator[Gold]:
    """A shuffled mixture, the same each time. `data` is the converted training data."""
    rng = random.Random(0)
    news = [read_timeml(path).text for path in silver_files(corpora, held_out=False)]
    others = list(_read_prose(prose))
    history = [gold.text for gold in read_golds(data / "wikiwars.spacy")]
    sources = {
        "news": list(_passages(news)),
        "cued": [*_cued_sentences(others), *_cued_sentences(news[::2])],
        "prose": [text for text in _passages(others) if _CUE.search(text.text)],
        "wikiwars": list(_passages(history)),
        "hyperred": list(join_some(read_golds(data / "hyperred.spacy"), rng)),
        "generated": read_golds(data / "generated.spacy"),
    }
    for texts in sources.values():
        rng.shuffle(texts)
    while names := [name for name in _SHARES if sources[name]]:
        yield sources[rng.choices(names, [_SHARES[name] for name in names])[0]].pop()


def _read_prose(folder: Path) -> Iterator[str]:
    for name in ("rural.txt", "science.txt"):
        # A title line, then a line for each paragraph.
        for report in re.split(r"\n\s*\n", (folder / name).read_text("latin-1"))[::2]:
            yield report.replace("\n", "\n\n", 1)
    for line in (folder / "categories.txt").read_text().splitlines():
        path, genre = line.rsplit(maxsplit=1)
        if genre in _MASC_GENRES:
            tagged = (folder / Path(path).name).read_text("utf-8", errors="replace")
            yield _SPACE_INSIDE.sub("", re.sub(r" \n(?!\n)", " ", _TAG.sub("", tagged)))


def _passages(texts: Iterable[str]) -> Iterator[Gold]:
    """Runs of whole sentences that about fill a window."""
    for text in texts:
        start = 0
        for last, end in pairwise([*sentence_starts(text), len(text), len(text) * 2 + 10**4]):
            if end - start > _PASSAGE_CHARACTERS and last > start:
                if last - start <= 2 * _PASSAGE_CHARACTERS and text[start:last].strip():
                    yield Gold("", text[start:last].strip())
                start = last


def _cued_sentences(texts: Iterable[str]) -> Iterator[Gold]:
    """Short sentences with a word that orders or dates events."""
    for text in texts:
        for start, end in pairwise([*sentence_starts(text), len(text)]):
            if end - start in _CUED_CHARACTERS and _CUE.search(text, start, end):
                yield Gold("", text[start:end].strip())

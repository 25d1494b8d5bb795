"""Writes the corpora and the model-labelled text as `train/`, `dev/` and `test/` folders."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..formats.timeml_reader import read_timeml
from .examples import write_golds
from .generated import generate
from .gold import Gold, overlap
from .hyperred import read_hyperred
from .markup import read_passages
from .news import read_news, timeml_gold

Entry = tuple[str, str, Gold]
"""A split, the name of a file in it, and a text."""

_WIKIWARS_SPLITS = {4: "test", 8: "test", 12: "test", 16: "test", 11: "dev", 15: "dev"}
# TIMEX2 takes in clauses and phrases that TIMEX3 leaves out, as in "the day the army left".
_BEYOND_TIMEX3 = re.compile(
    r"\b(?:of|after|before|as|when|that|in|for|since|from|into|following|prior|to)\s+(?:the\s+)?"
    r"(?!the\b|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|year|month|week|day|night|morning)"
    r"[a-z]",
    re.IGNORECASE,
)


# The news corpora count these as times, and the other texts seldom do.
_VAGUE_TIMES = re.compile(
    r"\b(?:now|currently|recent(?:ly)?|soon|the (?:time|past|future|moment))\b", re.IGNORECASE
)


def _with_vague_times_unsure(gold: Gold) -> Gold:
    spans = (match.span() for match in _VAGUE_TIMES.finditer(gold.text))
    gold.unsure += [span for span in spans if not any(overlap(span, time) for time in gold.times)]
    return gold


def corpus_entries(corpora: Path) -> Iterator[Entry]:
    for document in read_news(corpora):
        if document.split == "tbdense_test":
            yield "test", "tbdense", document.gold
        else:
            yield document.split, "platinum" if document.split == "test" else "news", document.gold
    for path in sorted((corpora / "wikiwars").glob("*.tml")):
        split = _WIKIWARS_SPLITS.get(int(path.name[:2]), "train")
        gold = timeml_gold(read_timeml(path))
        if split == "train":
            gold.unsure = [s for s in gold.times if _BEYOND_TIMEX3.search(gold.text, *s)]
            gold.times = {span: t for span, t in gold.times.items() if span not in gold.unsure}
        yield split, "wikiwars", gold
    for path in sorted((corpora / "tweets").glob("*.tml")):
        number = int(path.stem.removeprefix("train_"))
        split = "test" if number % 5 == 0 else "dev" if number % 10 == 1 else "train"
        yield split, "tweets", timeml_gold(read_timeml(path))
    # HyperRED's training file is not public. Its neighbouring sentences share an article, so
    # our dev set is one block of its test file.
    sentences = list(read_hyperred(corpora / "hyperred" / "test.json"))
    for i, gold in enumerate(sentences):
        yield "dev" if i < len(sentences) // 12 else "train", "hyperred", gold
    for gold in read_hyperred(corpora / "hyperred" / "dev.json"):
        yield "test", "hyperred", gold


def invented_entries(passages: Path, n_generated: int) -> Iterator[Entry]:
    for path in sorted(passages.glob("*.txt")):
        for i, gold in enumerate(read_passages(path)):
            yield "dev" if i % 10 == 9 else "train", "passages", _with_vague_times_unsure(gold)
    for gold in generate(n_generated, seed=0):
        yield "train", "generated", _with_vague_times_unsure(gold)


def convert(corpora: Path | None, passages: Path, n_generated: int, output: Path) -> None:
    files = defaultdict(list)
    entries = [
        *(corpus_entries(corpora) if corpora else ()),
        *invented_entries(passages, n_generated),
    ]
    for split, name, gold in entries:
        files[output / split / f"{name}.spacy"].append(gold)
    for path, golds in sorted(files.items()):
        write_golds(path, golds)
        print(f"{path}: {len(golds)} texts, {sum(len(gold.text.split()) for gold in golds)} words")

"""Reads the collections of `assets/prose.yml` as plain text, spelled as people write it."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

# Its newspapers are left out: some are TimeBank's test documents.
_MASC_GENRES = {
    *("blog", "email", "essays", "ficlets", "fiction", "govt-docs", "journal", "letters"),
    *("non-fiction", "travel-guides"),
}
_NOVELISTS = ("austen-persuasion", "bryant", "chesterton", "edgeworth")
_TAG = re.compile(r"_\S+")
_SPACE_INSIDE = re.compile(r" (?=[,.;:!?%)]|n't|'\w{1,2}\b)|(?<=[($£]) |(?<=\w-) ")
_LINE_WRAP = re.compile(r"(?<=\S)[ \r]*\n(?=\S)")
# A sentence with a document's id may be from the Wall Street Journal or AQUAINT.
_FRAMENET_SENTENCE = re.compile(r"<sentence (?![^>]*docID)[^>]*>\s*<text>([^<]+)")
_QUOTED = re.compile(r"`+ ([^`\"]*?)(?: ''| \"|$)")
_WIRE_SPELLINGS = {"mln": "million", "dlrs": "dollars", "pct": "percent", "cts": "cents"}


def _read(folder: Path, pattern: str) -> Iterator[str]:
    return (path.read_text("latin-1") for path in sorted(folder.glob(pattern)))


def reports(folder: Path) -> Iterator[str]:
    """ABC's: a title line, then a line for each paragraph."""
    for name in ("rural.txt", "science.txt"):
        for report in re.split(r"\n\s*\n", (folder / name).read_text("latin-1")):
            yield report.replace("\n", "\n\n", 1)


def letters_and_essays(folder: Path) -> Iterator[str]:
    for line in (folder / "categories.txt").read_text().splitlines():
        path, genre = line.rsplit(maxsplit=1)
        if genre in _MASC_GENRES:
            tagged = (folder / Path(path).name).read_text("utf-8", errors="replace")
            yield _SPACE_INSIDE.sub("", re.sub(r" \n(?!\n)", " ", _TAG.sub("", tagged)))


def novels(folder: Path) -> Iterator[str]:
    for name in _NOVELISTS:
        yield from (_LINE_WRAP.sub(" ", text) for text in _read(folder, f"{name}*.txt"))


def business_wires(folder: Path) -> Iterator[str]:
    """Reuters's stories, without their titles and without those that are tables."""
    for wire in _read(folder, "[0-9]*[0-9]"):
        story = " ".join(re.sub(r"&lt;|>", "", wire).partition("\n")[2].split())
        if " said" in story and " vs " not in story:
            yield re.sub(r"\w+", lambda word: _WIRE_SPELLINGS.get(word[0], word[0]), story)


def news_snippets(folder: Path) -> list[str]:
    """The premises of the RTE challenges."""
    texts = (text for xml in _read(folder, "rte*.xml") for text in re.findall("<t>(.+)</t>", xml))
    return sorted({html.unescape(text).strip() for text in texts})


def example_sentences(folder: Path) -> list[str]:
    """FrameNet's, which are mostly from the British National Corpus."""
    found = {
        html.unescape(sentence).strip()
        for path in folder.glob("lu[0-9]*.xml")
        for sentence in _FRAMENET_SENTENCE.findall(path.read_text("utf-8"))
    }
    return sorted(_SPACE_INSIDE.sub("", _QUOTED.sub(r'"\1"', sentence)) for sentence in found)

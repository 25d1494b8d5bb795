"""Labelled text with a parse, which is kept on disk so that it is made once."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ..examples import GOLD_KEY, input_doc, read_golds
from ..gold import Gold

Parsed = tuple[Doc, Gold]

load_parser = cache(spacy.load)


def parse(golds: list[Gold], parser: str, cache_folder: Path) -> list[Parsed]:
    """The cache is keyed by the texts and the parser's version; labels are never cached."""
    nlp, texts = load_parser(parser), [gold.text for gold in golds]
    key = srsly.json_dumps([parser, nlp.meta["version"], texts])
    path = cache_folder / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.spacy"
    if not path.exists():
        cache_folder.mkdir(parents=True, exist_ok=True)
        DocBin(docs=nlp.pipe(texts, batch_size=32)).to_disk(path)
    return list(zip(DocBin().from_disk(path).get_docs(nlp.vocab), golds, strict=True))


def read_parsed(paths: list[Path], parser: str, cache_folder: Path) -> list[Parsed]:
    return [text for path in paths for text in parse(read_golds(path), parser, cache_folder)]


@registry.readers("spacy-tempjoint.ParsedCorpus.v1")
def create_parsed_corpus(
    paths: list[str], parser: str, cache_folder: str
) -> Callable[[Language], Iterator[Example]]:
    """Whole documents, each with the annotations of the pipeline `parser` on its reference."""
    texts = cache(lambda: read_parsed(list(map(Path, paths)), parser, Path(cache_folder)))

    def examples(nlp: Language) -> Iterator[Example]:
        for doc, gold in texts():
            doc.user_data[GOLD_KEY] = gold
            yield Example(input_doc(nlp, gold), doc)

    return examples

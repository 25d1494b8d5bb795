"""TB-Dense and MATRES as the paper splits them, and their training instances."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from ..models.sentences import sentence_starts
from ..training.dense import COUNTS_VAGUE
from ..training.examples import write_golds
from ..training.gold import Gold, GoldLink, Offsets
from ..training.news import NewsDocument, read_news
from ..training.scoring import gold_event_pairs

SPLITS = ("train", "dev", "test")
_MATRES_DEV_SHARE = 0.2


def split_corpus(documents: list[NewsDocument], scheme: str) -> dict[str, list[Gold]]:
    """TB-Dense has its own split. MATRES's dev set is a random fifth of its TimeBank documents."""
    documents = [document for document in documents if scheme in document.gold.complete]
    if scheme == "tbdense":
        splits = [document.split.removeprefix("tbdense_") for document in documents]
    else:
        timebank = [document.gold.id for document in documents if document.corpus == "timebank"]
        dev = random.Random(0).sample(timebank, round(_MATRES_DEV_SHARE * len(timebank)))
        by_corpus = {"timebank": "train", "platinum": "test", "aquaint": "unused"}
        splits = ["dev" if d.gold.id in dev else by_corpus[d.corpus] for d in documents]
    return {
        name: [
            in_scheme(document.gold, scheme)
            for document, split in zip(documents, splits, strict=True)
            if split == name
        ]
        for name in SPLITS
    }


def in_scheme(gold: Gold, scheme: str) -> Gold:
    """Only the corpus's pairs of events, and the events in them."""
    links = [GoldLink(scheme, *pair, (x,)) for pair, x in gold_event_pairs(gold, scheme).items()]
    events = {span: gold.events[span] for span in sorted(gold.scheme_events(scheme))}
    return Gold(gold.id, gold.text, None, (scheme,), events, links=links)


def convert(corpora: Path, output: Path, limit: int | None = None) -> None:
    documents = read_news(corpora)
    for scheme in COUNTS_VAGUE:
        for split, golds in split_corpus(documents, scheme).items():
            path, golds = output / scheme / f"{split}.spacy", golds[:limit]
            write_golds(path, golds)
            print(f"{path}: {len(golds)} documents, {sum(len(g.links) for g in golds)} pairs")


def _sentences(text: str) -> list[Offsets]:
    return list(pairwise([*sentence_starts(text), len(text)]))


def paper_protocol(gold: Gold) -> Gold:
    """Exempt the sentences that have no part in a gold pair: the authors' code never reads them."""
    unread = [
        (start, end)
        for start, end in _sentences(gold.text)
        if not any(start <= event < end for event, _ in gold.events)
    ]
    return replace(gold, unsure=unread)


def instances(gold: Gold) -> Iterator[Gold]:
    """Each two adjacent sentences, or the only one, that hold a gold pair."""
    gold, sentences = paper_protocol(gold), _sentences(gold.text)
    for (start, _), (_, end) in zip(sentences, sentences[1:] or sentences, strict=False):
        instance = gold.excerpt(start, end)
        if instance.links:
            yield instance

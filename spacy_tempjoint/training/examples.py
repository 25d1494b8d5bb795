"""Labelled text in spaCy's terms: DocBin files, Examples and the corpus readers."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry

from ..models.sentences import sentence_starts
from ..records import Fluent, span_at
from .gold import Gold
from .joining import join_some

GOLD_KEY = "tempjoint_gold"
GOLD_FORMAT = 1
_EXCERPT_CHARACTERS = 620


def write_golds(path: Path, golds: Iterable[Gold]) -> None:
    nlp = spacy.blank("en")
    docs = DocBin(attrs=["ORTH"], store_user_data=True)
    for gold in golds:
        doc = nlp.make_doc(gold.text)
        doc.user_data[GOLD_KEY] = gold.to_plain() | {"format": GOLD_FORMAT}
        docs.add(doc)
    path.parent.mkdir(parents=True, exist_ok=True)
    docs.to_disk(path)


def read_golds(path: Path) -> list[Gold]:
    """The labelled texts in a `.spacy` file, or in each such file of a folder."""
    files = sorted(path.glob("*.spacy")) if path.is_dir() else [path]
    if not files:
        raise FileNotFoundError(f"{path} holds no .spacy files.")
    golds = []
    for file in files:
        for doc in DocBin().from_disk(file).get_docs(spacy.vocab.Vocab()):
            if GOLD_KEY not in doc.user_data:
                raise ValueError(f"{file} has a Doc with no tempjoint labels. Convert it first.")
            golds.append(Gold.from_plain(doc.user_data[GOLD_KEY]))
    return golds


def input_doc(nlp: Language, gold: Gold) -> Doc:
    """What a user would supply: the text, its date, and its fluents without their times."""
    return supply_inputs(nlp.make_doc(gold.text), gold)


def supply_inputs(doc: Doc, gold: Gold) -> Doc:
    doc._.dct = gold.dct
    if gold.fluents:
        doc._.fluents = [
            Fluent(fluent.relation, span_at(doc, *fluent.subject), span_at(doc, *fluent.object))
            for fluent in gold.fluents
        ]
    return doc


def make_example(nlp: Language, gold: Gold) -> Example:
    reference = nlp.make_doc(gold.text)
    reference.user_data[GOLD_KEY] = gold
    return Example(input_doc(nlp, gold), reference)


def gold_of(example: Example) -> Gold:
    gold = example.reference.user_data.get(GOLD_KEY)
    if gold is None:
        raise ValueError(
            "This Example has no tempjoint labels. Read the corpus with spacy-tempjoint.Corpus.v1 "
            "or spacy-tempjoint.Mixture.v1."
        )
    return gold if isinstance(gold, Gold) else Gold.from_plain(gold)


def excerpts(gold: Gold, rng: random.Random) -> Iterator[Gold]:
    """Cut a document into runs of sentences about a window long that overlap by one.

    The cuts differ each time. Pairs too distant for a window come with the whole text.
    """
    if distant := list(gold.links_in("rank")):
        yield Gold(gold.id, gold.text, gold.dct, (), dict.fromkeys(gold.events, {}), {}, distant)
        gold = replace(gold, links=[link for link in gold.links if link.scheme != "rank"])
    if len(gold.text) <= _EXCERPT_CHARACTERS:
        yield gold
        return
    bounds = [*sentence_starts(gold.text), len(gold.text)]
    first, end, limit = 0, 0, rng.randrange(_EXCERPT_CHARACTERS)
    while end < len(bounds) - 1:
        end = min(first + 2, len(bounds) - 1)
        while end < len(bounds) - 1 and bounds[end + 1] - bounds[first] <= limit:
            end += 1
        yield gold.excerpt(bounds[first], bounds[end])
        first, limit = end - 1, _EXCERPT_CHARACTERS


@registry.readers("spacy-tempjoint.Corpus.v1")
def create_corpus(path: Path | None) -> Callable[[Language], Iterator[Example]]:
    """Whole documents, in order."""
    golds = cache(lambda: read_golds(_required(path)))
    return lambda nlp: (make_example(nlp, gold) for gold in golds())


@registry.readers("spacy-tempjoint.Mixture.v1")
def create_mixture(
    path: Path | None,
    shares: dict[str, float],
    seed: int,
    joined: Iterable[str] = (),
) -> Callable[[Language], Iterator[Example]]:
    """An endless, shuffled stream of excerpts from the `.spacy` files of a folder.

    `shares` says how many times, or what part, of the file with that name goes into each round;
    the default is once. Some texts of the files named in `joined` are put side by side. Use it
    with `max_epochs = -1`.
    """

    def stream(nlp: Language) -> Iterator[Example]:
        folder, rng = _required(path), random.Random(seed)
        files = sorted(folder.glob("*.spacy")) or [folder]
        sources = {file.stem: read_golds(file) for file in files}
        for golds in sources.values():
            rng.shuffle(golds)
        for n in count():
            round_ = []
            for name, golds in sources.items():
                size = shares.get(name, 1.0) * len(golds)
                texts = [golds[i % len(golds)] for i in range(int(n * size), int((n + 1) * size))]
                for gold in join_some(texts, rng) if name in joined else texts:
                    round_ += [part for part in excerpts(gold, rng) if part.text.strip()]
            if not round_:
                raise ValueError(f"{folder} holds no text to train on.")
            rng.shuffle(round_)
            yield from (make_example(nlp, gold) for gold in round_)

    return stream


def _required(path: Path | None) -> Path:
    if path is None:
        raise ValueError("The corpus has no path. Set --paths.train and --paths.dev.")
    return Path(path)

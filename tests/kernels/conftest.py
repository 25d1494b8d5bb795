import pytest
import spacy
from spacy.tokens import Doc


@pytest.fixture(scope="session")
def parsed():
    """Makes a Doc from "word/tag/pos/dep/head/entity" tokens, so that no parser's guess matters."""
    vocab = spacy.blank("en").vocab

    def make(tokens):
        words, tags, pos, deps, heads, ents = zip(
            *((token + "/O").split("/")[:6] for token in tokens.split()), strict=True
        )
        return Doc(
            vocab,
            words=list(words),
            lemmas=[word.lower().removesuffix("ed") for word in words],
            tags=list(tags),
            pos=list(pos),
            deps=list(deps),
            heads=list(map(int, heads)),
            ents=list(ents),
            morphs=["Tense=Past" if tag in ("VBD", "VBN") else "" for tag in tags],
        )

    return make

from pathlib import Path

import pytest
from spacy.util import load_config

from spacy_tempjoint.training.examples import write_golds
from spacy_tempjoint.training.gold import Gold, GoldLink

CONFIGS = Path(__file__).parents[2] / "configs" / "han2019"
STORIES = [
    ("Ann arrived before Bob left. Then Eve slept.", "arrived left slept"),
    ("Bob left after Eve slept. Earlier Ann arrived.", "arrived slept left"),
    ("Eve slept before Ann left. Nice weather today. Nice weather today.", "slept left"),
    ("Ann arrived after Eve left. Then Bob slept.", "left arrived slept"),
]


def story(text, in_order, scheme):
    spans = [(text.index(word), text.index(word) + len(word)) for word in in_order.split()]
    links = [
        GoldLink(scheme, first, later, ("BEFORE",))
        for i, first in enumerate(spans)
        for later in spans[i + 1 :]
    ]
    events = {span: {"tense": "PAST", "polarity": "POS"} for span in spans}
    return Gold(in_order, text, None, (scheme,), events, links=links)


@pytest.fixture(scope="session")
def stories():
    return [story(*row, "tbdense") for row in STORIES]


@pytest.fixture(scope="session")
def story_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for scheme in ("tbdense", "matres"):
        for split in ("train", "dev", "test"):
            write_golds(folder / scheme / f"{split}.spacy", [story(*s, scheme) for s in STORIES])
    return folder


@pytest.fixture(scope="session")
def random_bert(tmp_path_factory):
    """The folder of a small BERT with random weights."""
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from transformers import BertConfig, BertModel, BertTokenizer

    words = {word for text, _ in STORIES for word in text.lower().replace(".", " .").split()}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words)]
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        hidden_dropout_prob=0.0,
        attention_probs_dropout_prob=0.0,
    )
    BertModel(config).save_pretrained(folder)
    BertTokenizer(vocab={word: i for i, word in enumerate(vocabulary)}).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def small_settings(random_bert):
    return {
        "paths.encoder": random_bert,
        "vars.n_layers": 2,
        "vars.state_width": 16,
        "vars.width": 32,
    }


@pytest.fixture(scope="session")
def configs():
    return CONFIGS


@pytest.fixture(scope="session")
def config_of(small_settings, story_data):
    """A model's config, made small. The structured one starts from nothing and has no tagger."""

    def config_of(model, **settings):
        data = str(story_data / "tbdense" / "train.spacy")
        paths = {"paths.train": data, "paths.dev": data}
        config = load_config(CONFIGS / f"{model}.cfg", small_settings | paths | settings)
        if model == "structured_joint":
            for name in ("tok2vec", "tagger"):
                config["nlp"]["pipeline"].remove(name)
                del config["components"][name]
            config["training"] |= {"frozen_components": [], "annotating_components": []}
            config["initialize"] = {}
        return config

    return config_of

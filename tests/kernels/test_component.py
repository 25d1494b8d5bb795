"""Trains the kernel linker from its config, on a few invented sentences."""

import json
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import spacy

from spacy_tempjoint import SMALL_MODEL, Fluent, to_dict
from spacy_tempjoint.training.examples import make_example, write_golds
from spacy_tempjoint.training.hovy2012.compare import compare
from spacy_tempjoint.training.hovy2012.parsed import create_parsed_corpus
from spacy_tempjoint.training.markup import parse_passage

pytest.importorskip("sklearn", reason="needs the train extra")

CONFIG = Path(__file__).parents[2] / "configs" / "hovy2012" / "linker.cfg"
NAME = "tempjoint_kernel_linker"
PASSAGES = {
    "news": [
        "{0} [resigned|1 @a] in [{1}|D a] and [died|2 @b] in [2011|D b].",
        "{0} [said|2] that the plant [closed|1 @a] in [{1}|D a].",
    ],
    "hyperred": [
        "[{0}|#s] joined [Halden Steel|#o] in [{1}|D a] and died in [2011|D b]."
        " || employer: s o start=a",
        "[{0}|#s] worked at [Halden Steel|#o] until [{1}|D a] and died in [2011|D b]."
        " || employer: s o end=a",
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, web_sm):
    folder = tmp_path_factory.mktemp("hovy2012")
    for name, templates in PASSAGES.items():
        choices = product(templates, ["Mara", "Jon", "Ada", "Tom"], [1984, 1990, 1999])
        golds = [parse_passage(template.format(*words)) for template, *words in choices]
        write_golds(folder / "train" / f"{name}.spacy", golds)
        write_golds(folder / "dev" / f"{name}.spacy", golds[::6])
    return folder


@pytest.fixture(scope="module")
def trained(folder):
    overrides = {"paths.data": str(folder), "paths.model": str(SMALL_MODEL)}
    nlp = spacy.training.initialize.init_nlp(spacy.util.load_config(CONFIG, overrides))
    nlp.to_disk(folder / "model")
    return nlp


def employment(nlp, text):
    doc = nlp.make_doc(text)
    doc._.fluents = [Fluent("a new relation", doc[:1], doc[-9:-7])]
    doc.spans["times"] = [doc[token.i : token.i + 1] for token in doc if token.like_num]
    return doc


def test_events_get_their_times_and_the_links_agree(trained):
    doc = trained("Eva resigned in 1975 and died in 2005.")
    assert {e.text: e.time.value for e in doc._.events} == {"resigned": "1975", "died": "2005"}
    for event in doc._.events:
        assert doc._.timeline.relation(event, event.time) == "IS_INCLUDED"


@pytest.mark.parametrize("text", ["", " \n", "Nothing happened.", "1975", "Eva left. It was 1975."])
def test_no_pair_in_a_sentence_gives_no_link(trained, text):
    assert not any(event.time for event in trained(text)._.events if event.text != "was")


def test_given_events_may_be_phrases_or_blank(trained, monkeypatch):
    monkeypatch.setattr(trained.get_pipe("tempjoint_events"), "events_from", "given")
    doc = trained.make_doc("Eva  resigned suddenly in 1975.")
    doc.spans["given"] = [doc[1:2], doc[2:4]]
    times = {event.text: event.time for event in trained(doc)._.events}
    assert times["resigned suddenly"].value == "1975"


def test_fluents_need_no_encoder_and_get_one_time_with_its_role(trained, web_sm):
    nlp = spacy.load(web_sm)
    nlp.add_pipe("tempjoint_normalizer", config={"times_from": "times"})
    nlp.add_pipe(NAME, source=trained)
    texts = ["Eva joined Corvin Glass in 1975", "Eva worked at Corvin Glass until 1975"]
    docs = nlp.pipe(employment(nlp, f"{text} and died in 2005.") for text in texts)
    joined, worked = (doc._.fluents[0] for doc in docs)
    assert (joined.start.value, joined.end, joined.point) == ("1975", None, None)
    assert (worked.start, worked.end.value, worked.point) == (None, "1975", None)


def test_it_is_saved_as_json_and_runs_without_training_libraries(trained, folder):
    (saved,) = (folder / "model" / NAME).iterdir()
    assert set(json.loads(saved.read_text())["classifiers"]) == {"events", "fluents", "roles"}
    text = "Eva said that the plant closed in 1975."
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'scipy'])); "
        "import json, spacy, spacy_tempjoint; "
        "print(json.dumps(spacy_tempjoint.to_dict(spacy.load(sys.argv[1])(sys.argv[2]))))"
    )
    command = [sys.executable, "-c", script, folder / "model", text]
    assert json.loads(subprocess.check_output(command)) == to_dict(trained(text))


def test_the_comparison_scores_both_linkers_on_the_same_pairs(trained, folder):
    _, *rows = compare(folder / "model", SMALL_MODEL, folder, "dev")
    assert [row[1:4] for row in rows] == [
        ["12", "6", "Kernel"],
        ["12", "6", "Neural"],
        ["8", "4", "Kernel"],
        ["8", "4", "Neural"],
    ]
    assert rows[0][-1] == rows[2][-1] == "1.000"


def test_misuse_is_explained(trained):
    text = "Eva resigned in 1975."
    with pytest.raises(ValueError, match="needs a parser"):
        trained(text, disable=["parser"])
    with pytest.raises(ValueError, match="needs 'tempjoint_times'"):
        trained(text, disable=["tempjoint_times"])
    with pytest.raises(ValueError, match="after the events were resolved"):
        trained.get_pipe(NAME)(trained(text))
    untrained = spacy.blank("en").add_pipe(NAME)
    with pytest.raises(ValueError, match="is not trained"):
        untrained(trained.make_doc(text))
    with pytest.raises(ValueError, match="format 99"):
        untrained.from_bytes(b'{"format": 99}')


def test_training_says_what_the_corpus_lacks(folder, web_sm):
    nlp = spacy.blank("en")
    linker = nlp.add_pipe(NAME)
    news = create_parsed_corpus([folder / "train" / "news.spacy"], web_sm, folder / "parsed")
    with pytest.raises(ValueError, match="leave 'fluents' out"):
        linker.initialize(lambda: news(nlp))
    with pytest.raises(ValueError, match="targets must list"):
        linker.initialize(lambda: news(nlp), targets=["times"])
    with pytest.raises(ValueError, match="ParsedCorpus"):
        linker.initialize(lambda: [make_example(nlp, parse_passage("It [rained|1]."))])
    linker.initialize(lambda: news(nlp), targets=["events"])
    assert list(linker.classifiers) == ["events"]

from collections import Counter
from pathlib import Path

import pytest
import srsly

from spacy_tempjoint.formats.timeml_reader import read_timeml
from spacy_tempjoint.training.convert import corpus_entries
from spacy_tempjoint.training.fetch import checksum, select_files
from spacy_tempjoint.training.scoring import gold_event_pairs


@pytest.fixture(scope="module")
def entries(corpora):
    return list(corpus_entries(corpora))


def label_counts(entries, name, scheme):
    links = (
        link
        for _, file, gold in entries
        if file == name
        for link in gold.links_in(scheme)
        if link.source in gold.events and link.target in gold.events
    )
    return Counter(link.labels[0] for link in links)


def test_published_counts(entries):
    matres = label_counts(entries, "platinum", "matres")
    assert matres == {"BEFORE": 424, "AFTER": 269, "VAGUE": 113, "SIMULTANEOUS": 31}
    dense = label_counts(entries, "tbdense", "tbdense")
    assert sorted(dense.values()) == [22, 53, 56, 274, 384, 638]
    platinum = [gold for _, name, gold in entries if name == "platinum"]
    assert sum(len(gold.events) for gold in platinum) == 746
    assert sum(len(gold.times) for gold in platinum) == 138
    assert sum(len(gold_event_pairs(gold, "matres")) for gold in platinum) == 837


def test_no_held_out_document_is_trained_on(entries, corpora):
    trained = {gold.id for split, _, gold in entries if split == "train"}
    held_out = {gold.id for split, _, gold in entries if split != "train"}
    for name in ("dev", "test"):
        assert set((corpora / "tbdense" / f"{name}_docs.txt").read_text().split()) <= held_out
    assert {path.stem for path in (corpora / "tempeval3" / "platinum").iterdir()} <= held_out
    assert not trained & held_out
    texts = {gold.text for split, _, gold in entries if split == "train"}
    assert not [gold.id for split, _, gold in entries if split == "test" and gold.text in texts]


def test_the_listed_checksums_are_those_of_the_corpora(corpora):
    for entry in srsly.read_yaml(Path(__file__).parents[2] / "assets" / "corpora.yml"):
        assert checksum(select_files(corpora / entry["into"], [entry["files"]])) == entry["sha256"]


def test_every_corpus_on_timebank_finds_its_events(entries, corpora):
    """NarrativeTime and TempEval-2 have ids of their own, and are matched by their words."""
    golds = {gold.id: gold for _, _, gold in entries}
    for path in (corpora / "narrativetime").glob("*.tml"):
        gold, n_events = golds[path.stem], len(read_timeml(path).events)
        linked = {end for link in gold.links if link.scheme != "matres" for end in link[1:3]}
        assert len(linked & gold.events.keys()) >= 0.6 * min(n_events, len(gold.events))
    assert sum(len(list(gold.links_in("rank"))) for gold in golds.values()) > 15_000
    overlaps = [link for gold in golds.values() for link in gold.links if len(link.labels) == 3]
    assert len(overlaps) > 1500


def test_the_silver_news_holds_no_labelled_document(entries, corpora):
    silver = {path.stem for path in (corpora / "tempeval3" / "silver").iterdir()}
    assert not silver & {gold.id for _, _, gold in entries}

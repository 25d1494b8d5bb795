import json
import random
from itertools import combinations
from pathlib import Path

import pytest
from consistency import is_consistent

from spacy_tempjoint import read_labels
from spacy_tempjoint.reasoning.algebra import DEFINITE
from spacy_tempjoint.training.gold import DOCUMENT_DATE, GoldLink
from spacy_tempjoint.training.own.contradictions import find_contradictions

TEXT = "Seen 3 May 2021.\nChest pain began on Friday.\nThe drain was taken out after a scan.\n"
MAPPING = {"Symptom": "EVENT", "CONTAINS": "INCLUDES", "Thing": "IGNORE", "near": "BEFORE,AFTER"}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def mention(n, label, words):
    return f"T{n}\t{label} {TEXT.index(words)} {TEXT.index(words) + len(words)}\t{words}\n"


BRAT = (
    mention(1, "DCT", "3 May 2021")
    + mention(2, "Symptom", "Chest pain")
    + mention(3, "Date", "Friday")
    + mention(4, "Event", "was taken out")
    + mention(5, "Event", "scan")
    + mention(6, "Thing", "drain")
    + "E1\tEvent:T4 Theme:T6\nA1\tPolarity E1 NEG\n#1\tAnnotatorNotes T3\t2021-04-30\n"
    + "R1\tCONTAINS Arg1:T3 Arg2:T2\t\nR2\tAFTER Arg1:E1 Arg2:T5\nR3\tnear Arg1:T5 Arg2:T1\n"
)


def read_brat(annotations, text=TEXT, **options):
    Path("a.txt").write_bytes(text.encode())
    Path("a.ann").write_text(annotations)
    return read_labels(".", mapping=MAPPING, **options)


def links(gold):
    def words(span):
        return "date" if span == DOCUMENT_DATE else gold.text[slice(*span)]

    return [(words(link.source), *link.labels, words(link.target)) for link in gold.links]


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")])
def test_brat(text):
    labelled = read_brat(BRAT, text)
    (gold,) = labelled.golds
    assert labelled.errors == labelled.warnings == []
    assert (gold.dct, gold.complete) == ("2021-05-03", ("events", "times"))
    assert list(gold.events.values()) == [{}, {"polarity": "NEG"}, {}]
    assert list(gold.times.values()) == [("DATE", "2021-04-30")]
    assert links(gold) == [
        ("Friday", "INCLUDES", "pain"),
        ("taken", "AFTER", "scan"),
        ("scan", "BEFORE", "AFTER", "date"),
    ]
    assert [(gold.text[slice(*d.event)], d.holds) for d in gold.datings] == [("pain", True)]


def test_a_partial_layer_has_no_negatives():
    assert read_brat(BRAT, partial=["events"]).golds[0].complete == ("times",)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("T7\tEvent 0 4\tbegan\nR4\tBEFORE Arg1:T7 Arg2:T5", "is 'Seen', not 'began'"),
        ("T7\tEvent 900 904\tx", "covers no words"),
        (mention(7, "Event", "bega"), "part of a word"),
        ("R4\tBEFORE Arg1:T9 Arg2:T5", "'T9'"),
    ],
)
def test_what_does_not_align_is_reported_and_left_out(extra, cause):
    labelled = read_brat(BRAT + extra)
    (warning,) = labelled.warnings
    assert warning.place == "a.ann:13" and cause in warning.problem
    assert (len(labelled.golds[0].events), len(labelled.golds[0].links)) == (3, 3)


def test_a_contradiction_is_named_and_left_out():
    labelled = read_brat(BRAT + "R4\tBEFORE Arg1:T2 Arg2:T5\nR5\tBEFORE Arg1:T4 Arg2:T2\n")
    (warning,) = labelled.warnings
    assert "T4 'taken' AFTER T5 'scan'; T2 'pain' BEFORE T5 'scan'" in warning.problem
    assert len(labelled.golds[0].links) == 2


def test_contradictions_against_an_independent_checker():
    rng, n_found = random.Random(0), 0
    pairs = list(combinations([(n, n + 1) for n in range(5)], 2))
    for _ in range(150):
        stated = [
            (*rng.sample(pair, 2), rng.choice([*DEFINITE, "VAGUE"]))
            for pair in rng.choices(pairs, k=6)
        ]
        groups = list(find_contradictions([GoldLink("default", a, b, (r,)) for a, b, r in stated]))
        assert not any(is_consistent([stated[i] for i in group]) for group in groups)
        assert is_consistent([x for i, x in enumerate(stated) if all(i not in g for g in groups)])
        n_found += bool(groups)
    assert 20 < n_found < 140


def test_jsonl_states_only_what_it_has():
    events = [{"id": "a", "text": "began", "time": "t"}, {"text": "scan"}]
    record = {"text": TEXT, "events": events, "timexes": [{"id": "t", "text": "Friday"}]}
    Path("a.jsonl").write_text("\n".join(map(json.dumps, [record, {"text": "x", "events": 1}])))
    labelled = read_labels("a.jsonl")
    (gold,) = labelled.golds
    assert gold.links == [] and [dating.holds for dating in gold.datings] == [True]
    assert [error.place for error in labelled.errors] == ["a.jsonl:2"]


def test_a_mapping_must_name_a_meaning():
    with pytest.raises(ValueError, match="'CONTAINS' cannot mean 'EVENT,BEFORE'"):
        read_labels([], mapping={"CONTAINS": "EVENT,BEFORE"})


def test_every_link_of_the_timeml_dialects_is_read(corpora):
    for path in (corpora / "timeml-dialects").glob("*.tml"):
        labelled, content = read_labels(path), path.read_text()
        assert labelled.errors == labelled.warnings == []
        assert len(labelled.golds[0].links) == content.count("<TLINK")
        assert len(labelled.golds[0].events) == content.count("<EVENT")

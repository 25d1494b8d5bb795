import random

import pytest

from spacy_tempjoint.training.examples import excerpts, read_golds, write_golds
from spacy_tempjoint.training.markup import parse_passage
from spacy_tempjoint.training.scoring import relation_counts

PASSAGE = (
    "[Ivo|#s] [left|3 @a] [Acme|#o] in [1990|D a 3] after it [merged|1] [with|~] Bell. "
    "He will [return|55 plan]. || employer: s o end=a"
)


def readable(gold):
    def words(span):
        return gold.text[slice(*span)] or "now"

    return {(words(link.source), words(link.target), *link.labels) for link in gold.links}


def test_labels_follow_from_the_marks():
    gold = parse_passage(PASSAGE)
    assert gold.text == "Ivo left Acme in 1990 after it merged with Bell. He will return."
    assert readable(gold) >= {
        ("left", "merged", "AFTER"),
        ("left", "1990", "IS_INCLUDED"),
        ("merged", "1990", "BEFORE"),
        ("return", "now", "AFTER"),
    }
    assert [dating.holds for dating in gold.datings] == [True, False, False]
    assert gold.fluents[0].roles == (((17, 21), "end"),)


@pytest.mark.parametrize("markup", ["He [left|1 @a].", "He [left|soon].", "He left|1]."])
def test_a_bad_mark_is_reported_with_its_place(markup):
    with pytest.raises(ValueError, match="file:7"):
        parse_passage(markup, "file:7")


def test_labels_survive_a_file(tmp_path):
    write_golds(tmp_path / "a.spacy", [parse_passage(PASSAGE)])
    assert read_golds(tmp_path) == [parse_passage(PASSAGE)]


def test_excerpts_hold_every_pair_of_adjacent_sentences():
    gold = parse_passage(" ".join(f"The gauge [rose{i}|{i}] by one notch." for i in range(49)))
    parts = list(excerpts(gold, random.Random(0)))
    assert len(parts) > 2
    kept = set().union(*map(readable, parts))
    assert {(f"rose{i}", f"rose{i + 1}", "BEFORE") for i in range(48)} <= kept <= readable(gold)


@pytest.mark.parametrize(("count_vague", "expected"), [(False, (1, 2, 2)), (True, (2, 3, 3))])
def test_the_two_relation_metrics(count_vague, expected):
    pairs = [
        ("BEFORE", "BEFORE"),
        ("VAGUE", "VAGUE"),
        ("VAGUE", "AFTER"),
        ("AFTER", "VAGUE"),
        ("AFTER", None),
        (None, "BEFORE"),
    ]
    counts = relation_counts(pairs, count_vague=count_vague)["all"]
    assert (counts.tp, counts.fp, counts.fn) == expected

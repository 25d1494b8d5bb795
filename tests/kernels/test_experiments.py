from collections import Counter

import numpy as np
import pytest

from spacy_tempjoint.kernels.candidates import Candidate
from spacy_tempjoint.kernels.kernel import PARTS, Instance, Settings, gram_matrices
from spacy_tempjoint.kernels.svm import Classifier
from spacy_tempjoint.training.gold import Gold, GoldLink, GoldTime
from spacy_tempjoint.training.hovy2012.experiments import FEATURES, KERNELS, plot_curves, study
from spacy_tempjoint.training.hovy2012.folds import N_FOLDS, CrossValidation
from spacy_tempjoint.training.hovy2012.page import write_tables
from spacy_tempjoint.training.hovy2012.tasks import overlap_pairs, task_c_pairs
from spacy_tempjoint.training.tempeval2 import read_tempeval2

svm = pytest.importorskip("sklearn.svm", reason="needs the train extra")


def told_by_lemma(labels):
    """Folds over 40 documents, in which only the lemma tree shows a candidate's label."""
    candidates = []
    for i, label in enumerate(labels * 40):
        trees = ((("TERM", label),), *[(("TERM", "same"),)] * 3)
        instance = Instance(("same",), trees)
        candidates.append(Candidate(i // len(labels), i, i, instance, 0, False, "r", ("A", "B")))
    return CrossValidation(candidates, labels * 40, [c.source for c in candidates], Settings())


def test_no_document_is_on_both_sides_of_a_fold():
    folds, tested = told_by_lemma(["linked", "none", "none"]), []
    for fold in range(N_FOLDS):
        train, test = folds.split(fold)
        assert not set(train // 3) & set(test // 3)
        assert len(train) + len(test) == 120
        half, same_test = folds.split(fold, 0.5)
        assert set(half) < set(train) and len(half) == len(train) / 2
        assert list(same_test) == list(test)
        tested += list(test)
    assert sorted(tested) == list(range(120))


def test_the_study_finds_the_view_that_matters(tmp_path):
    found = study("Invented", "fluents", told_by_lemma(["linked", "none", "none"]))
    assert found.systems["Closest"].pooled.precision == pytest.approx(1 / 3)
    assert found.systems[FEATURES].pooled.fscore < 0.51
    assert found.systems[KERNELS].pooled.fscore == pytest.approx(1)
    assert [name for name, result in found.ablations.items() if result.pooled.fscore < 0.99] == [
        "lemma"
    ]
    plot_curves([found], tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_task_c_counts_other_labels_as_errors():
    folds = told_by_lemma(["BEFORE", "AFTER", "OVERLAP", "VAGUE"])
    assert folds.task_c_accuracy(PARTS) == 0.75


def test_the_saved_classifier_gives_the_margins_of_scikit_learn():
    rng = np.random.default_rng(0)
    instances = [
        Instance(tuple({*rng.choice([*"pqrs"], 3)}), ((("TERM", str(rng.integers(4))),),) * 4)
        for _ in range(60)
    ]
    answers = ["yes" if "p" in i.features and rng.random() < 0.8 else "no" for i in instances]
    fitted = Classifier.fit(instances[:40], answers[:40], ["yes"], Settings(), balanced=True)
    restored = Classifier.from_plain(fitted.to_plain())
    gram = gram_matrices(instances, Settings()).sum(axis=0)
    reference = svm.SVC(C=Settings().cost, kernel="precomputed", class_weight="balanced")
    expected = reference.fit(gram[:40, :40], answers[:40]).decision_function(gram[40:, :40])
    assert [restored.margins(i)[0] for i in instances[40:]] == pytest.approx(expected, abs=0.01)


def test_every_other_pair_of_a_sentence_is_a_negative():
    ruled, fell, years, rose = (3, 8), (25, 29), (13, 20), (34, 38)
    gold = Gold(
        "invented",
        "He ruled for 9 years and fell. He rose.",
        events={ruled: {}, fell: {}, rose: {}},
        times={years: GoldTime("DURATION")},
        links=[
            GoldLink("default", years, ruled, ("INCLUDES", "SIMULTANEOUS")),
            GoldLink("default", fell, years, ("AFTER",)),
        ],
    )
    labels = {event.spans[0]: label for event, _, label in overlap_pairs(gold)}
    assert labels == {ruled: "linked", fell: "none"}


def test_tempeval2_has_all_its_links(corpora):
    golds = read_tempeval2(corpora / "tempeval2")
    labels = Counter(label for gold in golds for *_, label in task_c_pairs(gold))
    assert (labels.total(), labels["OVERLAP"]) == (959, 516)
    words = [gold.text[start:end] for gold in golds for start, end in gold.events]
    assert all(word and " " not in word for word in words)


def test_tables_replace_their_old_selves(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Above\n<!-- table: a -->\nold\n<!-- end of table -->\nBelow\n")
    write_tables(page, {"a": [["x", "y"], ["1", "2"]]})
    assert page.read_text() == (
        "Above\n<!-- table: a -->\n| x | y |\n|---|---|\n| 1 | 2 |\n<!-- end of table -->\nBelow\n"
    )
    with pytest.raises(ValueError, match="table: b"):
        write_tables(page, {"b": [["x"]]})

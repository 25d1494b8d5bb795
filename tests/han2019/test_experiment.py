import json
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from spacy_tempjoint.han2019.corpus import instances, split_corpus
from spacy_tempjoint.han2019.measure import count_errors
from spacy_tempjoint.han2019.report import PLOT, TABLES, write_page
from spacy_tempjoint.han2019.results import Results, paired_p_value, precision_recall_f1
from spacy_tempjoint.training.gold import Gold, GoldLink
from spacy_tempjoint.training.news import read_news


def test_splits_have_the_published_sizes(corpora):
    documents = read_news(corpora)
    dense, matres = (split_corpus(documents, scheme) for scheme in ("tbdense", "matres"))
    assert [len(golds) for golds in dense.values()] == [22, 5, 9]
    assert [sum(len(g.links) for g in golds) for golds in dense.values()] == [4032, 629, 1427]
    assert sum(len(gold.links) for gold in matres["test"]) == 837
    train, dev = ({gold.id for gold in matres[split]} for split in ("train", "dev"))
    assert not train & dev
    assert len(dev) == round(0.2 * len(train | dev))
    assert train | dev <= {d.gold.id for d in documents if d.corpus == "timebank"}


def test_instances_are_adjacent_sentences_that_hold_a_pair(stories):
    (instance,) = instances(stories[2])
    assert instance.text == "Eve slept before Ann left. Nice weather today. "
    assert [instance.text[a:b] for a, b in instance.unsure] == ["Nice weather today. "]
    (alone,) = instances(stories[0].excerpt(0, 28))
    assert len(alone.links) == 1


def test_kinds_of_error():
    a, b, c, d, false = spans = [(i, i + 1) for i in range(0, 10, 2)]
    stated = {(a, b): "BEFORE", (a, c): "VAGUE", (b, c): "BEFORE", (a, d): "AFTER"}
    found = {(a, b): "AFTER", (a, c): "BEFORE", (b, c): "BEFORE", (a, false): "BEFORE"}
    links = [GoldLink("tbdense", *pair, (label,)) for pair, label in stated.items()]
    gold = Gold("x", "a b c d e", None, ("tbdense",), dict.fromkeys(spans[:4], {}), links=links)
    events = {
        s: type("Event", (), {"start_char": s[0], "end_char": s[1]}) for s in (a, b, c, false)
    }
    tlinks = [
        SimpleNamespace(source=events[i], target=events[j], label=label)
        for (i, j), label in found.items()
    ]
    doc = SimpleNamespace(_=SimpleNamespace(events=events.values(), tlinks=tlinks))
    expected = {"missed_event": 1, "false_pair": 1, "vague": 1, "other_label": 1}
    assert count_errors(doc, gold) == expected


def test_precision_recall_f1():
    assert precision_recall_f1([3, 1, 3]) == pytest.approx([75, 50, 60])
    assert precision_recall_f1([0, 0, 0]).tolist() == [0, 0, 0]


def test_p_value_matches_every_swap_listed():
    first, second = np.random.default_rng(0).integers(1, 30, size=(2, 6, 3))

    def difference(swaps):
        systems = [np.where(np.c_[swaps], *both) for both in ((second, first), (first, second))]
        a, b = (2 * tp / (2 * tp + fp + fn) for tp, fp, fn in np.sum(systems, axis=1))
        return abs(a - b)

    differences = np.array([difference(list(s)) for s in product((False, True), repeat=6)])
    exact = np.mean(differences >= differences[0] - 1e-12)
    assert paired_p_value(first, second) == pytest.approx(exact, abs=0.01)
    assert paired_p_value(first, first) == 1


def test_the_whole_experiment_runs_resumes_and_reports(
    configs, story_data, small_settings, web_sm, tmp_path
):
    pytest.importorskip("matplotlib", reason="needs the train extra")
    from spacy_tempjoint.han2019.runs import Experiment

    folders = [tmp_path / name for name in ("trained", "results", "cache")]
    settings = small_settings | {"training.max_epochs": 1}
    experiment = Experiment(configs, story_data, *folders, settings)
    experiment.run_all(n_seeds=1)
    structured = tmp_path / "trained/matres/structured_joint/0/model-best"
    assert "VBD" in json.loads((structured / "tempjoint_events/cfg").read_text())["tags"]

    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.json")}
    experiment.run_all(n_seeds=1)
    assert written == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.json")}

    page = tmp_path / "page.md"
    page.write_text("Before.\n<!-- models -->\nstale\n<!-- end -->\nAfter.\n")
    write_page(Results(tmp_path / "results", 1), page)
    text = page.read_text()
    assert text.startswith("Before.\n<!-- models -->\n") and "<!-- end -->\nAfter.\n" in text
    assert "stale" not in text and "(49.4)" in text
    assert text.count("<!-- end -->") == len(TABLES)
    assert (tmp_path / PLOT).exists()

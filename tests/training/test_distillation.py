from itertools import islice

import numpy as np
import pytest
import spacy

from spacy_tempjoint import SMALL_MODEL
from spacy_tempjoint.sheet import current_analysis
from spacy_tempjoint.training.calibration import _JUDGED, calibration_error, fit
from spacy_tempjoint.training.distillation import labelling
from spacy_tempjoint.training.examples import make_example, read_golds
from spacy_tempjoint.training.generated import generate
from spacy_tempjoint.training.markup import parse_passage

PASSAGE = (
    "[Ivo|#s] [left|3 @a] [Acme|#o] in [1990|D a 3] after it [merged|1] with Bell. "
    "He will [return|55 plan] on [Friday|D b 55]. || employer: s o end=a"
)


def test_a_student_equal_to_its_teacher_has_nothing_to_learn(tmp_path, monkeypatch):
    losses = pytest.importorskip("spacy_tempjoint.training.losses", reason="needs the train extra")
    monkeypatch.setattr(labelling, "_RESOLVED_SHARE", 0)
    labelling.label_texts(["small"], [parse_passage(PASSAGE)], tmp_path)
    student = spacy.load(SMALL_MODEL)
    example = make_example(student, *read_golds(tmp_path))
    doc = student.get_pipe("tempjoint_encoder")(example.predicted)
    for name in ("events", "times", "linker", "fluents", "pairs"):
        head = student.get_pipe(f"tempjoint_{name}")
        lesson = head.lesson(example, current_analysis(doc, name))
        scores = head.model.predict(([doc], [lesson.candidates]))
        same, other = (losses.loss_and_gradient([lesson], s)[0] for s in (scores, scores[::-1] / 2))
        assert same < 1e-5 < other, name


def test_several_teachers_give_the_mean_of_their_scores():
    first, second = spacy.load(SMALL_MODEL), spacy.load(SMALL_MODEL)
    scorer = second.get_pipe("tempjoint_times").model.get_ref("scorer")
    scorer.set_param("output_bias", scorer.get_param("output_bias") + 2)
    (alone,), (together,) = (
        labelling.teach(teachers, [parse_passage(PASSAGE)])
        for teachers in ([first], [first, second])
    )
    assert np.allclose(together.taught["times"], alone.taught["times"] + 1, atol=0.02)
    assert np.array_equal(together.taught["pairs"], alone.taught["pairs"])


def test_workers_write_the_same_files(tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "_TEXTS_PER_FILE", 2)
    for workers in (1, 2):
        labelling.label_texts(["small"], generate(5, seed=3), tmp_path / str(workers), workers)
    for one, two in zip(read_golds(tmp_path / "1"), read_golds(tmp_path / "2"), strict=True):
        assert one.text == two.text
        assert np.array_equal(one.taught["pairs"], two.taught["pairs"])


def test_labelling_goes_on_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "_TEXTS_PER_FILE", 2)
    texts = list(generate(5, seed=3))
    labelling.label_texts(["small"], islice(texts, 2), tmp_path)
    taught, teach = [], labelling.teach
    monkeypatch.setattr(labelling, "teach", lambda nlp, g: taught.extend(g) or teach(nlp, g))
    labelling.label_texts(["small"], texts, tmp_path)
    assert taught == texts[2:]
    assert [gold.text for gold in read_golds(tmp_path)] == [gold.text for gold in texts]


def test_calibration_recovers_a_known_distortion():
    pytest.importorskip("sklearn", reason="needs the train extra")
    rng = np.random.default_rng(0)
    odds = rng.normal(1, 2, 20_000)
    judged = np.zeros(len(odds), _JUDGED)
    judged["score"], truth = 1 / (1 + np.exp(-odds)), 1 / (1 + np.exp(0.3 - odds / 2))
    judged["is_right"] = rng.random(len(odds)) < truth
    assert fit(judged) == {"event": pytest.approx([0.5, -0.3], abs=0.04)}
    assert calibration_error(truth, judged["is_right"]) < 0.01
    assert calibration_error(judged["score"], judged["is_right"]) > 0.1


def test_pruning_drops_the_neurons_that_others_can_stand_in_for():
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from spacy_tempjoint.training.distillation.pruning import choose_neurons

    rng = np.random.default_rng(0)
    free = rng.normal(size=(500, 4))
    inputs = np.column_stack([free, free[:, 0] - free[:, 1], 2 * free[:, 2] + 1, np.ones(500)])
    weights = rng.normal(size=(3, 7))
    kept, refitted = choose_neurons(torch.tensor(inputs.T @ inputs / 500), torch.tensor(weights), 4)
    assert 3 in kept
    assert np.allclose(inputs[:, [*kept, 6]] @ refitted.numpy().T, inputs @ weights.T, atol=0.15)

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
from spacy_tempjoint.training.losses import Distance, Imitation
from spacy_tempjoint.training.markup import parse_passage

PASSAGE = (
    "[Ivo|#s] [left|3 @a] [Acme|#o] in [1990|D a 3] after it [merged|1] with Bell. "
    "He will [return|55 plan] on [Friday|D b 55]. || employer: s o end=a"
)


@pytest.mark.parametrize("kind", ["imitation", "distance"])
def test_gradients_match_finite_differences(kind):
    scores, teacher = np.random.default_rng(0).normal(size=(2, 4, 5))
    items = np.array([0, 2, 3])
    loss = {
        "imitation": Imitation.of(items, slice(1, 4), teacher, 2.0),
        "distance": Distance(items, 4, teacher[items, 4], 2.0),
    }[kind]
    gradient = np.zeros_like(scores)
    assert loss.apply(scores, gradient) > 0
    for index in np.ndindex(scores.shape):
        step = np.zeros_like(scores)
        step[index] = 1e-5
        up, down = (loss.apply(scores + sign * step, np.zeros_like(scores)) for sign in (1, -1))
        assert gradient[index] == pytest.approx((up - down) / 2e-5, abs=1e-7)


def test_a_student_equal_to_its_teacher_has_nothing_to_learn(tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "_RESOLVED_SHARE", 0)
    labelling.label_texts("small", [parse_passage(PASSAGE)], tmp_path)
    student = spacy.load(SMALL_MODEL)
    example = make_example(student, *read_golds(tmp_path))
    doc = student.get_pipe("tempjoint_encoder")(example.predicted)
    for name in ("events", "times", "linker", "fluents", "pairs"):
        head = student.get_pipe(f"tempjoint_{name}")
        lesson = head.lesson(example, current_analysis(doc, name))
        scores = head.model.predict(([doc], [lesson.candidates]))
        same, other = (lesson.apply(s, np.zeros_like(s)) for s in (scores, scores[::-1] / 2))
        assert same < 1e-5 < other, name


def test_labelling_goes_on_where_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(labelling, "_TEXTS_PER_FILE", 2)
    texts = list(generate(5, seed=3))
    labelling.label_texts("small", islice(texts, 2), tmp_path)
    taught, teach = [], labelling.teach
    monkeypatch.setattr(labelling, "teach", lambda nlp, g: taught.extend(g) or teach(nlp, g))
    labelling.label_texts("small", texts, tmp_path)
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

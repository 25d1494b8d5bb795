"""Trains a tiny encoder through `spacy project run`, on model-labelled text."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly

from spacy_tempjoint import SMALL_MODEL
from spacy_tempjoint.training.distillation.labelling import label_texts
from spacy_tempjoint.training.examples import make_example, read_golds

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")
student = pytest.importorskip("spacy_tempjoint.training.distillation.student")

ROOT = Path(__file__).parents[2]
WIDTH = 32
HEADS = [f"tempjoint_{name}" for name in ("events", "times", "linker", "fluents", "pairs")]


def run(folder, command, **variables):
    options = [part for name, x in variables.items() for part in (f"--vars.{name}", str(x))]
    result = subprocess.run(
        [sys.executable, "-m", "spacy", "project", "run", command, folder, *options],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "project.yml").write_bytes((ROOT / "project.yml").read_bytes())
    (folder / "passages").mkdir()
    lines = (ROOT / "assets" / "passages" / "biography.txt").read_text("utf-8").splitlines()
    (folder / "passages" / "sample.txt").write_text("\n".join(lines[:80]), "utf-8")

    torch.manual_seed(0)
    tokenizer_file = str(SMALL_MODEL / "tempjoint_encoder" / "tokenizer.json")
    transformers.PreTrainedTokenizerFast(tokenizer_file=tokenizer_file).save_pretrained(
        folder / "bert"
    )
    config = transformers.BertConfig(
        hidden_size=WIDTH, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64
    )
    bert = transformers.BertModel(config)
    # The word embeddings stay frozen, and must not be drowned by those that are trained.
    torch.nn.init.normal_(bert.get_input_embeddings().weight)
    bert.save_pretrained(folder / "bert")

    run(folder, "convert", corpora="", passages="passages", generated=40)
    overrides = (
        f" --paths.start bert --vars.width {WIDTH} --vars.steps 200 --vars.learn_rate 0.01 "
        "--training.eval_frequency 50 --training.batcher.size 250 "
        "--training.optimizer.learn_rate.warmup_steps 10"
    )
    log = run(folder, "train", config=ROOT / "configs" / "small.cfg", overrides=overrides)
    (folder / "log").write_text(log, "utf-8")
    run(folder, "export", pruned="training/small/model-last", exported="exported")
    return folder


@pytest.fixture(scope="module")
def golds(project):
    return read_golds(project / "data" / "train" / "passages.spacy")


def annotate(model, golds):
    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint", config={"model": str(model)})
    return [nlp(gold.text) for gold in golds]


def agreement(docs, others):
    first, second = (
        {
            (i, link.source.start_char, link.target.start_char, link.label)
            for i, doc in enumerate(side)
            for link in doc._.tlinks
        }
        for side in (docs, others)
    )
    assert len(first) > 100
    return 2 * len(first & second) / (len(first) + len(second))


def test_every_loss_falls_and_the_encoder_moves(project):
    rows = re.findall(r"^ +0 +\d+((?: +[\d.]+){6})", (project / "log").read_text("utf-8"), re.M)
    losses = np.array([row.split() for row in rows], dtype=float)[1:, 1:]
    assert (losses[-1] < losses[0]).all()
    trained = spacy.load(project / "training/small/model-last").get_pipe("transformer").model
    before = transformers.BertModel.from_pretrained(project / "bert")
    weight = "encoder.layer.0.output.dense.weight"
    assert not torch.allclose(before.state_dict()[weight], trained.transformer.state_dict()[weight])


def test_the_export_agrees_with_the_trained_pipeline(project, golds):
    trained = annotate(project / "training/small/model-last", golds)
    assert agreement(trained, annotate(project / "exported", golds)) > 0.95


def test_exported_weights_load_back_for_more_training(project, golds, tmp_path):
    overrides = {
        "paths.start": str(project / "exported"),
        "paths.train": str(project / "data" / "train"),
        "paths.dev": str(project / "data" / "dev"),
        "vars.width": WIDTH,
    }
    config = spacy.util.load_config(ROOT / "configs" / "small.cfg", overrides)
    nlp = spacy.training.initialize.init_nlp(config)
    nlp.to_disk(tmp_path)
    assert agreement(annotate(project / "exported", golds), annotate(tmp_path, golds)) > 0.95
    losses = nlp.update([make_example(nlp, gold) for gold in golds])
    assert all(losses[name] > 0 for name in HEADS)


def test_distilling_brings_the_student_nearer_to_its_teacher(project, golds):
    label_texts(["small"], golds, project / "data" / "taught")
    run(project, "distil", distil_options=" --steps 40 --learn-rate 0.005 --labelled-words 100")
    run(project, "prune", prune_options=" --neurons 32 --steps 20 --learn-rate 0.002")

    def divergence(folder):
        nlp = spacy.load(project / folder)
        taught = read_golds(project / "data" / "taught")
        losses = nlp.update([make_example(nlp, gold) for gold in taught], sgd=False)
        return sum(losses[name] for name in HEADS)

    before = divergence("training/small/model-last")
    assert divergence("training/distilled") < 0.8 * before
    assert divergence("training/pruned") < 0.8 * before
    pruned = spacy.load(project / "training/pruned").get_pipe("transformer").model.transformer
    assert pruned.encoder.layer[0].output.dense.weight.shape == (WIDTH, 32)


@pytest.fixture
def distil(project, golds, tmp_path, monkeypatch):
    monkeypatch.chdir(project)
    label_texts(["small"], golds[:10], tmp_path / "taught")

    def run_briefly(name, **changes):
        start, taught = project / "training/small/model-last", tmp_path / "taught"
        options = {"steps": 5, "learn_rate": 0.01, "labelled_words": 20, "neurons": 32} | changes
        student.distil(start, taught, tmp_path / name, workers=1, **options)
        return spacy.load(tmp_path / name).get_pipe("transformer").model.transformer.state_dict()

    return run_briefly


def test_keep_averages_the_start_and_the_end(distil):
    start, end = distil("start", learn_rate=0), distil("end")
    wanted = {name: 0.25 * start[name] + 0.75 * end[name] for name in start}
    torch.testing.assert_close(distil("mean", keep=0.25), wanted)


def test_a_stopped_distillation_ends_as_an_unstopped_one(distil, monkeypatch):
    monkeypatch.setattr(student, "_STEPS_PER_CHECKPOINT", 2)

    def count_steps(*arguments, **options):
        taken.append(1)
        if len(taken) == 4:
            raise KeyboardInterrupt
        return encode(*arguments, **options)

    wanted, taken, encode = distil("whole"), [], student.encode_packed
    monkeypatch.setattr(student, "encode_packed", count_steps)
    with pytest.raises(KeyboardInterrupt):
        distil("stopped")
    with pytest.raises(ValueError, match="other settings"):
        distil("stopped", steps=6)
    torch.testing.assert_close(distil("stopped"), wanted)
    assert len(taken) == 4 + 3


def test_evaluate_and_package(project):
    printed = run(project, "evaluate", exported="exported", split="train")
    assert "events" in printed
    assert srsly.read_json(project / "metrics" / "train.json")["passages"]["events_f"] > 0.8
    run(project, "package", exported="exported")
    assert list((project / "packages").glob("*/dist/en_tempjoint-*.whl"))

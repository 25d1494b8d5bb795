import json
import os
from pathlib import Path

import pytest
import spacy
from typer.testing import CliRunner

import spacy_tempjoint as tj
from spacy_tempjoint.cli import app
from spacy_tempjoint.training.own.finetune import CONFIG

ROOT = Path(__file__).parents[2]
NOTES = (ROOT / "assets" / "clinic" / "train.jsonl").read_text().splitlines(keepends=True)[:3]


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.jsonl").write_text("".join(NOTES))


def run(arguments):
    return CliRunner().invoke(app, arguments.split(), catch_exceptions=False)


@pytest.mark.parametrize("command", ["convert -o a.spacy", "evaluate", "finetune -o model"])
def test_an_unknown_label_is_an_error(command):
    result = run(f"{command} notes.jsonl")
    assert result.exit_code == 1 and "--map CONTAINS=" in result.stderr
    assert not Path("model").exists()


def test_converted_labels_score_as_their_source():
    result = run("convert notes.jsonl --map contains=includes -o notes.spacy")
    assert result.exit_code == 0 and result.stdout.startswith("3 documents, 16 events, 5 times")
    assert "awareness" in run("evaluate notes.spacy -o scores.json").stdout
    labelled = tj.read_labels("notes.jsonl", mapping={"CONTAINS": "INCLUDES"})
    assert json.loads(Path("scores.json").read_text()) == tj.evaluate_labels(labelled)


def test_a_model_is_perfect_on_its_own_output():
    Path("a.txt").write_text("The mayor resigned on Friday after a newspaper published the memos.")
    run("extract a.txt --date 2023-06-14 -o own.jsonl")
    scores = tj.evaluate_labels(tj.read_labels("own.jsonl"))
    assert {scores[f"{name}_f"] for name in ("events", "values", "tlinks", "awareness")} == {1.0}


def test_finetune_ends_with_a_model_that_has_learned():
    pytest.importorskip("spacy_transformers")
    assert CONFIG.read_text() == (ROOT / "configs" / "small.cfg").read_text()
    command = "finetune notes.jsonl --map CONTAINS=INCLUDES --steps 3 --learn-rate 3e-4"
    assert "in use for other things" in run(f"{command} -o .").stderr
    assert run(f"{command} -o model").exit_code == 0
    assert sorted(os.listdir()) == ["model", "notes.jsonl"]
    labelled = tj.read_labels("notes.jsonl", mapping={"CONTAINS": "INCLUDES"})

    def belief_in_gold_events(model):
        nlp = spacy.blank("en")
        nlp.add_pipe("tempjoint", config={"model": model})
        return sum(
            event.score * (1 if (event.start_char, event.end_char) in gold.events else -1)
            for gold in labelled.golds
            for event in nlp(gold.text)._.events
        )

    assert belief_in_gold_events("model") > belief_in_gold_events("small")

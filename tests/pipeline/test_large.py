"""The large model. These tests fetch its base encoder from the Hugging Face hub."""

from pathlib import Path

import pytest
import spacy

from spacy_tempjoint import LARGE_MODEL, make_doc, to_dict
from spacy_tempjoint.pipeline import tempjoint
from spacy_tempjoint.training.cases import check_cases

transformers = pytest.importorskip("transformers", reason="needs the large extra")

TEXT = "The mayor resigned on Friday after a newspaper\npublished the memos."
BASE = "FacebookAI/roberta-base"


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("tempjoint", config={"model": "large"} | config)
    return nlp


@pytest.fixture(scope="module")
def base_folder():
    from huggingface_hub import snapshot_download

    try:
        return snapshot_download(BASE, allow_patterns=["*.json", "*.txt", "model.safetensors"])
    except OSError:
        pytest.skip(f"needs {BASE} from the Hugging Face hub")


@pytest.fixture(scope="module")
def large(base_folder):
    return pipeline()


def test_the_main_job(large):
    doc = large(make_doc(large, TEXT, "2023-06-14"))
    assert [event.text for event in doc._.timeline] == ["published", "resigned"]
    assert doc._.events[0].time.value == "2023-06-09"
    assert [len(large(text)._.events) for text in ("", " \n")] == [0, 0]


def test_order_cases(large):
    results = check_cases(large, Path(__file__).parents[1] / "cases")["order"]
    assert sum(holds for _, holds in results) >= 0.9 * len(results)


def test_a_folder_can_stand_in_for_the_hub(large, base_folder):
    assert to_dict(pipeline(base=base_folder)(TEXT)) == to_dict(large(TEXT))


def test_only_the_trained_part_ships():
    assert sum(path.stat().st_size for path in LARGE_MODEL.rglob("*") if path.is_file()) < 25e6


def test_a_missing_base_is_named(tmp_path):
    with pytest.raises(OSError, match="setting 'base'"):
        pipeline(base=str(tmp_path))(TEXT)


def test_another_encoder_is_refused(base_folder, tmp_path):
    transformers.AutoTokenizer.from_pretrained(base_folder).save_pretrained(tmp_path)
    config = transformers.RobertaConfig(hidden_size=12, num_hidden_layers=1, intermediate_size=8)
    transformers.RobertaModel(config).save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="do not fit"):
        pipeline(base=str(tmp_path))(TEXT)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(tempjoint, "find_spec", lambda name: None)
    with pytest.raises(ValueError, match="'large' extra"):
        pipeline()


def test_the_small_model_takes_no_base():
    with pytest.raises(ValueError, match="its own encoder"):
        pipeline(model="small", base="folder")(TEXT)

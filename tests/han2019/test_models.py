import numpy as np
import pytest
import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_tempjoint.reasoning.algebra import AFTER, BEFORE, NONE
from spacy_tempjoint.sheet import current_analysis
from spacy_tempjoint.training.dense import label_graph
from spacy_tempjoint.training.examples import make_example

torch = pytest.importorskip("torch", reason="needs the train extra")

EVERY_WORD = {"components.tempjoint_events.threshold": 0.0}
LOCAL = {"components.tempjoint_resolver.transitivity": False}


@pytest.fixture
def in_float32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)


def test_bilstm_matches_torch_on_each_window_alone(in_float32):
    from spacy_tempjoint.models.bilstm import build_bilstm

    model = build_bilstm(5, 3).initialize()
    reference = torch.nn.LSTM(5, 3, bidirectional=True)
    names = {}
    for direction, suffix in (("forward", "l0"), ("backward", "l0_reverse")):
        getattr(reference, f"bias_hh_{suffix}").data.zero_()
        for ours, theirs in (("input", "weight_ih"), ("state", "weight_hh"), ("bias", "bias_ih")):
            weight = names[f"{direction}_{ours}"] = getattr(reference, f"{theirs}_{suffix}")
            weight.data = torch.tensor(model.get_param(f"{direction}_{ours}"))
    lengths = [4, 11, 1]
    rows, d_states = torch.randn(16, 5), torch.randn(16, 6)
    states, backprop = model((rows.numpy(), np.array(lengths)), True)
    backprop(d_states.numpy())
    expected = torch.cat([reference(window)[0] for window in rows.split(lengths)])
    expected.backward(d_states)
    assert states == pytest.approx(expected.detach().numpy(), abs=1e-5)
    for name, weight in names.items():
        assert model.get_grad(name) == pytest.approx(weight.grad.numpy(), abs=1e-4)


def test_frozen_encoder_averages_layers_and_encodes_once(random_bert, tmp_path, monkeypatch):
    from transformers import AutoModel

    from spacy_tempjoint.models.frozen import FrozenEncoder

    windows = [np.array([2, 7, 8, 9, 3]), np.array([2, 10, 3])]
    bert = AutoModel.from_pretrained(random_bert, output_hidden_states=True)
    layers = [bert(torch.tensor(window)[None]).hidden_states[1:] for window in windows]
    expected = torch.cat([(a[0] + b[0]) / 2 for a, b in layers]).detach().numpy()
    encoder = FrozenEncoder(random_bert, 2, tmp_path)
    rows = encoder.read(windows)
    assert rows == pytest.approx(expected, abs=0.05)
    assert (FrozenEncoder(random_bert, 1, tmp_path).read(windows) != rows).any()
    monkeypatch.delattr(FrozenEncoder, "_encode")
    assert (encoder.read(windows) == rows).all()
    with pytest.raises(ValueError, match="n_layers must be from 1 to 2"):
        FrozenEncoder(random_bert, 3, None)


def links(doc):
    return [(link.source.text, link.label, link.target.text) for link in doc._.tlinks]


@pytest.mark.parametrize("model", ["single_task", "pipeline_joint"])
def test_overfits_saves_and_reloads(model, config_of, stories, tmp_path):
    settings = {
        "training.max_epochs": 81,
        "training.eval_frequency": 80,
        "training.dropout": 0.0,
        "training.optimizer.learn_rate": 0.02,
    }
    nlp, path = train(init_nlp(config_of(model, **settings)), tmp_path)
    assert nlp.meta["performance"]["tlinks_f"] == 1
    assert nlp.get_pipe("tempjoint_pairs").teacher.own_candidates == (model == "pipeline_joint")
    loaded = spacy.load(path)
    assert links(loaded(stories[0].text)) == [
        ("arrived", "BEFORE", "left"),
        ("arrived", "BEFORE", "slept"),
        ("left", "BEFORE", "slept"),
    ]
    assert [links(doc) for doc in loaded.pipe(["", " ", "."])] == [[], [], []]


@pytest.mark.parametrize(("model", "moved"), [("single_task", [0, 1]), ("multi_task", [1])])
def test_which_bilstms_the_relations_train(model, moved, config_of, stories):
    teacher = "components.tempjoint_events.teacher"
    nlp = init_nlp(config_of(model, **{f"{teacher}.weight": 0, f"{teacher}.attribute_weight": 0}))
    nlp.update([make_example(nlp, gold) for gold in stories], sgd=False)
    lstms = nlp.get_pipe("transformer").model.layers
    assert [lstm.get_grad("forward_input").any() for lstm in lstms] == moved


def test_pairs_with_a_false_candidate_are_none(config_of, stories):
    nlp = init_nlp(config_of("multi_task"))
    gold = stories[1]  # Bob left after Eve slept. Earlier Ann arrived.
    layout = current_analysis(nlp.get_pipe("transformer")(nlp.make_doc(gold.text)), "").layout
    graph = label_graph(gold, layout, np.array([0, 1, 4]))
    assert graph.events.tolist() == [0, 1, 1]
    assert graph.labels.tolist() == [NONE, NONE, AFTER]
    assert BEFORE not in label_graph(gold, layout, None).labels


def test_candidates_are_cut_by_part_of_speech(config_of):
    nlp = init_nlp(config_of("multi_task", **EVERY_WORD))
    tagger = nlp.get_pipe("tempjoint_events")
    tagger.initialize(list, tags=["VBD"])
    tagger.from_bytes(tagger.to_bytes())
    with pytest.raises(ValueError, match="needs a 'tagger'"):
        nlp("Ann left")
    doc = spacy.tokens.Doc(nlp.vocab, ["Ann", "left", "today"], tags=["NNP", "VBD", "NN"])
    doc = tagger(nlp.get_pipe("transformer")(doc))
    assert current_analysis(doc, "").event_words.tolist() == [1]


def fine_tuned(config, encoder):
    config["components"]["transformer"]["model"] = {
        "@architectures": "spacy-tempjoint.WindowTransformer.v1",
        "name": encoder,
    }
    config["vars"]["width"] = 16
    return config


def weights_with_gradients(nlp):
    """The last weights of each head, and some from the bottom of the encoder."""
    for name, param in (("tempjoint_events", "output"), ("tempjoint_pairs", "W")):
        layer = [node for node in nlp.get_pipe(name).model.walk() if node.has_param(param)][-1]
        yield layer.get_param(param), layer.get_grad(param).copy()
    encoder = nlp.get_pipe("transformer").model
    if encoder.name == "tempjoint_frozen_bilstm":
        lstm = encoder.layers[0]
        yield lstm.get_param("backward_input"), lstm.get_grad("backward_input").copy()
    else:
        weight = encoder.transformer.embeddings.LayerNorm.weight
        yield weight.detach().numpy(), weight.grad.numpy().copy()


@pytest.mark.parametrize("encoder", ["frozen", "fine-tuned"])
def test_ssvm_gradient_reaches_both_heads_and_the_encoder(
    encoder, config_of, random_bert, stories, in_float32
):
    # A high C_E keeps the solution from changing within the step of the differences.
    weight = {"components.tempjoint_resolver.objective.event_weight": 5.0}
    config = config_of("structured_joint", **EVERY_WORD, **LOCAL, **weight)
    nlp = init_nlp(fine_tuned(config, random_bert) if encoder == "fine-tuned" else config)
    examples = [make_example(nlp, gold) for gold in stories[:2]]

    def loss():
        return nlp.update(examples, sgd=False)["tempjoint_resolver"]

    assert loss() > 0
    for weights, gradient in list(weights_with_gradients(nlp)):
        size = np.linalg.norm(gradient)
        step = 1e-3 * gradient / size
        weights += step
        above = loss()
        weights -= 2 * step
        below = loss()
        weights += step
        assert size > 1e-3
        assert (above - below) / 2e-3 == pytest.approx(size, rel=0.05)


def test_ssvm_trains_a_fine_tuned_encoder(config_of, random_bert, stories):
    config = fine_tuned(config_of("structured_joint", **EVERY_WORD), random_bert)
    config["training"]["optimizer"] = {"@optimizers": "Adam.v1", "learn_rate": 0.01}
    nlp = init_nlp(config)
    examples = [make_example(nlp, stories[0].excerpt(0, 28))]
    weight = nlp.get_pipe("transformer").model.transformer.encoder.layer[0].output.dense.weight
    before = weight.detach().clone()
    losses = [nlp.update(examples)["tempjoint_resolver"] for _ in range(30)]
    assert losses[-1] < losses[0] / 2
    assert not torch.equal(before, weight)


def test_ssvm_needs_both_heads(config_of, stories):
    nlp = init_nlp(config_of("structured_joint"))
    with pytest.raises(ValueError, match="freeze neither"):
        nlp.update([make_example(nlp, stories[0])], exclude=["tempjoint_pairs"])

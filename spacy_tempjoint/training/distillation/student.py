"""Trains a pipeline on ready batches, wholly in torch.

`spacy train` prepares every example anew at each step and runs the heads on the CPU, which leaves
a GPU idle. This loop uses the same encoder, scorers and losses.
"""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.language import Language

from ...models.scorers import Params, torch_backend
from ...models.transformer import attention_for, best_device, encode_packed
from .batches import Batch, make_batches, scorers_of
from .checkpoint import Checkpoint
from .pruning import prune

_WARM_UP = 0.04
_WEIGHT_DECAY = 0.01
_STEPS_PER_CHECKPOINT = 100
_SAMPLES = 12


def distil(
    start: Path,
    taught: Path,
    output: Path,
    *,
    steps: int,
    learn_rate: float,
    labelled_words: int,
    neurons: int | None,
    workers: int,
    keep: float = 0.0,
) -> None:
    """Go on training the pipeline in `start`, with its encoder first pruned to `neurons`."""
    if not (files := sorted(taught.glob("*.spacy"))):
        raise FileNotFoundError(f"{taught} holds no taught text. Run the `label` command first.")
    student = spacy.load(start)
    batches = make_batches(student, files[:steps], labelled_words, workers)
    output.parent.mkdir(parents=True, exist_ok=True)
    if neurons:
        prune(_encoder_of(student), [batch.windows for batch in batches[:_SAMPLES]], neurons)
    settings = f"{start}, {steps=}, {learn_rate=}, {labelled_words=}, {neurons=}"
    checkpoint = Checkpoint(output.with_name(f"{output.name}.checkpoint"), settings)
    rates = [_rate_at(step / steps, learn_rate) for step in range(steps)]
    fit(student, batches, rates, keep, checkpoint)
    student.to_disk(output)
    checkpoint.path.unlink(missing_ok=True)


def _encoder_of(student: Any) -> Any:
    encoder = student.get_pipe("transformer").model.transformer.to(best_device())
    encoder.set_attn_implementation(attention_for(encoder.device))
    return encoder


def _rate_at(progress: float, peak: float) -> float:
    return peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def fit(
    student: Language,
    batches: list[Batch],
    learn_rates: list[float],
    keep: float,
    checkpoint: Checkpoint,
) -> None:
    """Take a step for each of `learn_rates`, then go the share `keep` of the way back."""
    torch.manual_seed(0)
    device, scorers = best_device(), scorers_of(student)
    encoder = _encoder_of(student)
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0  # A teacher's probabilities are regularisation enough.
    params: dict[str, Params] = {
        subject: {
            name: torch.tensor(scorer.get_param(name), device=device, requires_grad=True)
            for name in scorer.param_names
        }
        for subject, scorer in scorers.items()
    }
    weights = [weight for weight in encoder.parameters() if weight.requires_grad]
    weights += [weight for each in params.values() for weight in each.values()]
    starts = [weight.detach().clone() for weight in weights]
    adam = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True)
    backend = torch_backend(dropout=0.0)
    recent = torch.zeros((), device=device)
    schedule = enumerate(zip(learn_rates, _epochs(batches), strict=False), 1)
    for step, (rate, batch) in islice(schedule, checkpoint.restore(adam), None):
        table = encode_packed(encoder, batch.windows, is_train=True)
        totals = []
        for subject, (indices, losses) in batch.lessons.items():
            moved = (torch.from_numpy(part).to(device, non_blocking=True) for part in indices)
            scores = scorers[subject].network(backend, params[subject], table, *moved)
            totals += [loss.total(scores) for loss in losses]
        total = torch.stack(totals).sum()
        total.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        adam.zero_grad()
        recent += total.detach()
        if step % _STEPS_PER_CHECKPOINT == 0:
            print(f"step {step}: loss {recent.item() / _STEPS_PER_CHECKPOINT:.3f}", flush=True)
            recent.zero_()
            checkpoint.save(adam, step)
    for weight, start in zip(weights, starts, strict=True):
        weight.data.lerp_(start, keep)
    for subject, scorer in scorers.items():
        for name, weight in params[subject].items():
            scorer.set_param(name, weight.detach().cpu().numpy())


def _epochs(batches: list[Batch]) -> Iterator[Batch]:
    rng = random.Random(0)
    while True:
        yield from rng.sample(batches, len(batches))

"""Users' own labels: reading them, training on them and scoring against them."""

from .evaluate import evaluate_labels
from .finetune import finetune
from .reading import Labelled, read_labels

__all__ = ["Labelled", "evaluate_labels", "finetune", "read_labels"]

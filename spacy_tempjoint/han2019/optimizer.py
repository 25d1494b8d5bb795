"""SGD with momentum, which Thinc lacks."""

from typing import Any

from thinc.api import Optimizer


class MomentumSGD(Optimizer):
    """`L2` times each weight is added to its gradient: a loss of `L2 / 2 · ‖Φ‖²` a step."""

    def __init__(self, learn_rate: float, momentum: float, L2: float) -> None:
        super().__init__(learn_rate, L2=L2, use_averages=False, L2_is_weight_decay=False)
        self.momentum = momentum
        self.velocities: dict[Any, Any] = {}

    def __call__(self, key: Any, weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> Any:
        velocity = self.momentum * self.velocities.get(key, 0) + gradient + self.L2 * weights
        self.velocities[key] = velocity
        weights -= lr_scale * self.learn_rate * velocity
        gradient *= 0
        return weights, gradient

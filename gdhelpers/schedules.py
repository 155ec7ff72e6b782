"""Learning rates that change. A schedule maps t, the number of updates made so far, to a rate."""

import math
from collections.abc import Callable

from gdhelpers import _inputs

Schedule = Callable[[int], float]


def step_decay(lr: float, every: int, factor: float = 0.1) -> Schedule:
    """Multiply the rate by `factor` after each `every` updates."""
    lr, every = _inputs.positive(lr, "lr"), _inputs.count(every, "every")
    if _inputs.positive(factor, "factor") > 1:
        raise ValueError(
            f"A factor of {factor} would make the rate grow. To divide by it, pass 1 / {factor}."
        )
    return lambda t: lr * factor ** (t // every)


def inverse_time(lr: float, halved_at: float) -> Schedule:
    """η / (1 + t / halved_at): a half of η at t = halved_at, a third at twice that, and so on."""
    lr, halved_at = _inputs.positive(lr, "lr"), _inputs.positive(halved_at, "halved_at")
    return lambda t: lr / (1 + t / halved_at)


def cosine(lr: float, steps: int) -> Schedule:
    """Half a cosine wave from η down to 0 at t = steps, and 0 from then on."""
    lr, steps = _inputs.positive(lr, "lr"), _inputs.count(steps, "steps")
    return lambda t: lr * (1 + math.cos(math.pi * min(t / steps, 1))) / 2


def warm_up(lr: float | Schedule, steps: int) -> Schedule:
    """Scale a rate or a schedule by a ramp that climbs from 1 / steps to 1 over the first updates."""
    rate, steps = _inputs.rate(lr), _inputs.count(steps, "steps")
    return lambda t: min((t + 1) / steps, 1) * (rate(t) if callable(rate) else rate)

"""Drive a rule, and hand back its steps in blocks. `descend` and `sweep` both do it this way."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import Any

import numpy as np

from gdhelpers import _inputs
from gdhelpers._display import name_of
from gdhelpers._inputs import Array
from gdhelpers.optimizers import Gradient, Rule, Steps
from gdhelpers.runs.evaluation import CHUNK

_PATIENCE = 20_000  # gradients that a rule may ask for between one yield and the next
_FORM = "A rule is `def rule(grad, w, rates)`, with `yield w` inside its loop `for lr in rates`."


class Rates(Sequence[Any]):
    """One rate for each step, worked out when it is asked for. `lr` is a rate or a schedule."""

    __array_priority__ = 1  # so that an array times this ends up in __rmul__

    def __init__(self, lr: Any, steps: range) -> None:
        self.lr, self.steps = lr, steps

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, i: Any) -> Any:
        t = self.steps[i]
        return (
            Rates(self.lr, t)
            if isinstance(t, range)
            else self._scheduled(t)
            if callable(self.lr)
            else self.lr
        )

    def __iter__(self) -> Iterator[Any]:
        return map(self._scheduled, self.steps) if callable(self.lr) else repeat(self.lr, len(self))

    def __mul__(self, _: object) -> Any:
        raise TypeError(f"The rule treats rates as a number, but it holds one rate for each step. {_FORM}")

    __rmul__ = __mul__

    def _scheduled(self, t: int) -> float:
        rate = self.lr(t)
        if not _inputs.is_number(rate) or rate < 0:
            raise ValueError(f"The schedule gave lr = {rate!r} at t = {t}. Return a number, 0 or more.")
        return float(rate)


def follow(walk: Steps, shape: tuple[int, ...], marks: Array) -> Iterator[tuple[Array, Array]]:
    """The steps in `marks` and copies of their weights, in blocks so that numpy can measure them together."""
    most, room, step, kept = max(1, CHUNK // math.prod(shape)), 128, 0, 0
    while len(marks):
        # Short blocks at first, in case the run stops early or blows up.
        block = marks[: max(1, min(most, int(marks.searchsorted(step + room, "right"))))]
        points, due, filled = np.empty((len(block), *shape)), block.tolist(), 0
        for step, w in enumerate(islice(walk, due[-1] - step), start=step + 1):  # noqa: B020
            if step == due[filled]:
                points[filled] = w
                filled += 1

        if filled < len(block):  # the rule stopped early. Its last step is kept, wherever it fell
            if step != (due[filled - 1] if filled else kept):
                points[filled], due[filled], filled = w, step, filled + 1
            if filled:
                yield np.array(due[:filled]), points[:filled]
            return
        yield block, points
        marks, room, kept = marks[len(block) :], min(4 * room, 4096), step


def watched(
    rule: Rule,
    grad: Gradient,
    start: Array,
    shape: tuple[int, ...],
    rates: Rates,
    options: dict,
    calls: list[int],
) -> Steps:
    """A learner's rule, with a clear error if it does not have the form that rules share.

    It works with weights of this `shape`. The number of gradients that each step asks for goes in `calls`.
    """
    name, asked = name_of(rule), 0

    def counted_grad(w: Any) -> Array:
        nonlocal asked
        asked += 1
        if asked > _PATIENCE:
            raise TypeError(f"{name} does not yield, after {_PATIENCE:,} gradients. {_FORM}")
        w = _inputs.as_array(w)
        if w.shape != shape:
            raise TypeError(f"{name} called grad with shape {w.shape}, but the start has shape {shape}.")
        return grad(w) if shape == start.shape else grad(w.reshape(start.shape)).reshape(shape)[()]

    walk = rule(counted_grad, start.reshape(shape).copy()[()], rates, **options)
    if not isinstance(walk, Iterator):
        raise TypeError(f"{name} does not yield. {_FORM}")
    for w in walk:
        ragged = isinstance(w, tuple) and len(set(map(np.shape, w))) > 1
        if w is None or w is ... or ragged or (w := _inputs.as_array(w)).shape != shape:
            raise TypeError(f"{name} must yield the weights alone, in the start's shape {shape}.")
        calls.append(asked)
        asked = 0
        yield w.reshape(start.shape)
    # Stopping early is fine, even at once if the rule looked at the gradient and found it flat.
    if len(calls) == 1 and calls[0] >= len(rates) > 1 or not calls and asked != 1:
        raise TypeError(f"{name} does not yield after each step. {_FORM}")

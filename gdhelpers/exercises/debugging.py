"""Debugging. Each `_broken` function is the program as the lesson gives it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Exercise, call
from gdhelpers.optimizers import Gradient

_x, _y = np.array([1.0, 2.0, 4.0, 3.5]), np.array([2.5, 3.0, 9.0, 6.0])


def fit_slope(x: Array, y: Array, lr: float, steps: int) -> float:
    w = 0.0
    for _ in range(steps):
        w = w - lr * np.mean(2 * (w * x - y) * x)
    return w


def _broken_fit_slope(x: Array, y: Array, lr: float, steps: int) -> float:
    w = 0.0
    for _ in range(steps):
        w = w - lr * np.sum(2 * (w * x - y) * x)
    return w


def mean_squared_error(w: Array, X: Array, y: Array) -> float:
    return np.mean((X @ w - y.ravel()) ** 2)


def _broken_error(w: Array, X: Array, y: Array) -> float:
    return np.mean((X @ w - y) ** 2)


def record_path(grad: Gradient, w: Array, lr: float, steps: int) -> list[Array]:
    path = []
    for _ in range(steps):
        w = w - lr * grad(w)  # a new array each time, where -= would change the old one
        path.append(w)
    return path


def _broken_path(grad: Gradient, w: Array, lr: float, steps: int) -> list[Array]:
    path = []
    for _ in range(steps):
        w -= lr * grad(w)
        path.append(w)
    return path


def log_loss(z: Array, y: Array) -> float:
    return np.mean(np.logaddexp(0, z) - y * z)


def _broken_log_loss(z: Array, y: Array) -> float:
    p = 1 / (1 + np.exp(-z))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def rates_used(schedule: Callable[[int], float], epochs: int, batches: int) -> list[float]:
    rates = []
    for epoch in range(epochs):
        for batch in range(batches):
            rates.append(schedule(epoch * batches + batch))
    return rates


def _broken_rates(schedule: Callable[[int], float], epochs: int, batches: int) -> list[float]:
    rates = []
    for epoch in range(epochs):  # noqa: B007
        for batch in range(batches):
            rates.append(schedule(batch))
    return rates


def one_step(grad: Gradient, w1: float, w2: float, lr: float) -> tuple[float, float]:
    g = grad([w1, w2])
    return w1 - lr * g[0], w2 - lr * g[1]


def _broken_step(grad: Gradient, w1: float, w2: float, lr: float) -> tuple[float, float]:
    w1 = w1 - lr * grad([w1, w2])[0]
    w2 = w2 - lr * grad([w1, w2])[1]
    return w1, w2


def _tilted(w: Any) -> Array:
    return np.array([2 * w[0] + 3 * w[1], 3 * w[0] + 10 * w[1]])


def _padded_log_loss(z: Array, y: Array) -> float:
    p = np.clip(1 / (1 + np.exp(-z)), 1e-12, 1 - 1e-12)
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


_X = np.column_stack([_x, _x**2])

EXERCISES = {
    "fit_slope": Exercise(
        solution=fit_slope,
        given=_broken_fit_slope,
        moral="With a sum, the gradient grows with the data, and so in effect does the rate.",
        hints=["What happens to the gradient when every row appears twice?", "The loss is a mean."],
        cases=[
            call("On 4 rows, 3 steps at rate 0.02", _x, _y, 0.02, 3),
            call("On 3 rows", _x[:3], _y[:3], 0.05, 5),
        ],
        mistakes=[
            (_broken_fit_slope, "The gradient is still a sum over the rows. Take the mean."),
            (lambda x, y, lr, n: fit_slope(x, y, lr / 2, n), "The factor of 2 has gone missing."),
            (lambda x, y, lr, n: fit_slope(x, y, -lr, n), "The sign is flipped, so the run climbs."),
        ],
    ),
    "mean_squared_error": Exercise(
        solution=mean_squared_error,
        given=_broken_error,
        moral="A flat array minus a column makes a square table, with no warning. Print shapes.",
        hints=["Print (X @ w - y).shape.", "y.ravel() makes a column flat."],
        cases=[
            call("With y as a column", np.array([1.5, 0.2]), _X, _y[:, None]),
            call("With a flat y", np.array([1.5, 0.2]), _X, _y),
        ],
        mistakes=[
            (_broken_error, "Every prediction is still compared with every target. Make both flat."),
            (
                lambda w, X, y: _broken_error(w[:, None], X, y),
                "That mends a column y, but breaks a flat one.",
            ),
            (lambda w, X, y: np.sum((X @ w - y.ravel()) ** 2), "The shapes are right, but that is a sum."),
        ],
    ),
    "record_path": Exercise(
        solution=record_path,
        given=_broken_path,
        moral="-= changes an array in place, and the list held that one array many times over.",
        hints=["Try path[0] is path[1].", "Make a new array at each step, or append w.copy()."],
        cases=[
            call(
                "On a tilted bowl from (1, −2), 3 steps at rate 0.05", _tilted, np.array([1.0, -2.0]), 0.05, 3
            )
        ],
        mistakes=[
            (
                _broken_path,
                "The list still holds one array many times. Another name for it, or a slice of it, "
                "is not a copy.",
            ),
            (
                lambda g, w, lr, n: [w, *record_path(g, w, lr, n - 1)],
                "Record w after each step, not before it.",
            ),
        ],
        variants=[
            (lambda g, w, lr, n: [w, *record_path(g, w, lr, n)], "Yours keeps the start too, as Trace does.")
        ],
    ),
    "log_loss": Exercise(
        solution=log_loss,
        given=_broken_log_loss,
        moral="Never round a probability to 0 or 1 and then take its log. Work with the score itself.",
        hints=["At z = 37, what is 1 - p?", "np.logaddexp(0, z) is log(1 + e^z), computed safely."],
        cases=[
            call("With mild scores", np.array([0.3, -1.2, 2.0]), np.array([1.0, 0.0, 0.0])),
            call("With scores 37 and −1, both right", np.array([37.0, -1.0]), np.array([1.0, 0.0])),
            call("With scores 800 and −1, both wrong", np.array([800.0, -1.0]), np.array([0.0, 1.0])),
        ],
        mistakes=[
            (_broken_log_loss, "p still rounds to 1, and the log of 1 − p is then the log of 0."),
            (
                lambda z, y: np.mean(np.log(1 + np.exp(z)) - y * z),
                "np.exp overflows at 800. Use np.logaddexp.",
            ),
            (lambda z, y: log_loss(z, y) * len(z), "That is a sum. Take the mean."),
            (lambda z, y: np.logaddexp(0, z) - y * z, "That is a loss for each row. Return their mean."),
            (lambda z, y: -log_loss(z, y), "The sign is flipped. The new formula needs no minus in front."),
            (_padded_log_loss, "Clipping p hides the NaN, but caps the loss of a very wrong answer."),
        ],
    ),
    "rates_used": Exercise(
        solution=rates_used,
        given=_broken_rates,
        moral="A schedule needs the number of updates since the very start.",
        hints=[
            "What does batch go back to when an epoch starts?",
            "Count the batches of earlier epochs too.",
        ],
        cases=[call("With 1 / (1 + t), for 2 epochs of 3 batches", lambda t: 1 / (1 + t), 2, 3)],
        mistakes=[
            (_broken_rates, "The schedule still restarts with each epoch."),
            (lambda s, e, b: rates_used(lambda t: s(t // b), e, b), "That counts epochs. Count updates."),
            (
                lambda s, e, b: rates_used(lambda t: s(t // b + t % b), e, b),
                "Each earlier epoch made several updates. Multiply epoch by their number.",
            ),
            (
                lambda s, e, b: rates_used(lambda t: s(t + 1), e, b),
                "The count is one too high: it starts at 0.",
            ),
        ],
    ),
    "one_step": Exercise(
        solution=one_step,
        given=_broken_step,
        moral="A gradient belongs to one point. Measure it once, then move all the weights.",
        hints=["At which point is the second gradient measured?", "Call grad only once."],
        cases=[call("On a tilted bowl from (1, −2), at rate 0.05", _tilted, 1.0, -2.0, 0.05)],
        mistakes=[
            (_broken_step, "w₂ still uses a gradient measured after w₁ has moved."),
            (
                lambda g, a, b, lr: _broken_step(lambda w: g(w[::-1])[::-1], b, a, lr)[::-1],
                "Swapping the order only moves the fault to w₁. Measure once, before either moves.",
            ),
        ],
    ),
}

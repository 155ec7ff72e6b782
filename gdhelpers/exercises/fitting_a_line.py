"""Fitting a line."""

from typing import Any

import numpy as np

from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Exercise, call
from gdhelpers.optimizers import gradient_descent

_x, _y = np.array([1.0, 2.5, 4.0, 3.0, 0.5]), np.array([2.0, 9.0, 10.5, 11.0, 1.0])


def mean_absolute_error(w: float, x: Array, y: Array) -> Any:
    errors = w * x - y
    return np.mean(abs(errors))


def mse_slope(w: float, x: Array, y: Array) -> Any:
    errors = w * x - y
    return np.mean(2 * errors * x)


def fit_and_predict(x: Array, y: Array, new_x: float, lr: float, steps: int) -> float:
    w = 0.0
    for _ in range(steps):
        errors = w * x - y
        w = w - lr * np.mean(2 * errors * x)
    return w * new_x


def _down_the_loss(x: Array, y: Array, new_x: float, lr: float, steps: int) -> float:
    return [*gradient_descent(lambda w: np.mean((w * x - y) ** 2), 0, [lr] * steps)][-1] * new_x


_CASES = [call("With w = 3, on 5 rows", 3.0, _x, _y), call("With w = 3.5, on 3 rows", 3.5, _x[:3], _y[:3])]

EXERCISES = {
    "mean_absolute_error": Exercise(
        solution=mean_absolute_error,
        moral="It reads simply as 'a typical miss, in coins', so it is a good one to report.",
        hints=["Make the array of errors first.", "abs(errors) drops every sign. Then take the mean."],
        cases=_CASES,
        mistakes=[
            (
                lambda w, x, y: np.mean(w * x - y),
                "Errors of opposite signs cancel. Subtract first, and then take abs of each error.",
            ),
            (
                lambda w, x, y: abs(np.mean(w * x - y)),
                "The errors cancel before abs sees them. Take abs first.",
            ),
            (
                lambda w, x, y: np.mean((w * x - y) ** 2),
                "That is the mean squared error. Use abs, and no square.",
            ),
            (
                lambda w, x, y: np.mean((w * x - y) ** 2) ** 0.5,
                "A root of the mean square is not the mean size. Use abs.",
            ),
            (lambda w, x, y: np.sum(abs(w * x - y)), "That is the total. Take the mean."),
            (lambda w, x, y: abs(w * x - y), "That is a size for each row. Return their mean."),
        ],
    ),
    "mse_slope": Exercise(
        solution=mse_slope,
        moral="Every row pulls, and for the same error a larger x pulls harder.",
        hints=[
            "Start with errors = w * x - y.",
            "One row's slope is 2 × its error × its x. Take the mean of those.",
        ],
        cases=_CASES,
        mistakes=[
            (
                lambda w, x, y: np.mean(2 * (w * x - y)),
                "The chain rule's second factor is missing: multiply by x.",
            ),
            (
                lambda w, x, y: np.mean(2 * (w * x - y) * w),
                "The error changes x times as fast as w. Multiply by x, not w.",
            ),
            (lambda w, x, y: mse_slope(w, x, y) / 2, "The factor of 2 from the square is missing."),
            (
                lambda w, x, y: mse_slope(w, x, y) * len(x),
                "That is the sum of the rows' slopes. Take their mean.",
            ),
            (lambda w, x, y: -mse_slope(w, x, y), "The sign is flipped. An error is the prediction minus y."),
            (lambda w, x, y: 2 * (w * x - y) * x, "That is a slope for each row. Return their mean."),
            (lambda w, x, y: np.mean((w * x - y) ** 2), "That is the loss itself, and not its slope."),
            (
                lambda w, x, y: 2 * np.mean(w * x - y) * np.mean(x),
                "Multiply each error by its own x before the mean.",
            ),
            (
                lambda w, x, y: np.mean(w * x - y),
                "That is the mean error. Each row's slope is 2 × its error × its x.",
            ),
        ],
    ),
    "fit_and_predict": Exercise(
        solution=fit_and_predict,
        unaided=True,
        moral="Data in, prediction out. Nothing in it knows whether x is apples or kilometres.",
        hints=[
            "Set w = 0. Then, in a loop, subtract lr times the slope from w.",
            "You may call your mse_slope(w, x, y). After the loop, return the prediction for new_x.",
        ],
        cases=[
            call("On 5 rows, 4 steps at rate 0.02, for new_x = 6", _x, _y, 6.0, 0.02, 4),
            call("On 3 rows, 7 steps at rate 0.01, for new_x = 2.5", _x[:3], _y[:3], 2.5, 0.01, 7),
        ],
        mistakes=[
            (_down_the_loss, "You subtract the loss itself. A step subtracts its slope."),
            (
                lambda x, y, _, *a: fit_and_predict(x, y, 1, *a),
                "That is the weight. Use it to predict for new_x.",
            ),
            (
                lambda x, y, _, *a: fit_and_predict(x, y, 1, *a) * x,
                "Those are predictions for the old rows. Use new_x.",
            ),
            (
                lambda x, y, new, lr, n: fit_and_predict(x, y, new, lr, 1),
                "Only one step is taken. Repeat it `steps` times.",
            ),
            (
                lambda x, y, new, lr, n: fit_and_predict(x, y, new, -lr, n),
                "The steps go uphill. Check each sign.",
            ),
            (
                lambda x, y, new, lr, n: fit_and_predict(x, y, new, lr / 2, n),
                "The slope lacks its factor of 2.",
            ),
            (
                lambda x, y, new, lr, n: fit_and_predict(x, y, new, lr * len(x), n),
                "The slope is a sum. Take the mean.",
            ),
        ],
    ),
}

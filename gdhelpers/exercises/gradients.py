"""Gradients."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Exercise, call
from gdhelpers.optimizers import gradient_descent

X = np.array([[1.0, 20.0], [2.0, -5.0], [4.0, 7.0], [-1.5, 3.0], [0.5, 11.0]])
y = np.array([3.0, -1.0, 2.5, 0.5, 7.0])


def tilted_gradient(w1: float, w2: float) -> tuple[float, float]:
    return 2 * w1 + 3 * w2, 3 * w1 + 10 * w2


def mse_gradient(w: Array, X: Array, y: Array) -> Array:
    errors = X @ w - y
    return 2 * X.T @ errors / len(y)


def taxi_fare(
    km: Array, waits: Array, fares: Array, new_km: float, new_wait: float, lr: float, steps: int
) -> float:
    X = np.column_stack([km, waits, np.ones(len(km))])
    w = np.zeros(3)
    for _ in range(steps):
        errors = X @ w - fares
        gradient = 2 * X.T @ errors / len(fares)
        w = w - lr * gradient
    return w[0] * new_km + w[1] * new_wait + w[2]


def _trained(columns: list[Array], fares: Array, lr: float, steps: int, start: float = 0) -> Array:
    X = np.column_stack(columns)
    return [
        *gradient_descent(lambda w: mse_gradient(w, X, fares), np.full(len(columns), start), [lr] * steps)
    ][-1]


def _fare(
    use: Callable[..., Any], ones: float = 1, pace: Any = lambda rows: 1, start: float = 0
) -> Callable[..., Any]:
    """The program, with one of its parts changed."""

    def program(km: Array, waits: Array, fares: Array, a: float, b: float, lr: float, steps: int) -> Any:
        w = _trained([km, waits, np.full(len(km), ones)], fares, lr * pace(len(km)), steps, start)
        return use(w, np.array([a, b, ones]))

    return program


_TRIPS = np.array([2.0, 5, 1, 3, 4]), np.array([1.0, 0, 4, 2, 3]), np.array([9.0, 13, 8, 12, 15])


EXERCISES = {
    "tilted_gradient": Exercise(
        solution=tilted_gradient,
        moral="The shared term 3w₁w₂ puts each weight into the other's slope, which tilts the valley.",
        hints=[
            "For the first slope, pretend that w₂ is a fixed number.",
            "Then 3w₁w₂ is a constant times w₁.",
        ],
        cases=[call("At (1.5, −4)", 1.5, -4.0), call("At (0.3, 0.7)", 0.3, 0.7)],
        mistakes=[
            (lambda a, b: (2 * a, 10 * b), "The middle term is missing. It has a slope along both weights."),
            (lambda a, b: sum(tilted_gradient(a, b)), "You added the two slopes. Return them as a pair."),
            (lambda a, b: (2 * a + 3, 3 + 10 * b), "With w₂ held fixed, the slope of 3w₁w₂ is 3w₂, not 3."),
            (lambda a, b: (2 * a + 3 * a, 13 * b), "The slope of 3w₁w₂ along w₁ is 3w₂: the other weight."),
            (
                lambda a, b: (2 * a + 3 * b, 3 * a + 5 * b),
                "The slope of 5w₂² is 10w₂: a factor of 2 is lost.",
            ),
            (
                lambda a, b: (2 * a + 3 * b + 5 * b**2, a**2 + 3 * a + 10 * b),
                "A term without the moving weight is a constant, so its slope is 0. Drop it.",
            ),
            (
                lambda a, b: tilted_gradient(a, b)[::-1],
                "The two are swapped. The slope along w₁ comes first.",
            ),
        ],
    ),
    "mse_gradient": Exercise(
        solution=mse_gradient,
        moral="One product with X gives the errors, and one with X.T shares out the blame.",
        hints=[
            "Start with errors = X @ w - y.",
            "X.T @ errors has one entry per weight. What is left to do?",
        ],
        cases=[
            call("On 5 rows of 2 features", np.array([0.7, -0.2]), X, y),
            call("On 2 rows of 5 features", np.linspace(-1, 2, 5), X.T, y[:2]),
        ],
        mistakes=[
            (lambda w, X, y: mse_gradient(w, X, y) * len(y), "That is a sum. Divide by the number of rows."),
            (
                lambda w, X, y: np.mean(2 * X.T @ (X @ w - y)),
                "np.mean blends the weights' slopes. Divide by len(y).",
            ),
            (lambda w, X, y: np.mean((X @ w - y) ** 2), "That is the loss itself, and not its gradient."),
            (
                lambda w, X, y: 2 * np.mean(X @ w - y),
                "That is one slope for all. Each weight needs its own column of X.",
            ),
            (lambda w, X, y: mse_gradient(w, X, y) / 2, "The factor of 2 from the square is missing."),
            (lambda w, X, y: -mse_gradient(w, X, y), "The sign is flipped. An error is X @ w - y."),
            (
                lambda w, X, y: X.T @ (X @ w - y),
                "Both the factor of 2 and the division by the number of rows are missing.",
            ),
            (lambda w, X, y: mse_gradient(w, X, y) * len(y) / len(w), "Divide by rows, not by weights."),
        ],
    ),
    "delivery_slope": Exercise(
        solution=-4,
        moral="The errors are −1, −2 and −3. Doubled, and times 1, they have a mean of −4: raise the charge.",
        hints=[
            "Predict each bill, 3 × kg + 3, and find the three errors.",
            "The charge's column is 2 × error × 1.",
        ],
        mistakes=[
            (-12, "That is the sum of the three slopes. Take their mean."),
            (-2, "That is the mean error. The factor of 2 from the square is missing."),
            (-6, "That is the sum of the errors. Double each, and take the mean."),
            (
                -28 / 3,
                "That is the slope for the price. For the charge, multiply by 1 and not by the kilograms.",
            ),
            (-28, "That is the price's column, summed. For the charge, multiply by 1, and take the mean."),
            (14 / 3, "That is the loss, and not its slope."),
            (-10, "The predictions lack the charge. Each is 3 × kg + 3."),
            (4, "The sign is flipped. An error is the prediction minus what was paid."),
        ],
    ),
    "taxi_fare": Exercise(
        solution=taxi_fare,
        unaided=True,
        moral="That is a whole training program, from data to a prediction, and every line of it is yours.",
        hints=[
            "X = np.column_stack([km, waits, np.ones(len(km))]), and w = np.zeros(3).",
            "In a loop, work out the gradient as in mse_gradient, and take a step.",
            "After the loop, predict: a weight times new_km, a weight times new_wait, and the flat charge.",
        ],
        cases=[
            call("On 5 trips, 6 steps at rate 0.01, for 6 km and 2 minutes", *_TRIPS, 6.0, 2.0, 0.01, 6),
            call(
                "On 4 trips, 9 steps at rate 0.02, for 1.5 km and 5 minutes",
                *(c[:4] for c in _TRIPS),
                1.5,
                5.0,
                0.02,
                9,
            ),
        ],
        mistakes=[
            (
                _fare(np.dot, ones=0),
                "The model has no flat charge. Give X a column of ones, and w a third weight.",
            ),
            (
                _fare(lambda w, row: w[:2] @ row[:2]),
                "The flat charge is learned, but left out of the prediction.",
            ),
            (_fare(lambda w, row: w), "Those are the weights. Use them to predict the new trip's fare."),
            (_fare(lambda w, row: w * row), "Those are the three parts of the fare. Add them up."),
            (
                _fare(lambda w, row: w @ row[[2, 0, 1]]),
                "The new trip's numbers are in another order than X's columns.",
            ),
            (
                _fare(lambda w, row: w @ row[[1, 2, 0]]),
                "X's columns are in another order than the new trip's numbers.",
            ),
            (
                _fare(np.dot, pace=lambda rows: rows),
                "The gradient is a sum. Divide it by the number of rows.",
            ),
            (_fare(np.dot, pace=lambda rows: 0.5), "The gradient lacks its factor of 2."),
            (
                _fare(np.dot, pace=lambda rows: -1),
                "The steps go uphill. Check the sign of the errors, and of the step.",
            ),
            (
                _fare(np.dot, pace=lambda rows: rows / 3),
                "You divide by the number of weights. Divide by the rows.",
            ),
        ],
        variants=[(_fare(np.dot, start=1), "Yours starts from ones, which works as well.")],
    ),
}

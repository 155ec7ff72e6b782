"""Gradients."""

import numpy as np

from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Exercise, call

X = np.array([[1.0, 20.0], [2.0, -5.0], [4.0, 7.0], [-1.5, 3.0], [0.5, 11.0]])
y = np.array([3.0, -1.0, 2.5, 0.5, 7.0])


def tilted_gradient(w1: float, w2: float) -> tuple[float, float]:
    return 2 * w1 + 3 * w2, 3 * w1 + 10 * w2


def mse_gradient(w: Array, X: Array, y: Array) -> Array:
    errors = X @ w - y
    return 2 * X.T @ errors / len(y)


def standardise(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.std(axis=0)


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
            (lambda w, X, y: mse_gradient(w, X, y) / 2, "The factor of 2 from the square is missing."),
            (lambda w, X, y: -mse_gradient(w, X, y), "The sign is flipped. An error is X @ w - y."),
            (lambda w, X, y: X.T @ (X @ w - y), "Both the factor of 2 and the division by n are missing."),
            (lambda w, X, y: mse_gradient(w, X, y) * len(y) / len(w), "Divide by rows, not by weights."),
        ],
    ),
    "largest_stable_rate": Exercise(
        solution=0.04,
        moral="The curvatures are 4 and 50. The larger one sets the limit: 2 / 50.",
        hints=["The slopes are 4w₁ and 50w₂.", "Both factors 1 − ηλ must stay above −1."],
        mistakes=[
            (0.5, "That is the limit for w₁. The steep direction gives way first."),
            (0.08, "The curvature of 25w₂² is 50, not 25."),
            (0.02, "That rate settles w₂ in one step. The limit is where the factor reaches −1."),
        ],
    ),
    "standardise": Exercise(
        solution=standardise,
        moral="Every column now has mean 0 and standard deviation 1, whatever its units were.",
        hints=["X.mean(axis=0) has one entry per column.", "numpy applies such a row to every row of X."],
        cases=[call("On 5 rows of 2 features", X)],
        mistakes=[
            (lambda X: (X - X.mean()) / X.std(), "You used one mean for the whole table. Pass axis=0."),
            (
                lambda X: (X - X.mean(axis=0)) / X.var(axis=0),
                "Divide by the standard deviation, not its square.",
            ),
            (
                lambda X: X / X.std(axis=0),
                "The columns are scaled but not centred. Subtract the means first.",
            ),
            (lambda X: X - X.mean(axis=0) / X.std(axis=0), "Put brackets round the subtraction."),
        ],
        variants=[
            (lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), "Yours uses n − 1, as pandas does.")
        ],
    ),
}

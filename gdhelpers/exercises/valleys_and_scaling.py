"""Valleys and scaling."""

import numpy as np

from gdhelpers import data
from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Exercise, call
from gdhelpers.exercises.gradients import X


def standardise(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def predict_new(w: Array, intercept: float, X: Array, row: Array) -> float:
    scaled = (row - X.mean(axis=0)) / X.std(axis=0)
    return scaled @ w + intercept


EXERCISES = {
    "largest_stable_rate": Exercise(
        solution=0.04,
        moral="The curvatures are 4 and 50. The larger one sets the limit: 2 / 50.",
        hints=["The slopes are 4w₁ and 50w₂.", "Both factors 1 − ηλ must stay above −1."],
        mistakes=[
            (0.5, "That is the limit for w₁. The steep direction gives way first."),
            (1, "The curvature of 2w₁² is 4, and it is the steep direction that gives way first."),
            (50, "That is the largest curvature. The limit is 2 divided by it."),
            (12.5, "That is the condition number. The limit is 2 divided by the largest curvature."),
            (25, "That is the wrong way up. The limit is 2 divided by the largest curvature."),
            (2 / 54, "Curvatures do not add. Each direction has its own limit, and the lower one counts."),
            (0.16, "Divide 2 by the largest curvature, and not by the condition number."),
            (0.08, "The curvature of 25w₂² is 50, not 25."),
            (0.02, "That rate settles w₂ in one step. The limit is where the factor reaches −1."),
        ],
    ),
    "standardise": Exercise(
        solution=standardise,
        unaided=True,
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
            (
                lambda X: X - X.mean(axis=0),
                "The columns are centred but not scaled. Divide by their deviations.",
            ),
            (lambda X: data.with_intercept(standardise(X)), "Return only the columns of X, with no ones."),
            (
                lambda X: np.column_stack([standardise(X), X[:, 0] ** 0]),
                "Leave the column of ones for later.",
            ),
            (lambda X: standardise(X.T).T, "You standardise each row. Work down the columns, with axis=0."),
            (
                lambda X: (X - X.min(axis=0)) / np.ptp(X, axis=0),
                "That scales to between 0 and 1. Use the mean and std.",
            ),
            (lambda X: X - X.mean(axis=0) / X.std(axis=0), "Put brackets round the subtraction."),
        ],
        variants=[
            (lambda X: (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), "Yours uses n − 1, as pandas does.")
        ],
    ),
    "predict_new": Exercise(
        solution=predict_new,
        unaided=True,
        moral="The means and deviations are part of the model. Keep them with the weights.",
        hints=[
            "Standardise `row` with the mean and standard deviation of each column of X.",
            "Then multiply by the weights and add up, with @, and add the intercept.",
        ],
        cases=[
            call("With 2 features", np.array([1.5, -2.0]), 7.0, X, np.array([3.0, 14.0])),
            call("With 5 features", np.linspace(-1, 3, 5), -2.5, X.T, np.array([4.0, 1, 0, 2, 9])),
        ],
        mistakes=[
            (lambda w, b, X, row: row @ w + b, "The row is still in its own units. Standardise it first."),
            (
                lambda w, b, X, row: standardise(row) @ w + b,
                "You scale the row by its own mean and deviation, which mixes its features. "
                "Use those of X's columns.",
            ),
            (
                lambda w, b, X, row: standardise(np.vstack([X, row]))[-1] @ w + b,
                "Adding the row to X changes the means and deviations. Use those of X alone.",
            ),
            (lambda w, b, X, row: predict_new(w, 0, X, row), "The intercept is missing."),
            (
                lambda w, b, X, row: standardise(X) @ w + b,
                "Those are predictions for the old rows. Use `row`.",
            ),
            (
                lambda w, b, X, row: (row - X.mean()) / X.std() @ w + b,
                "You used one mean and deviation for the whole table. Pass axis=0.",
            ),
        ],
        variants=[
            (lambda w, b, X, row: (row - X.mean(axis=0)) / X.std(axis=0, ddof=1) @ w + b, "Yours uses n − 1.")
        ],
    ),
}

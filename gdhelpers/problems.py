"""Things to minimise: a function, or a model's mean loss over rows of data.

Each kind says how to work out its loss (`loss_on`) and its gradient (`gradient_on`). `Problem`, at the top,
turns those two into the methods that lessons call.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gdhelpers import _inputs
from gdhelpers._calling import OwnFormulas
from gdhelpers._inputs import Array


class Problem:
    data: tuple[Array, ...] = ()  # X and y, if it has any
    rows = 0  # the number of examples in them
    size: int | None = None  # the number of weights, unless the start decides it

    loss_on: Callable[..., Any]  # loss_on(w, *data)
    gradient_on: Callable[..., Array]  # gradient_on(w, *data)

    def loss(self, w: Any) -> float:
        problem, point = _inputs.meeting(self, w)
        return float(problem.loss_on(point, *self.data))

    def gradient(self, w: Any, rows: Any = None) -> Array:
        """The gradient on all rows, or on the batch with these row numbers."""
        problem, point = _inputs.meeting(self, w)
        batch = self.data if rows is None else _inputs.chosen_rows(self.data, rows)
        return problem.gradient_on(point, *batch).reshape(np.shape(w))[()]

    def losses(self, points: Any) -> Array:
        """The loss at each of many points, such as those of a path."""
        return np.array([self.loss_on(w, *self.data) for w in _inputs.stack(points, self.size)])

    def gradients(self, points: Any) -> Array:
        each = [self.gradient_on(w, *self.data) for w in _inputs.stack(points, self.size)]
        return np.reshape(each, np.shape(points))

    def usual_start(self) -> Any:
        """Where `explore` begins if it is given no start. None means that it cannot guess."""
        return None if self.size is None else np.zeros(self.size)


class LeastSquares(Problem):
    """The mean squared error of a linear model. It adds no intercept: for one, give X a column of ones."""

    size: int

    def __init__(self, X: Any, y: Any) -> None:
        self.data = self.X, self.y = _inputs.dataset(X, y)
        self.rows, self.size = self.X.shape

    def loss_on(self, w: Array, X: Array, y: Array) -> Array:
        errors = X @ w - y
        return np.mean(errors**2)

    def gradient_on(self, w: Array, X: Array, y: Array) -> Array:
        errors = X @ w - y
        return 2 * (X.T @ errors) / len(y)

    def curvatures(self) -> Array:
        """How sharply the bowl bends along its own directions, least first.

        They are the eigenvalues of the Hessian, 2 XᵀX / n, and so come from the singular values of X.
        """
        bends = 2 * np.linalg.svd(self.X, compute_uv=False) ** 2 / self.rows
        level = np.zeros(self.size - len(bends))  # with fewer rows than weights, some directions are level
        return np.sort(np.append(bends, level))

    @property
    def solution(self) -> Array:
        """Weights with the least loss, found by linear algebra and not by descent."""
        lengths = np.linalg.norm(self.X, axis=0)
        lengths[lengths == 0] = 1
        # Columns of equal length stop lstsq from mistaking a feature in tiny units for rounding error.
        return np.linalg.lstsq(self.X / lengths, self.y, rcond=1e-12)[0] / lengths


class Function(OwnFormulas, Problem):
    """A loss of your own, written for one point, as `f(w)` or as `f(x, y)`.

    With no gradient given, it measures one by central differences.
    """

    def __init__(self, loss: Callable[..., Any], gradient: Callable[..., Any] | None = None) -> None:
        super().__init__(loss, gradient)


class Model(OwnFormulas, Problem):
    """A model of your own: `loss(w, X, y)` is its mean loss over the rows that it is given.

    `gradient(w, X, y)` is the gradient of that loss. With none given, it is measured.
    """

    def __init__(
        self, loss: Callable[..., Any], X: Any, y: Any, gradient: Callable[..., Any] | None = None
    ) -> None:
        super().__init__(loss, gradient, X, y)
        self.data = self.X, self.y = _inputs.examples(X, y)
        self.rows = len(self.y)

    def usual_start(self) -> Array:
        return np.zeros(self.X[0].size)  # a weight for each feature

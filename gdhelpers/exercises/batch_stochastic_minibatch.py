"""Batch, stochastic and mini-batch descent."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Case, Exercise, WrongForm, call, yielded

Batches = Iterator[tuple[Array, Array]]


def one_epoch(X: Array, y: Array, batch_size: int, rng: Generator) -> Batches:
    order = rng.permutation(len(y))
    for first in range(0, len(y), batch_size):
        rows = order[first : first + batch_size]
        yield X[rows], y[rows]


def _cut(X: Array, y: Array, size: int) -> Batches:
    return ((X[i : i + size], y[i : i + size]) for i in range(0, len(y), size))


def _with_repeats(X: Array, y: Array, size: int, rng: Generator) -> Batches:
    rows = rng.integers(len(y), size=len(y))
    return _cut(X[rows], y[rows], size)


def _property(label: str, measure: Callable[[list[Array], Array, Array], Any]) -> Case:
    """Any shuffle is right, so judge its properties: `measure` gets the y batches, X's ids, the next y."""

    def run(answer: Any) -> Any:
        ids, rng = np.arange(23.0), np.random.default_rng(0)
        epochs = [list(yielded(answer(np.column_stack([ids, -ids]), ids.copy(), 5, rng), 30)) for _ in "12"]
        if not epochs[0] or any(not isinstance(b, (tuple, list)) or len(b) != 2 for b in epochs[0]):
            raise WrongForm("Yield two things for each batch: its rows of X, then its rows of y.")
        Xs, ys = zip(*epochs[0], strict=True)
        return measure(list(ys), np.concatenate(Xs)[:, 0], np.concatenate([y for _, y in epochs[1]]))

    return Case(f"On 23 rows in batches of 5, {label}", run)


def epoch_loss(batch_losses: Array, batch_sizes: Array) -> float:
    return np.sum(batch_losses * batch_sizes) / np.sum(batch_sizes)


EXERCISES = {
    "one_epoch": Exercise(
        solution=one_epoch,
        moral="Every row is used once, in a fresh order, and still beside its own target.",
        hints=[
            "Shuffle the row numbers once, and use them for both X and y.",
            "A slice may run past the end.",
        ],
        cases=[
            _property("the batch sizes", lambda ys, *_: sorted(map(len, ys), reverse=True)),
            _property(
                "whether every row keeps its target (1 is yes)", lambda ys, ids, _: all(np.hstack(ys) == ids)
            ),
            _property("whether each row comes once (1 is yes)", lambda _, ids, __: len(set(ids)) == len(ids)),
            _property("whether the order is shuffled (1 is yes)", lambda _, ids, __: any(np.diff(ids) < 0)),
            _property(
                "whether the next epoch differs (1 is yes)", lambda _, ids, after: list(ids) != list(after)
            ),
        ],
        mistakes=[
            (
                lambda X, y, size, rng: (b for b in one_epoch(X, y, size, rng) if len(b[1]) == size),
                "The short last batch is dropped, so its rows miss this epoch.",
            ),
            (
                lambda X, y, size, rng: _cut(rng.permutation(X), rng.permutation(y), size),
                "X and y are shuffled apart, so rows get the wrong targets. Use one order for both.",
            ),
            (
                _with_repeats,
                "Some rows repeat and others never come. Call rng.permutation once, above the loop.",
            ),
            (lambda X, y, size, rng: _cut(X, y, size), "The rows come in their stored order. Shuffle them."),
            (
                lambda X, y, size, rng: one_epoch(X, y, size, np.random.default_rng(1)),
                "Every epoch gets the same shuffle. Use the rng you are given, rather than a new one.",
            ),
        ],
    ),
    "number_of_updates": Exercise(
        solution=24,
        moral="Each epoch has seven batches of 128 and one of 104: eight updates, three times over.",
        hints=["How many batches make one epoch?", "1,000 ÷ 128 is not a whole number. The leftovers count."],
        mistakes=[
            (21, "The 104 rows left over in each epoch make a batch too."),
            (8, "That is one epoch. There are three."),
            (3000, "That is the number of examples seen. There is one update per batch."),
            (3000 / 128, "A short batch still makes one whole update. Round up within each epoch."),
        ],
    ),
    "epoch_loss": Exercise(
        solution=epoch_loss,
        moral="Each row now counts once. The weights moved during the epoch, so this lags the true loss.",
        hints=["A batch's mean times its size is its total.", "Add the totals, then divide by all the rows."],
        cases=[
            call(
                "With losses 2, 3 and 11, from 50, 50 and 4 rows",
                np.array([2.0, 3, 11]),
                np.array([50, 50, 4]),
            )
        ],
        mistakes=[
            (
                lambda losses, sizes: np.mean(losses),
                "A plain mean lets the short batch count as much as a full one.",
            ),
            (lambda losses, sizes: losses @ sizes, "That is the total. Divide by the number of rows."),
            (
                lambda losses, sizes: losses @ sizes / len(sizes),
                "Divide by the number of rows, not of batches.",
            ),
            (
                lambda losses, sizes: losses.sum() / sizes.sum(),
                "Each loss is already a mean. Weight it by its size.",
            ),
        ],
    ),
}

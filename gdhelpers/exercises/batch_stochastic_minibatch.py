"""Batch, stochastic and mini-batch descent."""

from typing import Any

import numpy as np

from gdhelpers._display import written
from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Case, Exercise, Mistake, WrongForm, as_numbers, call, yielded
from gdhelpers.data import one_epoch


def _epoch(rows: int, size: int) -> Case:
    """Any shuffle is right, so judge what must hold for all of them."""

    def run(answer: Any) -> float:
        X, rng = np.column_stack([np.arange(rows), -np.arange(rows)]) * 1.0, np.random.default_rng(0)
        first, second = (_rows_of(answer(X.copy(), 100 + X[:, 0], size, rng), rows) for _ in range(2))
        order, sizes = np.concatenate(first).tolist(), sorted(map(len, first), reverse=True)
        wanted = [size] * (rows // size) + [rows % size] * bool(rows % size)
        faults = {
            "You yield only one batch. Loop over the whole epoch, and yield inside the loop.": len(first)
            == 1,
            "The short last batch is dropped, so its rows miss this epoch.": sizes == wanted[:-1]
            and rows % size,
            "One batch is empty: the loop goes round once too often.": sizes == [*wanted, 0],
            "The batches overlap. Move on by a whole batch_size each time.": len(order) > rows + size,
            f"From {rows} rows with batch_size {size}, your batches have {written(sizes)} rows. "
            "They should have "
            f"{written(wanted)}. Check where each slice starts and ends, and that you use batch_size.": sizes
            != wanted,
            "Some rows repeat and others never come. Shuffle once, above the loop, with rng.permutation.": (
                len(set(order)) < rows
            ),
            "The rows come in their stored order. Shuffle the row numbers, and pick rows with those.": order
            == sorted(order),
            (
                "The batches are shuffled, but each always holds the same rows. Shuffle the rows themselves."
            ): all(np.ptp(batch) < size for batch in first if len(batch)),
            "Every epoch gets the same shuffle. Use the rng you are given, rather than a new one.": (
                order == np.concatenate(second).tolist()
            ),
        }
        for message, found in faults.items():
            if found:
                raise (WrongForm if sizes != wanted else Mistake)(message)
        return 1

    return Case(f"On {rows} rows in batches of {size}", run)


def _rows_of(epoch: Any, rows: int) -> list[Array]:
    """The row numbers in each batch, which X's first column holds."""
    batches = list(yielded(epoch, 2 * rows))
    if not batches or any(not isinstance(batch, (tuple, list)) or len(batch) != 2 for batch in batches):
        raise WrongForm("Yield two things for each batch: its rows of X, then its entries of y.")
    pairs = [(as_numbers(X), as_numbers(y)) for X, y in batches]
    for X, y in pairs:
        if (X.ndim, y.ndim) == (1, 2):
            raise WrongForm("You yield y before X. The rows of X come first.")
        if X.ndim == 3 or y.ndim == 2:
            raise WrongForm(
                f"A batch has shapes {X.shape} and {y.shape}. With an array of row numbers, "
                "write X[rows], not X[[rows]]."
            )
        if X.ndim != 2:
            raise WrongForm(
                "You yield single rows or numbers. A batch is a table: pick several rows of X at once."
            )
        if len(X) != y.size:
            raise WrongForm(
                f"A batch has {len(X)} rows of X but {y.size} of y. Pick the same rows from both."
            )
    numbers = np.concatenate([X[:, 0] for X, _ in pairs])
    if not np.array_equal(100 + numbers, np.concatenate([y for _, y in pairs])):
        raise Mistake("X and y are shuffled apart, so rows get the wrong targets. Use one order for both.")
    return [X[:, 0] for X, _ in pairs]


def epoch_loss(batch_losses: Array, batch_sizes: Array) -> float:
    return np.sum(batch_losses * batch_sizes) / np.sum(batch_sizes)


EXERCISES = {
    "one_epoch": Exercise(
        solution=one_epoch,
        unaided=True,
        moral="Every row is used once, in a fresh order, and still beside its own target.",
        hints=[
            "Shuffle the row numbers once, and use them for both X and y.",
            "A slice may run past the end.",
        ],
        cases=[_epoch(23, 5), _epoch(21, 7)],
        mistakes=[],
    ),
    "price_after_two": Exercise(
        solution=2.8,
        moral=(
            "The first receipt moves the price from 1 to 2.6. The second has an error of −1 there, "
            "and adds 0.2."
        ),
        hints=[
            "For the first receipt: predict, find the error, and work out 2 × error × kg. Then step.",
            "Do the same for the second, starting from the new price.",
        ],
        mistakes=[
            (2.6, "That is the price after the first receipt. Now take a step for the second."),
            (
                3.12,
                "Both slopes are measured at the start. "
                "The second must use the price that the first step left.",
            ),
            (2.06, "That is one step on the mean of both slopes. Take a step for each receipt in turn."),
            (1.98, "The factor of 2 from the square is missing from the slopes."),
            (2.16, "The first slope lacks its factor of 2 or its kilograms: it is 2 × error × kg."),
            (-1.44, "The steps go uphill. Subtract the rate times the slope."),
            (2.704, "You took the receipts in the other order."),
            (1.52, "That is a step for the second receipt alone. Start it from where the first step ended."),
        ],
    ),
    "number_of_updates": Exercise(
        solution=24,
        moral="Each epoch has seven batches of 128 and one of 104: eight updates, three times over.",
        hints=["How many batches make one epoch?", "1,000 ÷ 128 is not a whole number. The leftovers count."],
        mistakes=[
            (21, "The 104 rows left over in each epoch make a batch too."),
            (
                7,
                "That is the full batches in one epoch. The leftover rows make one more, "
                "and there are three epochs.",
            ),
            (23, "A short batch still makes one whole update, in every epoch. Round up within each."),
            (384, "That is epochs times the batch size. Count the batches in an epoch instead."),
            (3, "That is one update an epoch, as in full-batch descent. Here each batch makes one."),
            (1000 / 128, "That is for one epoch, and not rounded up."),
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
            ),
            call("With losses 5 and 1, from 3 and 2 rows", np.array([5.0, 1]), np.array([3, 2])),
        ],
        mistakes=[
            (
                lambda losses, sizes: losses.sum(),
                "That adds up the batches' means. Weight each by its size, and divide.",
            ),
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

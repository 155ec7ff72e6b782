"""Which rows each step gets."""

from collections.abc import Iterator

import numpy as np

from gdhelpers._inputs import Array


def shuffles(rows: int, seed: int) -> Iterator[Array]:
    """A fresh order of the row numbers for every epoch, without end."""
    rng = np.random.default_rng(seed)
    while True:
        yield rng.permutation(rows)


def batches(X: Array, y: Array, size: int, seed: int) -> Iterator[tuple[Array, Array]]:
    for order in shuffles(len(y), seed):
        for first in range(0, len(y), size):
            rows = order[first : first + size]
            yield X.take(rows, axis=0), y[rows]  # take is X[rows], but quicker


def steps_per_epoch(rows: int, size: int | None) -> int:
    return -(-rows // size) if size else 1

"""Which rows each step gets."""

from collections.abc import Iterator

import numpy as np

from gdhelpers._inputs import Array
from gdhelpers.data import one_epoch


def batches(X: Array, y: Array, size: int, seed: int) -> Iterator[tuple[Array, Array]]:
    """One epoch after another, without end."""
    rng = np.random.default_rng(seed)
    while True:
        yield from one_epoch(X, y, size, rng)


def steps_per_epoch(rows: int, size: int | None) -> int:
    return -(-rows // size) if size else 1

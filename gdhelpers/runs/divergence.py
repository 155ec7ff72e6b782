"""When a run counts as diverged. Adding a constant to the loss changes nothing here."""

from collections.abc import Callable

import numpy as np

from gdhelpers._inputs import Array
from gdhelpers.problems import Problem


def is_lost(losses: Array, first_loss: float) -> Array:
    """Losses so far gone, in either direction, that the run is cut short."""
    return ~(np.abs(losses) <= 1e50 * max(abs(first_loss), 1))


def headroom(problem: Problem, w: Array, in_batches: bool) -> float:
    """How far the loss can fall from w, going straight downhill: the yardstick for a rise."""
    here, slope = problem.loss(w), problem.gradient(w)
    fall, direction = 0.0, slope / np.linalg.norm(slope)
    for distance in (np.linalg.norm(w) or 1) * 2.0 ** np.arange(-30, 40):
        further = here - problem.losses([w - distance * direction])[0]
        if not further >= fall - 1e-6 * abs(here) * (fall == 0) or fall > 1e50:
            break
        fall = max(fall, further)
    # Batches jitter even at the minimum, by an amount that goes with the loss that is left there.
    return max(fall, abs(here) * in_batches)


def has_blown_up(losses: Array, start: Array, ends: Array, room: Callable[[], float]) -> Array:
    """Whether curves (on the last axis) end 1,000 headrooms above their start. A spike does not count."""
    rise = losses[..., -1] - losses[..., 0]
    # From a start near a minimum, mere jitter is many headrooms. So it must still be growing, or be far away.
    halfway = losses[..., : (losses.shape[-1] + 1) // 2].max(axis=-1) - losses[..., 0]
    growing = (rise > 10 * halfway) & (losses.shape[-1] > 2)
    far = np.linalg.norm(ends.reshape(*rise.shape, -1) - start.ravel(), axis=-1) > 10 * np.linalg.norm(start)
    suspect = (rise > 0) & np.isfinite(rise) & (growing | far & (rise > 1000))
    return np.isinf(rise) | (suspect & (rise > 1000 * room()) if suspect.any() else suspect)

"""Gradients from loss values alone: lesson 01's central difference, with the gap chosen by trial."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from gdhelpers._inputs import Array

Loss = Callable[[Array], float]


def numerical_gradient(loss: Loss, w: Array) -> Array:
    """The slope of `loss` along each coordinate of w."""

    def nudged(i: int, gap: float) -> float:
        point = w.copy()
        point.flat[i] += gap
        return loss(point)

    with np.errstate(all="ignore"):
        here = loss(w)
        if not math.isfinite(here):
            return np.full(w.shape, np.nan)
        rounding = rounding_of(loss, w, here)
        slopes = [_slope(partial(nudged, i), here, float(x), rounding) for i, x in enumerate(w.flat)]
    return np.reshape(slopes, w.shape)


def rounding_of(loss: Loss, w: Array, here: float) -> float:
    """The relative rounding error in the loss. Its digits show this, whatever type it is returned as."""
    if float(np.float32(here)) != here:
        return 2.0**-52
    nearby = loss(np.asarray(w + (abs(w) + 1) * math.pi / 1000))  # `here` may be a round number by chance
    level = nearby == here == float(np.float16(here))
    return 2.0**-23 if float(np.float32(nearby)) == nearby and not level else 2.0**-52


def _slope(nudged: Callable[[float], float], here: float, x: float, rounding: float) -> float:
    """No one gap suits every scale. Try one in proportion to x, then wider ones, then narrower ones."""
    gap = 2.0 ** round(math.log2(rounding) / 3)  # powers of two keep x + gap free of rounding
    usual, sure = math.ldexp(gap, math.frexp(x)[1]), rounding**0.5
    centre = max(usual, gap)  # x may be tiny by chance, in a function of ordinary scale

    def estimate(h: float) -> tuple[float, float, float]:
        """The slope, its error (judged against a gap twice as wide), and that error as a share."""
        right, left, far_right, far_left = nudged(h), nudged(-h), nudged(2 * h), nudged(-2 * h)
        near, far = (right - left) / (2 * h), (far_right - far_left) / (4 * h)
        bend, far_bend = (right + left - 2 * here) / h, (far_right + far_left - 2 * here) / (4 * h)
        error = abs(near - far) + abs(bend - far_bend) + rounding * (abs(right) + abs(left)) / h
        # At a minimum the slope is 0, and only the bend gives the error something to be small beside.
        # That is not so at a corner, where the two bends disagree.
        size = (
            abs(near) + (abs(bend - far_bend) < 0.01 * abs(bend)) * abs(bend) * min(1, centre / h) / gap**0.75
        )
        return near + (near - far) / 3, error, error / size if 0 < size < math.inf else math.inf

    best, _, least_doubt = estimate(usual)
    least_doubt = min(1e-2, least_doubt)  # an estimate any more doubtful is no improvement
    for factor in (8, 1 / 8):
        h, last, last_error = centre, best, math.inf
        while least_doubt > sure and max(abs(x) * rounding, 1e-60) < h < 1e60 * centre:
            slope, error, doubt = estimate(h)
            if factor > 1 and not (error < last_error >= abs(slope - last) / 100):
                break  # widening has stopped helping, or has stridden over something that a narrow gap saw
            if (
                factor < 1 and error <= 2 * rounding * abs(here) / h and slope == 0
            ):  # the loss no longer changes
                best = 0.0 if least_doubt == 1e-2 and error < 1e-3 * abs(best) else best  # beside a corner
                break
            if doubt < least_doubt:
                best, least_doubt = slope, doubt
            h, last, last_error = h * factor, slope, error
        if h > 8 * centre and least_doubt < 1e-2:
            break  # wider was better, so a narrower gap would see only rounding
    if 1e3 < abs(x) < gap / rounding:  # a gap in proportion to x can stride over a ripple of ordinary size
        narrow = (estimate(max(h, 1024 * math.ulp(x) * rounding * 2.0**52)) for h in (gap, 128 * gap))
        slope, error, _ = min(narrow, key=lambda found: found[1])
        if abs(slope - best) > 100 * error + 1e-6 * abs(slope) and slope != 0:
            return slope
    return best

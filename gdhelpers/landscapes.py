"""The made-up losses that lessons share, each with its gradient."""

from math import cos, exp, radians, sin

import numpy as np

from gdhelpers._inputs import Array
from gdhelpers.problems import Function, LeastSquares

# One weight.
parabola = Function(lambda w: (w - 4) ** 2, lambda w: 2 * w - 8)


def two_dips_slope(w: Array) -> Array:
    return 2 * (w - 2) * np.exp(-((w - 2) ** 2)) + 4 * (w - 5) * np.exp(-((w - 5) ** 2))


two_dips = Function(lambda w: 2.5 - exp(-((w - 2) ** 2)) - 2 * exp(-((w - 5) ** 2)), two_dips_slope)

# Two weights. All are drawn on WINDOW, and raced from START.
WINDOW, START = ((-2.0, 2.0), (-1.0, 3.0)), (-1.2, 1.0)

ravine = Function(
    lambda x, y: 0.1 * (x - 1.5) ** 2 + 10 * y**2,
    lambda x, y: (0.2 * (x - 1.5), 20 * y),
)
saddle = Function(  # its ridge passes just beside START
    lambda x, y: x**2 + ((y - 1.001) ** 2 - 1.44) ** 2 / 8,
    lambda x, y: (2 * x, (y - 1.001) * ((y - 1.001) ** 2 - 1.44) / 2),
)


def _pit(x: float, y: float) -> float:
    return exp(-1.5 * ((x - 1) ** 2 + (y - 1.5) ** 2))


plateau = Function(
    lambda x, y: 1 - _pit(x, y),
    lambda x, y: (3 * (x - 1) * _pit(x, y), 3 * (y - 1.5) * _pit(x, y)),
)
rosenbrock = Function(  # divided by 50, so that the same rates suit it and the others
    lambda x, y: ((1 - x) ** 2 + 100 * (y - x**2) ** 2) / 50,
    lambda x, y: ((x - 1) / 25 - 8 * x * (y - x**2), 4 * (y - x**2)),
)
several_minima = Function(
    lambda x, y: 0.25 * ((x - 1) ** 2 + y**2) + 0.3 * (2 - cos(4 * (x - 1)) - cos(4 * y)),
    lambda x, y: (0.5 * (x - 1) + 1.2 * sin(4 * (x - 1)), 0.5 * y + 1.2 * sin(4 * y)),
)

# Each with its lowest points, where the loss is 0.
SURFACES = {
    "ravine": (ravine, [(1.5, 0)]),
    "saddle": (saddle, [(0, -0.199), (0, 2.201)]),
    "plateau": (plateau, [(1, 1.5)]),
    "Rosenbrock": (rosenbrock, [(1, 1)]),
    "several minima": (several_minima, [(1, 0)]),
}


def valley(kappa: float, degrees: float = 0) -> LeastSquares:
    """(w₁² + κ w₂²) / 2, turned anticlockwise: curvature 1 along its floor and κ across."""
    return LeastSquares(np.diag([1, np.sqrt(kappa)]) @ rotation(degrees).T, [0, 0])


def rotation(degrees: float) -> Array:
    """`rotation(degrees) @ w` is w turned anticlockwise about the origin."""
    c, s = cos(radians(degrees)), sin(radians(degrees))
    return np.array([[c, -s], [s, c]])

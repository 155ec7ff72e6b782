"""The numbers in the prose of 02_descent_in_one_dimension.ipynb, against what the notebook computes."""

import numpy as np
from pytest import approx

import gdhelpers as gd

LESSON = "descent_in_one_dimension"


def test_the_loop(nb, says):
    says("| 0 | {} | 0 − 0.1 × (−8) = {} |", nb.grad(0), nb.gentle[1])
    says("| 0.8 | {} | 0.8 − 0.1 × (−6.4) = {} |", nb.grad(0.8), nb.gentle[2])
    says("| 1.44 | {} | 1.44 − 0.1 × (−5.12) = {} |", nb.grad(1.44), nb.gentle[3])
    says("The price climbs slowly to {}.", nb.gentle[-1])
    assert nb.gentle == approx(4 - 4 * 0.8 ** np.arange(27)) and nb.bold == approx(
        4 - 4 * (-0.8) ** np.arange(27)
    )


def test_one_factor_explains_everything(nb, says, move):
    says(
        "| 0.1 | −4 | {} | {} | {} |",
        nb.gentle[1] - 4,
        nb.gentle[2] - 4,
        (nb.gentle[2] - 4) / (nb.gentle[1] - 4),
    )
    says("| 0.9 | −4 | {} | {} | {} |", nb.bold[1] - 4, nb.bold[2] - 4, (nb.bold[2] - 4) / (nb.bold[1] - 4))
    says(r"$\eta = 0.5$ makes the factor 0, and lands on {}.", move("learning_rate", lr=0.5).path[1])
    says("The factor is −1, so the run hops between 0 and {}.", move("learning_rate", lr=1).path[1])
    assert move("learning_rate", lr=0.3).losses == approx(move("learning_rate", lr=0.7).losses)


def test_a_steeper_parabola_needs_a_smaller_rate(says):
    says(
        "It is 2 / 2 = 1 for the first receipt, and 2 / 8 = {} for the second.",
        2 / gd.LeastSquares([2], [8]).curvatures()[0],
    )


def test_a_loop_that_we_can_reuse(says, move):
    says(
        "The slope is {}, so plain descent leaps to {}, where the wall is steeper still.",
        move("steep_walls", start=-1).plain.problem.gradient(-1),
        move("steep_walls", start=-1).plain.path[1],
    )
    says(
        "With a limit of 100, a step can be 10 long, and the run hops between −1 and {} for ever.",
        move("steep_walls", start=-1, limit=100).clipped.path[1],
    )


def test_optional_when_to_stop(nb, says, move):
    says(
        "The first two lines look sensible: a tighter tolerance takes {} steps in place of {}, "
        "and ends closer to 4.",
        nb.descend_until_quiet(0, 0.1, 1e-6)[0],
        nb.descend_until_quiet(0, 0.1, 1e-4)[0],
    )
    says(
        "At a rate of 1 we hopped from 0 to {}, where the loss is {} again, and the test took "
        "that for success.",
        nb.descend_until_quiet(0, 1, 1e-4)[1],
        nb.loss(8),
    )
    says(
        "At the smallest rate the steps are so short that the loss hardly changes, and it stops at step {}.",
        move("stopping", lr=1e-6).by_loss[0],
    )
    says("With a tolerance of 1 it stops at {}.", move("stopping", tol=1).by_slope[1])
    assert move("stopping", lr=1e-6).by_slope is None
    says(
        "The slope there is only {}, so after 60 steps we are still at {}.",
        move("two_dips", start=8).slope,
        move("two_dips", start=8).w,
    )
    says(
        "A start of 3.3 ends at {}, and 3.4 ends at {}.",
        move("two_dips", start=3.3).w,
        move("two_dips", start=3.4).w,
    )

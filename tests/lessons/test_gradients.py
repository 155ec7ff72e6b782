"""The numbers in the prose of 04_gradients.ipynb, against what the notebook computes."""

import numpy as np

import gdhelpers as gd
from tests.lesson import solved

LESSON = "gradients"


def test_every_line_is_a_point_on_a_map(says, move):
    says(
        "On the star: a price of 4 and a charge of 3 give a loss of {}.",
        move("line_and_map", w1=4, w2=3).loss,
    )
    says(
        "A lower price and a higher charge nearly make up for each other: a price of 3 with a "
        "charge of 5 has a loss of only {}.",
        move("line_and_map", w1=3, w2=5).loss,
    )
    says("At (5, 5) it is {}.", move("line_and_map", w1=5, w2=5).loss)


def test_one_slope_for_each_weight(nb, says):
    line = gd.LeastSquares(nb.X, nb.y)
    says("| 1 | {} | 2 × (−4) × 1 = −8 | 2 × (−4) × 1 = −8 |", nb.errors[0])
    says("| 2 | {} | 2 × (−6) × 2 = −24 | 2 × (−6) × 1 = −12 |", nb.errors[1])
    says("| 3 | {} | 2 × (−8) × 3 = −48 | 2 × (−8) × 1 = −16 |", nb.errors[2])
    says("| | **Sum** | {} | {} |", 2 * nb.sums[0], 2 * nb.sums[1])
    says("| | **Mean** | {} | {} |", line.gradient([2, 1])[0], line.gradient([2, 1])[1])
    says("the price becomes 2 − 0.03 × (−26.67) = {},", 2 - 0.03 * line.gradient([2, 1])[0])
    says("the charge becomes 1 − 0.03 × (−12) = {}.", 1 - 0.03 * line.gradient([2, 1])[1])
    says("That one step takes the loss from {} to {}.", line.loss([2, 1]), line.loss([2.8, 1.36]))


def test_from_the_table_to_code(nb, says):
    says("| The kilograms: 1, 2, 3 | 1 × (−4) + 2 × (−6) + 3 × (−8) = {} |", nb.sums[0])
    says("| The ones: 1, 1, 1 | 1 × (−4) + 1 × (−6) + 1 × (−8) = {} |", nb.sums[1])


def test_watch_both_weights_learn(says, move):
    says(
        "At 0.15 the run ends at a price of {} and a charge of {}.",
        move("learn_both", lr=0.15, step=150).w[0],
        move("learn_both", lr=0.15, step=150).w[1],
    )


def test_a_whole_training_program(nb, says, move):
    taxi = np.linalg.lstsq(np.column_stack([nb.km, nb.waits, np.ones(5)]), nb.fares)[0]
    assert move("learn_both", lr=0.2, step=150).loss > 1e6
    says(
        "You should get very nearly {} coins.",
        solved("taxi_fare")(nb.km, nb.waits, nb.fares, 6, 2, 0.03, 3000),
    )
    says("It charges {} a kilometre, {} a minute, and a flat {}.", taxi[0], taxi[1], taxi[2])


def test_optional_partial_derivatives_of_any_formula(says, move):
    says(
        "The gradient is ({}, {}), so the cut along $w_2$ is steeper.",
        move("slices", w1=1, w2=1).gradient[0],
        move("slices", w1=1, w2=1).gradient[1],
    )
    says(
        "The point (1.5, 0.5) has the gradient ({}, {}).",
        move("slices", w1=1.5).gradient[0],
        move("slices", w1=1.5).gradient[1],
    )

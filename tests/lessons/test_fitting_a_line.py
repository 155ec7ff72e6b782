"""The numbers in the prose of 03_fitting_a_line.ipynb, against what the notebook computes."""

import numpy as np

import gdhelpers as gd
from tests.lesson import solved

LESSON = "fitting_a_line"


def test_a_model(nb, says):
    says("The result, {}, is the loss that we found by hand.", np.mean(nb.squares))


def test_the_data_decides_the_curve(says, move):
    says("The best price rises to {}.", move("move_a_receipt", bill=20).best)
    says(
        "The least loss rises to {}, because no line can now pass close to all four.",
        move("move_a_receipt", bill=20).least,
    )
    says(
        "At 1 kg the best price moves by {}, and at 4 kg by {}.",
        move("move_a_receipt", amount=1, bill=14).best - move("move_a_receipt", amount=1, bill=4).best,
        move("move_a_receipt", amount=4, bill=26).best - move("move_a_receipt", amount=4, bill=16).best,
    )


def test_every_receipt_pulls_on_the_line(nb, says, move):
    says("| 1 | {} | 2 × (−2) × 1 = −4 |", nb.errors[0])
    says("| 2 | {} | 2 × (−1) × 2 = −4 |", nb.errors[1])
    says("| 3 | {} | 2 × (−2) × 3 = −12 |", nb.errors[2])
    says("| 4 | {} | 2 × (−5) × 4 = −40 |", nb.errors[3])
    says(
        "So **the slope of the loss is the mean of the receipts' slopes**: (−4 − 4 − 12 − 40) / 4 = {}.",
        nb.measured,
    )
    says(
        "One step of descent at a rate of 0.02 now takes the price to 3 − 0.02 × (−15) = 3.3, and"
        " the loss falls from 8.5 to {}.",
        nb.loss(3.3),
    )
    says(
        "At a price of 4 their slopes are {}, {}, {} and {}, which add up to 0.",
        2 * (4 * 1 - 5) * 1,
        2 * (4 * 2 - 7) * 2,
        2 * (4 * 3 - 11) * 3,
        2 * (4 * 4 - 17) * 4,
    )
    says(
        "At 0.1 the price goes from 1 to {}, and then to {}.",
        move("fit_the_line", lr=0.1).path[1],
        move("fit_the_line", lr=0.1).path[2],
    )
    says("The limit is 2 / 15 = {}.", 2 / gd.LeastSquares(nb.x, nb.y).curvatures()[0])
    assert [np.sign(np.diff(move("fit_the_line", lr=lr).losses)[0]) for lr in (0.07, 0.13, 0.14)] == [
        -1,
        -1,
        1,
    ]


def test_predict_a_new_bill(nb, says):
    says(
        "No receipt was for 2.5 kg, yet we can say that it should cost about {} coins.", nb.price * nb.new_kg
    )
    says("You should get about {} litres.", solved("fit_and_predict")(nb.km, nb.litres, 60, 0.0005, 50))
    says(
        "For the apples that was 2 × (1 + 4 + 9 + 16) / 4 = {}, but for these distances it is {}.",
        2 * np.mean(nb.x**2),
        2 * np.mean(nb.km**2),
    )
    says(
        "So the stability limit is only {}, and the stall's rate of 0.02 would diverge.",
        2 / gd.LeastSquares(nb.km, nb.litres).curvatures()[0],
    )


def test_optional_how_small_should_the_gap_be(says, move, notches):
    says(
        "About {}.",
        min(notches("difference_error", "h"), key=lambda h: move("difference_error", h=h).central),
    )
    says("A slope of 0, which is wrong by the whole {}.", move("difference_error", h=1e-17).central)

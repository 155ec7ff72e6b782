"""The numbers in the prose of 00_start_here.ipynb, against what the notebook computes."""

import numpy as np

LESSON = "start_here"


def test_find_the_price_by_hand(says, move, notches):
    says(
        "The best price is {}, with a loss of {}.",
        min(notches("guess_the_price", "w"), key=lambda w: move("guess_the_price", w=w).loss),
        move("guess_the_price", w=4).loss,
    )
    says(
        "One line is too flat and the other too steep, and their losses are {} and {}.",
        move("guess_the_price", w=3).loss,
        move("guess_the_price", w=5).loss,
    )


def test_how_the_loss_is_worked_out(says, move):
    says("| 1 | 3 × 1 = 3 | 5 | 3 − 5 = −2 | {} |", (3 - 5) ** 2)
    says("| 2 | 3 × 2 = 6 | 7 | 6 − 7 = −1 | {} |", (6 - 7) ** 2)
    says("| 3 | 3 × 3 = 9 | 11 | 9 − 11 = −2 | {} |", (9 - 11) ** 2)
    says("| 4 | 3 × 4 = 12 | 17 | 12 − 17 = −5 | {} |", (12 - 17) ** 2)
    says(
        "The loss is the mean (the average) of the last column: (4 + 1 + 4 + 25) / 4 = {}.",
        move("guess_the_price", w=3).loss,
    )


def test_let_the_computer_do_it(says, move):
    says("At {} again.", move("watch_it_learn", start=7, step=20).path[-1])
    says("A rate of 0.06 reaches {} from the start of 1.", move("watch_it_learn", lr=0.06, step=2).path[-1])
    assert all(np.diff(move("watch_it_learn", lr=0.14, step=20).losses) > 0)

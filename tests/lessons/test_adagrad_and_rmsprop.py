"""The numbers in the prose of 12_adagrad_and_rmsprop.ipynb, against what the notebook computes."""

import numpy as np
from pytest import approx

from tests.lesson import about

LESSON = "adagrad_and_rmsprop"


def test_stalling(says, move):
    assert move("stalling", lr=0.32).adagrad[-1] > -0.1 > move("stalling", lr=0.2).adagrad[-1]
    says("4 / 0.05 = {}$ steps", about(np.argmax(move("stalling").rmsprop > -0.1), 0.2))
    moves = abs(np.diff(move("stalling", lr=0.32).rmsprop))
    assert moves.min() < 1e-4 and moves[-1] == approx(0.32, rel=0.3)
    says("About {} times as long.", move("stalling", lr=1, rho=0.999).rmsprop[1] + 4)


def test_a_tilted_valley(move, notches):
    aligned, turned = (move("rotated_valley", degrees=degrees) for degrees in (0, 5))
    assert aligned.arrival < aligned.momentum < turned.arrival
    best = {
        name: min(
            move("rotated_valley", name=name, degrees=45, lr=lr).loss
            for lr in notches("rotated_valley", "lr")
        )
        for name in ("adagrad", "rmsprop", "adam")
    }
    assert min(best, key=best.get) == "adam" and best["adam"] > 1e-3


def test_experiments(nb):
    plain, adaptive = (weights[-4:].mean() for weights in nb.learned.values())
    assert plain < 0.6 and adaptive > 0.9
    assert nb.reached[0] < 0.2 and nb.reached[2] > 3.9

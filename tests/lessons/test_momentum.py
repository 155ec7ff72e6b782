"""The numbers in the prose of 11_momentum.ipynb, against what the notebook computes."""

import numpy as np
from pytest import approx

from tests.lesson import about

LESSON = "momentum"


def test_explorers(says, move):
    good = [
        b / 100
        for b in range(99)
        if (n := move("moving_average", beta=b / 100)).steady >= 0.99 and n.alternating <= 0.05
    ]
    says(r"$\beta = {}$ or {}.", *good)
    says("it has reached only {}%", 100 * move("moving_average", beta=0.99).steady)
    steps, beta = min((move("heavy_ball", beta=i / 50).arrival, i / 50) for i in range(25, 49))
    says(r"$\beta = {}$, in {} steps.", beta, steps)
    assert move("heavy_ball", lr=0.1, beta=0.5).arrival < 20
    says("Plain descent at its best needs {}.", move("heavy_ball").plain)
    assert move("heavy_ball").arrival > max(
        move("heavy_ball").plain, move("heavy_ball", name="nesterov").arrival
    )
    assert (
        move("heavy_ball", name="nesterov", lr=0.06).status
        == "diverged"
        != move("heavy_ball", lr=0.06).status
    )
    assert [move("momentum_map", lr=0.12, beta=beta).status for beta in (0.48, 0.52)] == [
        "diverged",
        "finished",
    ]
    assert np.ptp([move("momentum_map", lr=lr, beta=0.8).arrival for lr in (0.02, 0.06, 0.12)]) < 12


def test_experiments(nb, says):
    over, critical, under = (trace.path for trace in nb.damped.values())
    assert min(over.min(), critical.min()) > 0 > under.min() and (critical[2:] < over[2:]).all()
    plain, heavy = map(np.array, nb.counts.values())
    assert (plain[1], heavy[1]) == (922, 119)
    says("momentum is {} times as quick", plain[-1] / heavy[-1])
    says("plain descent about {} times the steps", np.mean(plain[1:] / plain[:-1]))
    says("momentum under {} times", np.ceil(max(heavy[1:] / heavy[:-1])))
    says(r"a $\kappa$ of about {}.", about(((1 + 0.9**0.5) / (1 - 0.9**0.5)) ** 2, 0.05))
    slow, with_momentum, effective = nb.floors.values()
    assert with_momentum == approx(10 * slow, rel=0.25) and with_momentum == approx(effective, rel=0.2)
    assert nb.look_ahead == approx(nb.stored) and nb.ours[:2] == approx([0.9, 0.729])

"""The numbers in the prose of 16_choosing_an_optimizer.ipynb, against what the notebook computes."""

import numpy as np
from pytest import approx

import gdhelpers as gd
from gdhelpers import landscapes, optimizers
from gdhelpers.optimizers import gradient_descent
from tests.lesson import solved

LESSON = "choosing_an_optimizer"


def test_race(move):
    for first in (move("race", surface="plateau"), move("race", surface="saddle", step=40)):
        assert set(first.order[:2]) == {"rmsprop", "adam"}
    assert move("race", lr1=0.001, lr2=0.001, lr3=0.001).order[0] == "gradient_descent"
    pit = [
        gd.descend(landscapes.plateau, *run, steps=120).losses < 0.5
        for run in [(solved("lion"), landscapes.START, 0.2), (optimizers.adam, landscapes.START, 0.1)]
    ]
    assert 0 < pit[0].argmax() < pit[1].argmax()


def test_lion_comes_last(nb, monkeypatch):
    lion = solved("lion")
    monkeypatch.setitem(nb.lrs, lion, 0.003 * np.geomspace(0.01, 100, 9))
    weights = np.array([nb.train(lion, seed) for seed in range(5)])
    best = np.mean([[nb.validation_loss(w) for w in row] for row in weights], axis=0).argmin()
    accuracy = np.mean([nb.network.accuracy(w, *nb.digits.test) for w in weights[:, best]])
    assert 0.005 < min(map(np.mean, nb.accuracy.values())) - accuracy < 0.025


def test_contest(nb, says):
    assert nb.network.size == 2410
    says("That was {} training runs", sum(table.size for table in nb.losses.values()))
    means = {rule: table.mean(axis=0) for rule, table in nb.losses.items()}
    tuned = [means[rule][i] for rule, i in nb.best.items()]
    assert all(2 <= i <= 6 for i in nb.best.values())
    says("all lie between {} and {}.", np.floor(100 * min(tuned)) / 100, np.ceil(100 * max(tuned)) / 100)
    assert min(means[rule][i - 2] for rule, i in nb.best.items()) > max(tuned)
    rates = {rule: nb.lrs[rule][i] for rule, i in nb.best.items()}
    says("best rates are {} times apart", rates[gradient_descent] / rates[optimizers.adam])
    accuracy = np.array(list(nb.accuracy.values()))
    for mean in accuracy.mean(axis=1):
        says("Every rule reads about {}%", 100 * mean)
    assert np.ptp(accuracy.mean(axis=1)) <= np.ptp(accuracy, axis=1).mean()
    assert np.mean(nb.ours == nb.y_test) == approx(np.mean(nb.theirs == nb.y_test), abs=0.015)

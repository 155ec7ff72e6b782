"""The numbers in the prose of 10_batch_size.ipynb, against what the notebook computes."""

import numpy as np
from pytest import approx

import gdhelpers as gd
from gdhelpers.optimizers import gradient_descent
from tests.lesson import about

LESSON = "batch_size"


def test_comparing_fairly(nb, says, move):
    says("This call makes {} runs", nb.grid.final_losses.size)
    says("Any rate below about 0.00009 crowns $B = {}$.", move("one_rate_for_all", lr=0.00005).winner)
    says("A rate near 0.0057 crowns {}.", move("one_rate_for_all", lr=0.0057).winner)
    excess = np.median(nb.grid.final_losses, axis=1) - nb.least
    tuned, lrs = excess.min(axis=1)[:8], np.take(nb.grid.lrs, excess.argmin(axis=1))
    says("within a factor of {} of each other", np.ceil(tuned.max() / tuned.min()))
    assert excess[:8, 10].max() / excess[:8, 10].min() > 2000
    assert lrs[:8] / nb.grid.batch_sizes[:8] == approx([6.25e-5] * 8, rel=0.35)
    says("the doubled rate would pass {},", 2 / nb.line.curvatures()[-1])
    assert lrs.max() < 0.011 < lrs[0] * 256
    assert np.isfinite(excess[5:, -2]).all() and (excess[5:, -2] > nb.line.loss([1, 1])).all()

    def ending(rows):
        line = gd.LeastSquares(nb.line.X[:rows], nb.line.y[:rows])
        runs = gd.sweep(line, gradient_descent, [1, 1], [0.002], batch_sizes=[32], seeds=range(64), epochs=5)
        return np.median(runs.final_losses) - line.loss(line.solution)

    assert ending(1000) > 2 * ending(992)  # the short last batch causes the jump


def test_the_knee(nb, says, move):
    says("make {} weights", nb.softmax.size)
    for lrs, best, needed in nb.tuned:
        assert lrs[0] < best < lrs[-1] and np.isfinite(needed).all()
    assert (nb.run.lr, nb.run.steps[-1]) == approx((nb.tuned[2][1], nb.S[2]))
    assert nb.S[:2] / nb.S[1:3] == approx([4, 4], rel=0.15) and nb.S[-2] / nb.S[-1] < 1.5
    says("both limits lie near {}", about(nb.measured, 0.4))
    assert (nb.S < min(nb.S) * (1 + nb.measured / nb.sizes))[3:5].all()  # a sharper bend
    says("That took {} runs", sum(len(lrs) * len(needed) for lrs, _, needed in nb.tuned))

    def scale(lr, steps, seed):
        run = gd.descend(nb.softmax, gradient_descent, nb.zeros, lr, steps=steps, batch_size=16, seed=seed)
        return np.median([nb.noise_scale(w) for w in run.path[:: max(1, len(run.path) // 12)]])

    for seed in range(3):
        assert 0.5 < scale(nb.run.lr, nb.S[2], seed) / nb.measured < 2
        assert scale(0.5, 700, seed) > 3 * nb.measured
    winners = {move("time_to_target", overhead=rows).quickest for rows in (30, 100, 300, 1000)}
    says("the winner is {} or {}.", *sorted(winners))


def test_growing_batches_and_accuracy(nb):
    neither, shrink, grow = nb.staged.values()
    assert grow[0] < 0.45 * shrink[0] and grow[1] == approx(shrink[1], rel=0.5) and neither[1] > 10 * grow[1]
    epochs, updates, tuned = np.array(list(nb.held_out.values())) / 100
    assert epochs[0] - epochs[2] > 0.05 and np.ptp(updates) < 0.01
    assert (tuned > epochs).all() and np.ptp(tuned) < 0.01

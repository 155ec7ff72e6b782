import math
import tracemalloc

import numpy as np
import pytest
from pytest import approx

import gdhelpers as gd
from gdhelpers import data
from gdhelpers.landscapes import parabola
from gdhelpers.optimizers import adam, gradient_descent


def test_each_loss_belongs_to_its_own_point():
    trace = gd.descend(parabola, gradient_descent, start=0, lr=0.1, steps=300)
    assert trace.path == approx(4 - 4 * 0.8 ** np.arange(301))
    assert trace.losses[:3] == approx([16, 10.24, 6.5536]) and trace.status == "finished"


def test_the_loss_is_a_mean():
    trace = gd.descend(gd.LeastSquares([1, 2, 3], [2, 4, 6]), gradient_descent, 0, 0.1, steps=3)
    assert trace.path[1:] == approx([1.867, 1.991, 1.999], abs=1e-3)


def test_converged_means_a_small_full_gradient(line):
    trace = gd.descend(parabola, gradient_descent, 0, 0.1, steps=100, tol=1e-4)
    assert trace.status == "converged" and trace.steps[-1] == math.ceil(math.log(1e-4 / 8, 0.8))
    assert gd.descend(parabola, gradient_descent, 4, 0.1, steps=9, tol=1e-4).steps.tolist() == [0]
    assert gd.descend(parabola, gradient_descent, 0, 1, steps=99, tol=1e-4).status == "finished"
    assert (
        gd.descend(line, gradient_descent, [1, 1], 0.002, epochs=2, batch_size=1, tol=1e-3).status
        == "finished"
    )


@pytest.mark.parametrize(
    ("f", "lr", "steps"),
    [
        (lambda w: w**2, 1.1, 26),
        (lambda w: w**2, 1.1, 10**6),
        (math.cosh, 50, 9),
        (lambda w: 1e-20 * w**2, 1.1e20, 26),
        (lambda w: -(w**2), 0.1, 999),
        (lambda w: w + math.sqrt(w), 1, 9),
    ],
)
def test_a_run_that_blows_up_keeps_its_finite_part(f, lr, steps):
    trace = gd.descend(gd.Function(f), gradient_descent, 3, lr, steps=steps)
    assert trace.status == "diverged" and np.isfinite([trace.path, trace.losses]).all()


def test_a_spike_that_recovers_is_not_divergence():
    trace = gd.descend(parabola, gradient_descent, 0, lambda t: 1e5 if t == 0 else 0.4, steps=50)
    assert trace.losses.max() > 1e10 and trace.status == "finished"


def test_batches_and_schedules_match_a_plain_loop():
    X, y = data.linear(53)
    rng, w, path = np.random.default_rng(7), np.ones(2), []
    for _ in range(3):
        for rows in np.split(rng.permutation(53), range(10, 53, 10)):
            w = w - 0.004 / (1 + len(path)) * 2 * X[rows].T @ (X[rows] @ w - y[rows]) / len(rows)
            path.append(w)
    problem = gd.LeastSquares(X, y)
    trace = gd.descend(
        problem, gradient_descent, [1, 1], lambda t: 0.004 / (1 + t), epochs=3, batch_size=10, seed=7
    )
    assert trace.path[1:] == approx(np.array(path))
    assert trace.examples[[5, 6, 7, -1]].tolist() == [50, 53, 63, 159]


def test_a_batch_above_the_row_count_is_the_whole_set(line):
    whole, large = (gd.descend(line, adam, [1, 1], 0.1, epochs=5, batch_size=size) for size in (None, 5000))
    assert np.array_equal(whole.path, large.path)


def test_a_rule_may_update_in_place_and_yield_for_ever():
    def in_place(grad, w, rates):
        while True:
            w -= 0.1 * grad(w)
            yield w

    start = np.zeros(1)
    trace = gd.descend(parabola, in_place, start, 0.1, steps=3)
    assert trace.path[:, 0] == approx([0, 0.8, 1.44, 1.952]) and start[0] == 0


def test_a_rule_may_stop_early_and_use_lists(line):
    def until_flat(grad, w, rates):
        for lr in rates:
            g = grad(w)
            if max(abs(g)) < 1:
                return
            w = [a - lr * b for a, b in zip(w, g, strict=True)]
            yield w

    assert 1 < gd.descend(line, until_flat, [1, 1], 0.005, steps=500).steps[-1] < 500
    assert gd.descend(line, until_flat, line.solution, 0.005, steps=500).steps.tolist() == [0]


def test_a_loss_may_change_its_argument():
    def loss(w):
        w -= 4
        return w @ w

    assert gd.descend(gd.Function(loss), gradient_descent, [0, 0], 0.1, steps=1).path[1] == approx([0.8, 0.8])


def test_a_thinned_path_is_part_of_the_full_one(line):
    full, thin = (
        gd.descend(line, adam, [1, 1], 0.1, steps=100, batch_size=8, record_every=k) for k in (1, 7)
    )
    assert thin.steps.tolist() == [*range(0, 100, 7), 100]
    assert np.array_equal(thin.path, full.path[thin.steps]) and thin.losses == approx(full.losses[thin.steps])


def test_a_large_epoch_takes_memory_and_work_in_proportion():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((100_000, 100))
    y = X.sum(axis=1)
    problem, rows_read = gd.LeastSquares(X, y), []
    loss_on = problem.loss_on
    problem.loss_on = lambda w, X, y: (rows_read.append(len(X)), loss_on(w, X, y))[1]
    tracemalloc.start()
    trace = gd.descend(problem, gradient_descent, np.zeros(100), 0.001, epochs=1, batch_size=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert trace.steps[-1] == 100_000 and trace.path[-1] == approx(np.ones(100))
    assert trace.losses[3] == approx(np.mean((X @ trace.path[3] - y) ** 2))
    assert peak < X.nbytes / 2 and sum(rows_read) < 10 * len(X)


def test_a_trace_shows_a_summary_and_keeps_names_as_text():
    def rule(grad, w, rates):
        return gradient_descent(grad, w, rates)

    rule.__name__ = "<b>mine</b>"
    trace = gd.descend(parabola, rule, 0, 0.1, steps=26)
    assert "finished after 26 steps" in repr(trace) and len(trace.table()["step"]) == 27
    assert "<b>" not in trace._repr_html_() + gd.Table({"<b>": ["<b>"]})._repr_html_()


@pytest.mark.parametrize("constant", [-100, -16, 0, 1e6])
@pytest.mark.parametrize(
    ("lr", "steps", "status"), [(1.05, 40, "diverged"), (1.05, 9, "finished"), (1, 40, "finished")]
)
def test_a_constant_does_not_change_the_status(constant, lr, steps, status):
    bowl = gd.Function(lambda w: (w - 4) ** 2 + constant)
    assert gd.descend(bowl, gradient_descent, 0, lr, steps=steps).status == status


@pytest.mark.parametrize("steps", [1, 2, 3, 50])
def test_jitter_at_the_minimum_is_not_divergence(steps):
    X, y = data.linear()
    dollars = gd.LeastSquares(X, 1e4 * y)
    grid = gd.sweep(
        dollars, gradient_descent, dollars.solution, [1e-3], batch_sizes=[5], seeds=range(40), steps=steps
    )
    assert not grid.diverged.any()


def test_rates_is_a_sequence_that_stores_nothing():
    def rule(grad, w, rates):
        assert (len(rates), rates[3], rates[-1], list(rates[1:3])) == (10**8, 3, 10**8 - 1, [1, 2])
        yield w - grad(w)

    assert gd.descend(parabola, rule, 0, float, steps=10**8, record_every=10**7).path.tolist() == [0, 8]


def test_a_rule_gets_the_seed_and_cannot_share_another_setting():
    def seeded(grad, w, rates, seed=None):
        return (w + seed for _ in rates)

    assert gd.descend(parabola, seeded, 0, 1, steps=1, seed=7).path[1] == 7
    assert gd.sweep(parabola, seeded, 0, [1], steps=1, seeds=[2, 3]).final_weights.ravel().tolist() == [2, 3]
    with pytest.raises(TypeError, match="Rename"):
        gd.descend(parabola, lambda grad, w, rates, tol=1: iter([w]), 0, 1, steps=1, tol=0.1)


def test_examples_counts_every_gradient(line):
    def midpoint(grad, w, rates):
        for lr in rates:
            w = w - lr * grad(w - lr / 2 * grad(w))
            yield w

    assert gd.descend(line, midpoint, [1, 1], 1e-3, steps=2, batch_size=300).examples.tolist() == [
        0,
        600,
        1000,
    ]
    assert gd.descend(line, midpoint, [1, 1], 1e-3, steps=2).examples.tolist() == [0, 2000, 4000]

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import load_digits
from sklearn.metrics import log_loss

import gdhelpers as gd
from gdhelpers import data, landscapes


@pytest.mark.parametrize(
    ("f", "x", "slope"),
    [
        (lambda x: (x - 4) ** 2, 1e-15, -8),
        (lambda x: (x - 4) ** 2 - 16, 1e-9, -8),
        (lambda x: (x - 1e12) ** 2, 0, -2e12),
        (lambda x: x**2 + 1e12, 1, 2),
        (lambda x: math.exp(1e9 * x), 0, 1e9),
        (lambda x: math.exp(-((1e9 * x - 1) ** 2)), 0, 2e9 / math.e),
        (lambda x: 1 - math.exp(-(x**2)), 4, 8 * math.exp(-16)),
        (lambda x: max(0, abs(x) - 1) ** 2, 0.5, 0),
        (math.sin, 1e10, math.cos(1e10)),
        (math.log, 1e-200, 1e200),
        (math.log, 1e100, 1e-100),
        (abs, 1e-7, 1),
        (lambda x: max(0, x), -1e-6, 0),
        (lambda x: max(0, x), 1e-6, 1),
        (lambda x: 5 + max(0, 1 - x), 1 + 1e-6, 0),
        (round, 1.2, 0),
        (math.floor, 7.5, 0),
        (lambda x: x + math.exp(-((x - 1e6) ** 2)), 1e6 + 1, 1 - 2 / math.e),
    ],
)
def test_numerical_slopes_at_awkward_scales(f, x, slope):
    assert gd.Function(f).gradient(x) == approx(slope, rel=1e-6, abs=0)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(-30, 30), st.integers(-30, 30), st.floats(0.1, 3))
def test_numerical_gradients_do_not_depend_on_units(width, height, x):
    a, b = 10.0**width, 10.0**height
    f = gd.Function(lambda w: b * (math.exp(w[0] / a) + w[1] ** 3))
    assert f.gradient([x * a, x]) == approx([b * math.exp(x) / a, 3 * b * x**2], rel=1e-6, abs=0)


@pytest.mark.parametrize("name", landscapes.SURFACES)
def test_surfaces_have_the_right_gradients_and_minima(name):
    surface, minima = landscapes.SURFACES[name]
    for w in np.random.default_rng(0).uniform(-1, 2, (5, 2)):
        assert surface.gradient(w) == approx(gd.Function(surface.loss).gradient(w), rel=1e-6, abs=1e-9)
    assert surface.losses(np.array(minima)) == approx(0)


@pytest.mark.parametrize("shape", [(200, 3), (3, 8), (60_000, 4)])
def test_least_squares_agrees_with_its_definition(shape):
    rng = np.random.default_rng(1)
    X, y, w = rng.normal(3, 2, shape), rng.normal(50, 1, shape[0]), rng.standard_normal(shape[1])
    problem = gd.LeastSquares(X, y)
    assert [problem.loss(w), *problem.losses(w[None])] == approx([np.mean((X @ w - y) ** 2)] * 2, rel=1e-12)
    assert problem.gradients(w[None])[0] == approx(gd.Function(problem.loss).gradient(w), rel=1e-6)
    assert X @ problem.solution == approx(X @ np.linalg.lstsq(X, y)[0])


def test_a_perfect_fit_has_no_loss_with_a_column_y():
    assert gd.LeastSquares([1, 2, 3], [[2], [4], [6]]).loss(2) == 0


@pytest.mark.parametrize("model", [gd.Softmax, lambda X, y: gd.Network(X, y, hidden=5)])
def test_classifier_gradients(model):
    rng = np.random.default_rng(0)
    problem = model(rng.standard_normal((30, 4)), rng.choice([2, 5, 7], 30))
    w = rng.standard_normal(problem.size)
    assert problem.gradient(w) == approx(gd.Function(problem.loss).gradient(w), abs=1e-7)
    assert set(problem.predict(w, problem.X)) <= {2, 5, 7}


def test_softmax_loss_matches_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, w = rng.standard_normal((30, 4)), rng.integers(3, size=30), rng.standard_normal(15)
    odds = np.exp(X @ w[:12].reshape(3, 4).T + w[12:])
    assert gd.Softmax(X, y).held_out_loss(w, X, y) == approx(
        log_loss(y, odds / odds.sum(axis=1, keepdims=True))
    )


def test_saturated_scores_stay_finite():
    problem = gd.Softmax([-1, 1], [0, 1])
    assert problem.loss([0, 37, 0, 0]) == approx(0)
    assert problem.loss([0, -800, 0, 0]) == 800
    assert problem.gradient([0, -800, 0, 0]) == approx([1, -1, 0, 0])


def test_digits_are_split_with_no_leak():
    *parts, centre = data.digits()
    assert [len(y) for _, y in parts] == [1078, 359, 360]
    assert parts[0][0].mean(axis=0) == approx(0) and abs(parts[2][0].mean(axis=0)).max() > 0.01
    restored = np.vstack([np.column_stack([16 * (X + centre), y]) for X, y in parts]).round()
    assert sorted(restored.tolist()) == sorted(np.column_stack(load_digits(return_X_y=True)).tolist())


def test_standardise_keeps_an_intercept():
    x = np.arange(10)
    line = gd.LeastSquares(data.standardise(data.with_intercept(x)), 100 + 2 * x)
    assert line.X @ line.solution == approx(100 + 2 * x)


def test_standardise_leaves_a_constant_column_at_zero():
    assert data.standardise([[0.1, 1], [0.1, 3], [0.1, 5]]) == approx(
        np.array([[0, -1], [0, 0], [0, 1]]) * 1.5**0.5
    )

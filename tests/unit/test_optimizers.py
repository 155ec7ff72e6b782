import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import gdhelpers as gd
from gdhelpers import optimizers, schedules
from tests.conftest import RULES

TORCH = json.loads((Path(__file__).parents[1] / "data" / "torch_paths.json").read_text(encoding="utf-8"))
SURFACE = gd.Function(
    lambda x, y: x**4 / 4 + x * y + 2 * y**2 + np.sin(y), lambda x, y: (x**3 + y, x + 4 * y + np.cos(y))
)


@pytest.mark.parametrize("run", TORCH["runs"], ids=lambda run: f"{run['rule']}-{run['schedule']}")
def test_rules_follow_pytorch(run):
    rates, rule = TORCH["schedules"][run["schedule"]], getattr(optimizers, run["rule"])
    trace = gd.descend(SURFACE, rule, TORCH["start"], rates.__getitem__, steps=50, **run["options"])
    np.testing.assert_allclose(trace.path[1:], run["path"], rtol=0, atol=1e-10)


def test_every_rule_has_a_reference():
    assert {run["rule"] for run in TORCH["runs"]} == {rule.__name__ for rule in RULES}


def test_adam_steps_by_the_rate_on_a_steady_slope():
    path = [0, *optimizers.adam(lambda w: 1.0, 0, [0.1] * 10)]
    assert np.diff(path) == approx([-0.1] * 10)


@pytest.mark.parametrize(
    ("schedule", "rates"),
    [
        (schedules.step_decay(2, every=2, factor=0.5), [2, 2, 1, 1, 0.5]),
        (schedules.inverse_time(1, halved_at=1), [1, 1 / 2, 1 / 3, 1 / 4]),
        (schedules.cosine(4, steps=3), [4, 3, 1, 0, 0]),
        (schedules.warm_up(3, steps=3), [1, 2, 3, 3]),
        (schedules.warm_up(schedules.cosine(4, steps=3), steps=2), [2, 3, 1, 0]),
    ],
)
def test_schedules(schedule, rates):
    assert [schedule(t) for t in range(len(rates))] == approx(rates)

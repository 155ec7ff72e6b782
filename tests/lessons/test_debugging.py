"""The numbers in the prose of 17_debugging.ipynb, against what the notebook computes."""

import re

import numpy as np
from pytest import approx

import gdhelpers as gd
from gdhelpers import data
from gdhelpers.optimizers import momentum

LESSON = "debugging"


def test_gallery(lesson, nb, move):
    for name, trace in nb.gallery.items():
        assert list(gd.diagnose(trace).findings) == [name]
    listed = re.search(r"In order: (.*)\.", lesson.prose)[1].split(", ")
    for number, name in enumerate(listed, start=1):
        assert move("mystery_runs", number=number, guess=name).right
        assert not move("mystery_runs", number=number, guess=listed[number - 2]).right


def test_own_problems(nb, says, move, notches):
    runs = [move("explore", lr=lr).trace for lr in notches("explore", "lr") if 7 < lr < 11]
    assert any(trace.path[-1, 0] < 0 and trace.losses[-1] < 1 for trace in runs)
    assert gd.explore(nb.my_loss, start=[0, 0]).controls["lr"].value < move("explore").trace.lr / 10
    assert nb.fit.path[-1] == approx(np.linalg.lstsq(nb.problem.X, nb.target)[0], abs=1e-6)
    diverging = (
        lr for lr in notches("explore again", "lr") if move("explore again", lr=lr).trace.status == "diverged"
    )
    says("For the diabetes data, about {},", next(diverging))
    raw = gd.explore(data.with_intercept(nb.features), nb.target, rule=momentum).numbers["trace"]
    assert raw.lr < move("explore again").trace.lr / 3000 and raw.losses[-1] > 1.1 * nb.fit.losses[-1]

"""Look over a learner's own problem, to choose what `explore` shows: which dips, what window, which rate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gdhelpers import plots
from gdhelpers._inputs import Array
from gdhelpers.diagnosis import measurements
from gdhelpers.problems import Problem
from gdhelpers.runs import Trace
from gdhelpers.runs.evaluation import losses_at
from gdhelpers.runs.progress import Progress


class Survey(NamedTuple):
    dips: Array  # a row for each, flat. The first is the one that the start leads to. There may be none
    losses: Array  # at those
    windows: list[plots.Window]  # for each weight, if there are one or two


def survey(problem: Problem, w: Array, windows: list[plots.Window] | None) -> Survey:
    reach, start = float(np.linalg.norm(w)) or 1.0, w.ravel()
    dips = np.reshape(_dip_below(problem, w, reach), (-1, w.size))
    if w.size == 1 and len(dips):
        span = max(abs(dips[0, 0] - start[0]), reach)
        others = _dips_within(
            problem, w.shape, windows[0] if windows else dips[0, 0] + span * np.array([-3, 3])
        )
        others = others[abs(others - dips[0, 0]) > span / 50]
        dips = np.append(dips, others[np.argsort(abs(others - dips[0, 0]))][: 20 if windows else 1])[:, None]
    if windows is None and w.size <= 2:
        # As much again beyond each dip shows its far side.
        points = [start, *dips, *(1.6 * dips - 0.6 * start)] if len(dips) else [start - reach, start + reach]
        if len(dips) > 1:
            points = [start, *dips, *(dips + 0.2 * (dips - dips.mean()))]
        windows = plots.window_round(np.array(points))
    losses = losses_at(problem, dips.reshape(-1, *w.shape)) if len(dips) else np.zeros(0)
    return Survey(dips, losses, windows or [])


def _dip_below(problem: Problem, w: Array, reach: float) -> list[Array]:
    """The minimum that a careful walker would reach, unless the ground falls away without end."""
    if w.size > 2 and hasattr(problem, "classes"):  # a classifier's loss can nearly always go lower
        return []
    for _ in range(0 if measurements.is_bowl(problem) else 4):  # straight lines never stride over a hill
        slope = problem.gradient(w)
        if not 0 < np.linalg.norm(slope) < np.inf:
            break
        distance, _ = measurements.slide(problem, w, -slope, reach)
        w, reach = np.asarray(w - distance * slope / np.linalg.norm(slope)), distance or reach
    dip, least = measurements.nearby_minimum(problem, w, reach)
    onward = np.asarray(dip - w if np.any(dip != w) else np.ones_like(w))
    size = max(float(np.linalg.norm(dip)), reach)
    beyond = losses_at(problem, dip + np.multiply.outer([1e-3, 0.1], size * onward / np.linalg.norm(onward)))
    return [dip] if measurements.is_bowl(problem) or (beyond > least).any() and abs(least) < 1e30 else []


def _dips_within(problem: Problem, shape: tuple[int, ...], window: plots.Window | Array) -> Array:
    ws = np.linspace(window[0], window[1], 1201)
    f = losses_at(problem, ws.reshape(-1, *shape))
    bend, wider = f[1:-3] + f[3:-1] - 2 * f[2:-2], f[:-4] + f[4:] - 2 * f[2:-2]
    # Beside a pole, such as that of 1/x, a point can be lower than both neighbours. But it is not smooth.
    return ws[2:-2][(f[2:-2] < f[1:-3]) & (f[2:-2] <= f[3:-1]) & (wider > 1.9 * bend) & (f[2:-2] < f[:-4])]


def good_rate(problem: Problem, w: Array, found: Survey, run: Callable[[float], Trace]) -> float:
    """Try rates from far below to above both natural sizes: 1 / curvature, and the size of the weights."""
    reach = float(np.linalg.norm(w)) or 1.0
    curvature = np.float64(abs(measurements.sharpest_curvature(problem, w, reach)))
    slope = np.linalg.norm(problem.gradient(w))
    sizes = np.array([reach, reach / slope, 1 / curvature, slope / curvature])
    powers = np.log10(sizes[np.isfinite(sizes) & (sizes > 0)])
    rates = [
        float(f"{10**power:.1g}") for power in np.arange(np.floor(powers.min()) - 3, powers.max() + 1.5, 0.5)
    ]
    curves = {}
    with Progress(len(rates)) as progress:
        for lr in rates:
            trace = run(lr)
            points = trace.path.reshape(len(trace.path), -1).T
            in_view = all(
                a <= p.min() and p.max() <= b for p, (a, b) in zip(points, found.windows, strict=False)
            )
            if trace.status != "diverged" and in_view:
                curves[lr] = trace.losses
            progress.advance(1)
    if not curves:
        return rates[len(rates) // 3]
    # The area under a whole log-scale curve rewards a quick, steady fall, and no lucky last step.
    least = found.losses[0] if len(found.dips) else min(map(np.min, curves.values()))
    floor = 1e-6 * abs(problem.loss(w) - least)
    return min(curves, key=lambda lr: np.log(abs(curves[lr] - least) + floor).mean())

"""`explore`: an explorer for a learner's own function or data."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdhelpers import _inputs, plots
from gdhelpers._display import name_of, written
from gdhelpers._inputs import Array
from gdhelpers.diagnosis import measurements
from gdhelpers.live import Explorer, Frame, log_slider, slider
from gdhelpers.optimizers import Rule, gradient_descent
from gdhelpers.problems import Function, LeastSquares, Problem
from gdhelpers.runs import Trace, descend, settings
from gdhelpers.runs.evaluation import slope_lengths
from gdhelpers.runs.progress import Progress


def explore(
    problem: Any,
    y: Any = None,
    *,
    rule: Rule = gradient_descent,
    start: Any = None,
    steps: int = 100,
    batch_size: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Explorer:
    """Explore a function, a problem, or `X, y` (as least squares). Other options go to the rule.

    Trial runs choose the window and the range of rates. With more than two weights there is no map to
    draw, so it shows the loss and the gradient's length.
    """
    if "lr" in options:
        raise TypeError("explore gives you a slider for the rate. Leave lr out, or use descend for one run.")
    settings.check_options(rule, options, explore)
    if callable(y):
        raise TypeError(
            "The second place is for y. Pass a rule as rule=, or a gradient in gd.Function(loss, gradient)."
        )
    if start is None and callable(problem):
        start = _usual_start(problem)
    problem = (
        LeastSquares(problem, y) if y is not None else Function(problem) if callable(problem) else problem
    )
    settings.check_problem(problem)
    problem, w, shape, _ = settings.start_of(problem, problem.usual_start() if start is None else start)
    w = w.reshape(shape)
    steps = _inputs.count(steps, "steps")

    @lru_cache(maxsize=4)
    def run(lr: float) -> Trace:
        return descend(
            problem,
            rule,
            w,
            lr,
            steps=steps,
            batch_size=batch_size,
            seed=seed,
            record_every=-(-steps // 500),
            **options,
        )

    with np.errstate(all="ignore"):
        best_lr = _good_rate(problem, w, run)
    best = run(best_lr)
    least = problem.loss(problem.solution) if measurements.is_bowl(problem) else 0.0

    def slopes(trace: Trace, upto: int | None = None) -> tuple[Array, Array]:
        """The gradient's length at up to 50 points of a run."""
        keep = slice(0, upto, max(1, len(trace.path) // 50))
        return trace.steps[keep], slope_lengths(problem, trace.path[keep])

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.label(right, "The loss after each step", "step", "loss above the minimum" if least else "loss")
        _fit(right, steps, best.losses - least)
        if w.size > 2:
            plots.label(left, "The gradient shrinks near a minimum", "step", "length of the full gradient")
            _fit(left, steps, slopes(best)[1])
        else:
            _draw_map(left, best)
            plots.label(left, f"The path of {name_of(rule)}".replace("$", r"\$"))

        def frame(lr: float, step: int) -> str:
            trace = run(lr)
            now = int(np.searchsorted(trace.steps, step, side="right")) - 1
            if w.size > 2:
                left.plot(*slopes(trace, now + 1), **plots.style_of(rule))
            else:
                plots.path(left, trace, now)
            plots.losses(right, trace, now, above=least)
            plots.dot(
                right, trace.steps[now], np.clip(trace.losses[now] - least, *right.get_ylim()), markersize=5
            )
            ending = "\nThis run diverges." if trace.status == "diverged" else ""
            return (
                f"After step {trace.steps[now]}: loss = {written(trace.losses[now])}, "
                f"at w = {written(trace.path[now], 4)}.{ending}"
            )

        return frame

    rate = log_slider("learning rate η", best_lr / 1000, best_lr * 10**1.5, best_lr)
    alt = "A run on your own problem, beside its loss curve."
    return Explorer(scene, alt, play="step", lr=rate, step=slider("step", 0, steps, steps))


def _usual_start(f: Callable[..., Any]) -> Any:
    """An unremarkable point, if it is clear whether the function takes one number or two."""

    def accepts(start: Any) -> bool:
        try:
            settings.start_of(Function(f), start)
        except ValueError:
            return False
        return True

    one, two, three = 1.7, [1.7, 0.6], [1.7, 0.6, 1.1]
    if not accepts(one):
        return two if accepts(two) else None
    return None if accepts(two) or accepts(three) else one  # given None, `start_of` asks for a start


def _good_rate(problem: Problem, w: Array, run: Callable[[float], Trace]) -> float:
    """Try rates from far below to above both natural sizes: 1 / curvature, and the size of the weights."""
    reach = float(np.linalg.norm(w)) or 1.0
    curvature = abs(measurements.sharpest_curvature(problem, w, reach))
    slope = np.linalg.norm(problem.gradient(w))
    sizes = np.array([reach, reach / slope, 1 / np.float64(curvature), slope / np.float64(curvature)])
    powers = np.log10(sizes[np.isfinite(sizes) & (sizes > 0)])
    rates = 10 ** np.arange(np.floor(powers.min()) - 3, powers.max() + 1.5, 0.5)
    curves = {}
    with Progress(len(rates)) as progress:
        for lr in rates:
            trace = run(lr)
            falls = -np.diff(trace.losses)
            # A fall that keeps gathering speed is heading for no minimum.
            running_away = len(falls) > 1 and falls[-1] == falls.max() > 100 * abs(falls[0])
            if trace.status != "diverged" and not running_away:
                curves[lr] = trace.losses
            progress.advance(1)
    if not curves:
        return float(rates[0])
    # The area under a whole log-scale curve rewards a quick, steady fall, and no lucky last step.
    least, first = min(map(np.min, curves.values())), problem.loss(w)
    return float(min(curves, key=lambda lr: np.log(curves[lr] - least + 1e-6 * (first - least)).mean()))


def _fit(ax: Axes, steps: int, values: Array) -> None:
    """Fix a curve's axes around the values of a good run, with room for worse ones above."""
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if values.size else (0, 1)
    if low >= -1e-9 * high and high > 0:
        ax.set(yscale="log", ylim=(max(low, 1e-12 * high) / 3, 30 * high))
    else:
        span = (high - low) or abs(high) or 1
        ax.set(ylim=(low - 0.1 * span, high + span))
    ax.set(xlim=(0, steps))


def _draw_map(ax: Axes, best: Trace) -> None:
    """A window that holds the start, a good run's path and the minimum, with a margin."""
    problem, points = best.problem, best.path.reshape(len(best.path), -1)
    goal = problem.solution if measurements.is_bowl(problem) else points[best.losses.argmin()]
    points = np.vstack([points, goal, 1.6 * goal - 0.6 * points[0]])  # the last shows the far side
    plots.legend(ax, {"the lowest point found": plots.mark(plots.BLACK, "*")})
    plots.ground(ax, best, plots.window_round(points))
    plots.star(ax, goal[0], goal[1] if len(goal) == 2 else problem.loss(goal.reshape(best.path.shape[1:])))

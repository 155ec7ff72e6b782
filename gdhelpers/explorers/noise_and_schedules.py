"""The noise in a batch's gradient, and living with it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import _inputs, data, plots, schedules
from gdhelpers._inputs import Array
from gdhelpers.checking.verdicts import own_or_ours
from gdhelpers.explorers import _stall
from gdhelpers.live import (
    Explorer,
    Frame,
    Report,
    grab,
    log_slider,
    menu,
    notches,
    slider,
    switch,
)
from gdhelpers.optimizers import gradient_descent
from gdhelpers.plots import BLUE, GREY, RED
from gdhelpers.problems import LeastSquares
from gdhelpers.runs import sweep


def hovering() -> Explorer:
    kg, paid = data.receipts(100)
    best, steps = kg @ paid / (kg @ kg), 3000
    least, draws = _stall.loss_of(best, kg, paid), np.random.default_rng(0).integers(100, size=(32, steps))

    @lru_cache(maxsize=1)
    def run(lr: float, size: int) -> Array:
        """A batch's slope is a straight line in w, so each batch is boiled down to two numbers."""
        rows = draws[:size]
        lines = zip(
            (2 * kg**2)[rows].mean(axis=0).tolist(), (2 * kg * paid)[rows].mean(axis=0).tolist(), strict=True
        )

        def grad(w: float) -> float:
            bend, pull = next(lines)
            return bend * w - pull

        return np.array([2.0, *gradient_descent(grad, 2.0, [lr] * steps)])

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        _stall.receipts_panel(left, kg, "The line never stands still", top=22)
        plots.dot(left, kg, paid, "#BBBBBB", markersize=3)
        plots.label(
            right, "The price hovers round the best one", "update", "price w", xlim=(0, 200), ylim=(2, 5.5)
        )
        right.axhline(best, color=plots.BLACK, lw=1, linestyle="--")
        key = {"now": {"color": BLUE}, "the last 20 lines": {"color": BLUE, "alpha": 0.25}}
        plots.legend(left, key | {"the best price": {"color": "k", "linestyle": "--"}})

        def frame(lr: float, size: int, step: int) -> Report:
            path = run(lr, size)
            recent = path[max(0, step - 20) : step + 1]
            left.plot(
                np.tile([0, 5, np.nan], len(recent)),
                np.outer(recent, [0, 5, 0]).ravel(),
                BLUE,
                lw=1,
                alpha=0.25,
            )
            left.plot([0, 5], [0, 5 * path[step]], BLUE, lw=2)
            plots.series(right, range(step + 1), path[: step + 1], lw=1)
            floor = np.mean(kg**2) * np.mean((path[200:] - best) ** 2)
            return (
                f"The least possible loss is {least:.2f}. Once it has arrived, "
                f"a long run with these settings averages {floor:.2g} above that."
            ), {"floor": floor, "path": path, "best": best}

        return frame

    return Explorer(
        scene,
        "A line jiggles among a hundred receipts, beside its price after each update.",
        play="step",
        lr=notches("learning rate η", [0.002, 0.004, 0.008, 0.016, 0.032], 0.016),
        size=notches("batch size B", [1, 2, 4, 8, 16, 32], 1),
        step=slider("update", 0, 200, 200, 2),
    )


def gradient_cloud(line: LeastSquares) -> Explorer:
    sizes = 2 ** np.arange(9)
    places = {"at the start": np.ones(2), "near the minimum": line.solution - 0.03}

    def scene(figure: Figure, place: str) -> Frame:
        left, right = plots.axes(figure, 2)
        each_row = np.array([line.gradient(places[place], [i]) for i in range(line.rows)])
        true, variance = each_row.mean(axis=0), each_row.var(axis=0).sum()
        spread = 3 * each_row.std(axis=0).max()
        plots.label(left, "300 batches, 300 gradients", "slope for the apples", "slope for the potatoes")
        left.set(xlim=true[0] + [-spread, spread], ylim=true[1] + [-spread, spread])
        left.axline((0, 0), (-true[1], true[0]), color=GREY, linestyle=":", lw=1)
        right.loglog(sizes, variance / sizes, "--", color=GREY)
        plots.label(right, "The variance of the cloud", y="variance")
        plots.batch_axis(right, sizes[::2])
        grab(right, "size", lambda sizes: (sizes, variance / sizes))
        marks = {
            "downhill": plots.mark(BLUE),
            "uphill": plots.mark(RED, "^"),
            "true gradient": plots.mark("black", "X"),
            "zero": plots.mark("black", "+"),
        }
        plots.legend(left, marks | {"one row's variance ÷ B": {"color": GREY, "linestyle": "--"}})

        def frame(size: int) -> Report:
            batches = np.random.default_rng(0).integers(line.rows, size=(size, 300))
            cloud = each_row.take(batches, axis=0).mean(axis=0)
            measured = np.mean(np.sum((cloud - true) ** 2, axis=1))
            uphill = cloud @ true < 0
            plots.dot(left, cloud[~uphill, 0], cloud[~uphill, 1], BLUE, markersize=2)
            plots.dot(left, cloud[uphill, 0], cloud[uphill, 1], RED, marker="^", markersize=3)
            plots.dot(left, true[0], true[1], marker="X", markersize=9)
            plots.dot(left, 0, 0, marker="+", markersize=12)
            plots.dot(right, size, measured, BLUE)
            return (
                f"The true gradient is ({true[0]:.3g}, {true[1]:.3g}), and a batch typically misses it by "
                f"{np.sqrt(measured):.3g}. "
                f"A step would set off uphill for {uphill.mean():.0%} of batches."
            ), {"miss": np.sqrt(measured), "uphill": uphill.mean()}

        return frame

    alt = "A cloud of batch gradients around the true one, beside its variance at each batch size."
    return Explorer(
        scene, alt, place=menu("weights", list(places)), size=notches("batch size B", sizes.tolist(), 4)
    )


def settling(line: LeastSquares, warm_then_decay: Callable[..., Any] | None = None) -> Explorer:
    steps, best = 600, line.solution
    least = line.loss(best)
    own, whose = own_or_ours("warm_then_decay", warm_then_decay)
    kinds: dict[str, Callable[..., Any]] = {
        "constant": lambda lr: lambda t: lr,
        "step": lambda lr: schedules.step_decay(lr, every=200),
        "inverse time": lambda lr: schedules.inverse_time(lr, halved_at=30),
        "cosine": lambda lr: schedules.cosine(lr, steps),
        "warm-up, then cosine": lambda lr: schedules.warm_up(schedules.cosine(lr, steps), 100),
        "warm_then_decay": lambda lr: lambda t: own(t, lr, 50, steps),
    }

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.label(left, "The schedule", "step", "learning rate", xlim=(0, steps), ylim=(0, 0.0105))
        plots.label(
            right,
            "The loss that results: the average of 10 runs",
            "step",
            "loss above the minimum",
            yscale="log",
        )
        right.set(xlim=(0, steps), ylim=(1e-5, 1e3))

        def frame(kind: str, lr: float, size: int) -> Report:
            schedule = kinds[kind](lr)
            rates = np.array([schedule(t) for t in range(steps)])
            runs = sweep(
                line,
                gradient_descent,
                [1, 1],
                [rates.item],
                batch_sizes=[size],
                seeds=range(10),
                steps=steps,
                record_every=2,
            )
            above = runs.curves[0][:, 0].mean(axis=0) - least
            plots.series(left, range(steps), rates, color=plots.BLACK)
            plots.series(right, runs.steps[0], above, lw=1)
            if runs.diverged.any():
                return "It diverged: the top rate is too high for this batch size.", {"excess": np.inf}
            excess = above[-10:].mean()
            sentence = f"Over its last 20 steps the loss averages {excess:.2g} above the minimum."
            return f"{sentence} {whose * (kind == 'warm_then_decay')}", {"excess": excess}

        return frame

    return Explorer(
        scene,
        "A learning-rate schedule, beside the noisy loss curve that it produces.",
        kind=menu("schedule", list(kinds)),
        lr=log_slider("top rate η", 0.0001, 0.01, 0.004),
        size=notches("batch size B", [2, 4, 8, 16, 32, 64], 4),
    )


def drift(x: Any, y: Any, true_w: Any) -> Explorer:
    x, y, true_w = _inputs.flat(x, "x"), _inputs.flat(y, "y"), _inputs.flat(true_w, "true_w")
    old = len(x) // 5
    frozen = LeastSquares(x[:old], y[:old]).solution[0]

    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        ax.plot(true_w, "k--", label="the true w", zorder=3)
        ax.plot(
            [old, len(x)], [frozen, frozen], ":", color=RED, lw=2, label=f"fitted once, to the first {old}"
        )
        ax.plot([], [], color=BLUE, label="updated after every example")
        plots.label(ax, "Following a weight that drifts", "examples so far", "weight w")
        ax.set(ylim=(min(0, true_w.min()) - 0.2, true_w.max() + 1))
        plots.legend(ax)

        def frame(lr: float, decay: bool) -> Report:
            rates = lr / (1 + decay * np.arange(len(x) - 1) / 50)
            stream = zip(x.tolist(), y.tolist(), strict=True)

            def grad(w: float) -> float:
                feature, target = next(stream)
                return 2 * (w * feature - target) * feature

            path = np.array([0, *gradient_descent(grad, 0, rates.tolist())])
            plots.series(ax, range(len(path)), path, lw=0.8)
            online, stale = (np.mean((w * x - y)[old:] ** 2) for w in (path, frozen))
            return (
                f"Mean squared error on each new example after the first {old}: "
                f"{online:.3f} online, {stale:.3f} fitted once."
            ), {"online": online, "stale": stale}

        return frame

    alt = "An online estimate follows a drifting weight, while a single early fit stays flat."
    return Explorer(
        scene,
        alt,
        lr=log_slider("learning rate η", 0.0002, 0.2, 0.002),
        decay=switch("decay the rate", False),
    )

"""The same descent, with more or fewer rows to a step."""

from collections.abc import Callable
from itertools import chain, islice
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import data, plots
from gdhelpers._display import counted
from gdhelpers._inputs import Array
from gdhelpers.checking.verdicts import own_or_ours
from gdhelpers.explorers import _stall
from gdhelpers.live import Explorer, Frame, Report, grab, log_slider, notches, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.problems import LeastSquares
from gdhelpers.runs import descend

_WINDOW = (0.5, 5.0), (0.5, 4.5)


def pulling_rows(one_epoch: Callable[..., Any] | None = None) -> Explorer:
    cut, whose = own_or_ours("one_epoch", one_epoch)
    kg, paid = data.receipts()
    steps, best = 24, kg @ paid / (kg @ kg)

    def batches(size: int) -> list[tuple[Array, Array]]:
        rng = np.random.default_rng(1)
        epochs = (cut(kg[:, None].copy(), paid.copy(), size, rng) for _ in range(steps + 1))
        return [(np.ravel(x), np.ravel(y)) for x, y in islice(chain.from_iterable(epochs), steps + 1)]

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        _stall.receipts_panel(left, kg, "The lit receipts pull the line", top=22)
        plots.dot(left, kg, paid, "#BBBBBB", markersize=5)
        _stall.curve_panel(right, kg, paid, "towards their own best price. Drag the start", (0.5, 7.5))
        plots.star(right, best, _stall.loss_of(best, kg, paid))
        grab(right, "start", lambda w: (w, _stall.loss_of(w, kg, paid)))
        curves = {"loss on all rows": {"color": plots.GREY}, "loss on the batch": plots.nth_style(1)}
        plots.legend(left, {"in the batch": plots.mark("k"), "not in it": plots.mark("#BBBBBB")} | curves)
        ws = np.linspace(0.5, 7.5, 60)

        def frame(size: int, lr: float, start: float, step: int) -> Report:
            path = [start]
            for x, y in batches(size)[: step + 1]:
                path.append(path[-1] - lr * np.mean(2 * (path[-1] * x - y) * x))
            *before, w, after = path
            _stall.line_on(left, x, y, w)
            right.plot(ws, _stall.loss_of(ws, x, y), **plots.nth_style(1))
            plots.start(right, start, float(_stall.loss_of(start, kg, paid)))
            plots.dot(right, before, _stall.loss_of(before, kg, paid), plots.BLUE, markersize=3)
            plots.dot(right, w, _stall.loss_of(w, kg, paid), plots.BLUE)
            return (
                f"After {counted(step, 'update')} the price is {w:.2f}. "
                f"This batch would like {x @ y / (x @ x):.2f}, "
                f"and moves it to {after:.2f}. All the rows together would like {best:.2f}. "
                f"{whose if one_epoch else ''}"
            ), {"path": np.array(path[:-1]), "best": best}

        return frame

    return Explorer(
        scene,
        "A few receipts at a time light up and pull a line, "
        "beside their own loss curve and that of all the rows.",
        play="step",
        size=notches("rows in a batch", [1, 2, 3, 4, 6, 12], 3),
        lr=slider("learning rate η", 0.01, 0.06, 0.03, 0.01),
        start=slider("starting price", 1, 7, 1.5, 0.25),
        step=slider("update", 0, steps, 1),
    )


def three_paths(line: LeastSquares) -> Explorer:
    sizes = {"Full-batch": line.rows, "Mini-batch": 50, "Stochastic": 1}
    rates = [1e-4, 2e-4, 3e-4, 5e-4, 7e-4, 1e-3, 1.5e-3, 2e-3, 3e-3, 4e-3, 5e-3]
    # All run now, since 2,000 single-row steps would make the slider lag.
    runs = {
        (size, lr): descend(line, gradient_descent, [1, 1], lr, epochs=2, batch_size=size)
        for size in sizes.values()
        for lr in rates
    }

    def scene(figure: Figure) -> Frame:
        panels, solution = plots.axes(figure, 3, sharey=True), line.solution
        for ax, (name, size) in zip(panels, sizes.items(), strict=True):
            plots.contours(ax, line, *_WINDOW, minimum=solution)
            plots.label(ax, f"{name}: {counted(size, 'row')}")
            ax.label_outer()

        def frame(lr: float, seen: int) -> Report:
            reports, numbers = [], {}
            for ax, (name, size) in zip(panels, sizes.items(), strict=True):
                trace = runs[size, lr]
                made = int(np.searchsorted(trace.examples, seen, side="right")) - 1
                plots.path(ax, trace, made, lw=0.6 if size == 1 else 1.2)
                plots.dot(ax, trace.path[made, 0], trace.path[made, 1], plots.RED, markersize=5)
                numbers[name] = made, trace.losses[made]
                reports.append(f"{name}: {counted(made, 'update')}, loss {trace.losses[made]:.3g}.")
            return f"After {seen:,} receipts:\n{' '.join(reports)}", numbers

        return frame

    alt = "The paths of batch, mini-batch and stochastic descent after the same number of examples."
    rate = notches("learning rate η", rates, 0.002)
    return Explorer(scene, alt, play="seen", lr=rate, seen=slider("receipts read", 0, 2 * line.rows, 500, 50))


def batch_dial(line: LeastSquares) -> Explorer:
    least = line.loss(line.solution)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.contours(left, line, *_WINDOW, minimum=line.solution)
        plots.label(left, "The path over two epochs. Drag its start")
        grab(left, "w1", "w2")
        plots.label(right, "How near it gets", "receipts read", "loss above the minimum")
        right.set(yscale="log", xlim=(0, 2 * line.rows), ylim=(1e-4, 1e4))

        def frame(size: int, lr: float, seed: int, w1: float, w2: float) -> Report:
            trace = descend(line, gradient_descent, [w1, w2], lr, epochs=2, batch_size=size, seed=seed)
            plots.path(left, trace, lw=0.8)
            some = slice(None, None, max(1, 5 // size))  # 400 points are as many as the curve can show
            plots.series(right, trace.examples[some], trace.losses[some] - least, lw=1)
            if trace.status == "diverged":
                return f"It diverged: a rate of {lr:.3g} is too high for batches of {size}.", {
                    "excess": np.inf
                }
            excess = trace.losses[-1] - least
            sentence = (
                f"Two epochs made {trace.steps[-1]:,} updates, and ended {excess:.3g} above the minimum."
            )
            return sentence, {"excess": excess}

        return frame

    return Explorer(
        scene,
        "A path and its loss curve, for a batch size of your choice.",
        size=notches("batch size B", [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000], 10),
        lr=log_slider("learning rate η", 0.0001, 0.02, 0.002),
        seed=slider("shuffle (seed)", 0, 9, 0),
        w1=slider("start w₁", 0.6, 4.9, 1, 0.1),
        w2=slider("start w₂", 0.6, 4.4, 1, 0.1),
    )

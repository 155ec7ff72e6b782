"""Views of a sweep over batch sizes and rates."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import _inputs, plots
from gdhelpers._display import counted
from gdhelpers._inputs import Array
from gdhelpers.live import Explorer, Frame, Report, grab, log_slider, notches
from gdhelpers.plots import BLUE, GREY, RED
from gdhelpers.runs import Sweep

_EXCESS = "loss above the minimum"


def _lowest(excess: Array) -> float:
    """An axis limit with room for the best run, however long the learner has made the runs."""
    return 10 ** np.floor(np.log10(excess[excess > 0].min(initial=2e-3)))


def one_rate_for_all(grid: Sweep, least: float) -> Explorer:
    excess, sizes, lrs = np.median(grid.final_losses, axis=1) - least, list(grid.batch_sizes), list(grid.lrs)

    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        ax.loglog(sizes, excess.min(axis=1), "s--", color=GREY, label="each batch size at its own best rate")
        ax.plot([], [], "o-", color=BLUE, label="all at your rate")
        plots.label(ax, "The final loss at each batch size", y=_EXCESS, ylim=(_lowest(excess), 1e3))
        plots.batch_axis(ax, sizes)
        plots.legend(ax)

        def frame(lr: float) -> Report:
            column = excess[:, lrs.index(lr)]
            plots.series(ax, sizes, column.clip(max=1e9), marker="o")
            if column.min() > 1e3:
                return "At this rate every batch size blows up.", {"excess": column}
            plots.dot(ax, sizes[column.argmin()], column.min(), RED, marker="*", markersize=15)
            return f"At a rate of {lr:.2g}, the “best” batch size is {sizes[column.argmin()]}.", {
                "excess": column,
                "winner": sizes[column.argmin()],
            }

        return frame

    alt = "Final loss against batch size at one shared rate, and with the rate tuned for each."
    return Explorer(scene, alt, lr=notches("learning rate η", lrs, lrs[len(lrs) // 2], digits=2))


def rate_map(grid: Sweep, least: float) -> Explorer:
    excess, sizes, lrs = np.median(grid.final_losses, axis=1) - least, list(grid.batch_sizes), list(grid.lrs)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        left.set(yscale="log")
        plots.batch_axis(left, sizes[::2])
        plots.heat_map(left, sizes, lrs, excess.T, f"final {_EXCESS}", (_lowest(excess), 1e3))
        left.plot(sizes, np.take(lrs, excess.argmin(axis=1)), "k.-", label="best rate for each batch size")
        plots.label(left, "Every size and rate: drag the dot", y="learning rate η")
        plots.label(right, "Your square, for three seeds", "share of the run", _EXCESS, yscale="log")
        right.set(xlim=(0, 1), ylim=(_lowest(excess) / 10, 1e4))
        plots.legend(left)
        grab(left, "size", "lr")

        def frame(size: int, lr: float) -> Report:
            i, j = sizes.index(size), lrs.index(lr)
            plots.dot(left, size, lr, RED, markeredgecolor="white", markersize=9)
            for curve in grid.curves[i][:3, j]:
                plots.series(right, grid.steps[i] / grid.steps[i][-1], curve - least, lw=0.9)
            ending = "diverges" if np.isinf(excess[i, j]) else f"ends {excess[i, j]:.2g} above the minimum"
            made = counted(grid.steps[i][-1], "update")
            return f"{made}, with η ÷ B = {lr / size:.2g}. The median run {ending}.", {"excess": excess[i, j]}

        return frame

    alt = "A map of final loss over batch size and rate, beside the loss curves of one square."
    rate = notches("learning rate η", lrs, lrs[len(lrs) // 2], digits=2)
    return Explorer(scene, alt, size=notches("batch size B", sizes, sizes[1]), lr=rate)


def time_to_target(batch_sizes: Any, steps: Any) -> Explorer:
    sizes, steps = _inputs.flat(batch_sizes, "batch_sizes"), _inputs.flat(steps, "steps")

    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        plots.label(ax, "The time to the target, for this overhead", y="time ÷ the quickest time")
        plots.batch_axis(ax, sizes)
        ax.set(yscale="log", xlim=(sizes.min() / 1.3, sizes.max() * 1.3), ylim=(0.8, 150))

        def frame(overhead: float) -> Report:
            times = steps * (overhead + sizes)
            plots.series(ax, sizes, times / times.min(), marker="o")
            plots.dot(ax, sizes[times.argmin()], 1, RED, marker="*", markersize=15)
            good = sizes[times < 2 * times.min()]
            return (
                f"B = {sizes[times.argmin()]:.0f} is quickest. "
                f"Every B from {good.min():.0f} to {good.max():.0f} is within twice its time."
            ), {"quickest": sizes[times.argmin()]}

        return frame

    alt = "The time to reach a target loss at each batch size, for a step overhead of your choice."
    return Explorer(scene, alt, overhead=log_slider("overhead (rows)", 0.1, 10_000, 1))

"""The pictures that `trace.plot()` and `sweep.plot()` draw."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gdhelpers import plots
from gdhelpers._display import name_of
from gdhelpers.runs import Sweep, Trace


def of_trace(trace: Trace, ax: Axes | None) -> None:
    if ax is not None:
        return plots.losses(ax, trace)
    points = trace.path.reshape(len(trace.path), -1)
    if points.shape[1] > 2:
        right = plots.panels()
    else:
        left, right = plots.panels(2)
        # A run that blew up would shrink everything else to a dot, so frame its first steps.
        framed = points[:6] if trace.status == "diverged" else points
        plots.ground(left, trace, plots.window_round(framed))
        plots.path(left, trace)
        plots.label(left, "The path")
    plots.losses(right, trace)
    plots.label(right, f"The loss of {plots.as_text(name_of(trace.rule))}: {trace.status}")
    plots.show(trace.summary)


def of_sweep(grid: Sweep, ax: Axes | None) -> None:
    panel = ax or plots.panels()
    what = "final loss" if grid.target is None else "steps to the target"
    medians = np.median(grid.final_losses if grid.target is None else grid.steps_to_target, axis=1)
    names = grid.table()["lr"][: len(grid.lrs)]
    scheduled = any(map(callable, grid.lrs))
    order = np.arange(len(names)) if scheduled else np.argsort(names)
    x: Any = order if scheduled else np.take(names, order)
    for i, (size, values) in enumerate(zip(grid.batch_sizes, medians[:, order], strict=True)):
        style, failed = plots.nth_style(i), np.isinf(values)
        name = f"B = {size:,}" if size else "all rows" if grid.rows else "a run"
        panel.plot(x, np.where(failed, np.nan, values), marker="o", markersize=4, label=name, **style)
        top = np.full(failed.sum(), 0.97 - 0.03 * (i % 8))
        panel.plot(x[failed], top, "x", color=style["color"], transform=panel.get_xaxis_transform())
    if np.isinf(medians).any():
        panel.plot([], [], "kx", label="diverged" if grid.target is None else "never arrived")
    finite = medians[np.isfinite(medians)]
    panel.set(
        xscale="linear" if scheduled else "log",
        yscale="log" if finite.size and finite.min() > 0 else "linear",
    )
    panel.margins(y=0.15)
    if scheduled:
        panel.set_xticks(x, names)
    plots.label(panel, f"The {what} at each rate: the median over seeds", "learning rate η", what)
    if ax is None:
        plots.legend(panel)
        plots.show(f"The {what} against the learning rate. {grid}")

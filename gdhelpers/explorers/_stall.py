"""The market stall's pictures: a line on its receipts, beside that line's place on the loss curve or map."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdhelpers import plots
from gdhelpers._display import counted
from gdhelpers._inputs import Array
from gdhelpers.live import Explorer, Frame, Report, grab, slider
from gdhelpers.plots import BLUE, GREY, RED

ONE = np.array([1.0]), np.array([4.0])  # kilograms of apples, and coins paid
FOUR = np.array([1.0, 2, 3, 4]), np.array([5.0, 7, 11, 17])
DELIVERED = np.array([1.0, 2, 3]), np.array([7.0, 11, 15])
KEY = {"receipt": plots.mark(plots.BLACK), "predictions": {"color": BLUE}, "error": {"color": RED}}


def loss_of(w: Any, kg: Array, paid: Array) -> Array:
    """The mean squared error at one price, or at each of several."""
    return np.mean((np.multiply.outer(w, kg) - paid) ** 2, axis=-1)


def receipts_panel(ax: Axes, kg: Array, title: str, top: float = 0) -> None:
    right = 1.25 * kg.max()
    plots.label(ax, title, "kilograms of apples", "coins paid", xlim=(0, right), ylim=(0, top or 5.5 * right))


def line_on(ax: Axes, kg: Array, paid: Array, w: float, charge: float = 0, lit: Any = slice(None)) -> None:
    """The receipts, the line of predictions, and the errors of the receipts that are `lit`."""
    ends, x = np.array(ax.get_xlim()), kg[lit]
    sticks = np.column_stack([x, x, x * np.nan]), np.column_stack([paid[lit], w * x + charge, x])
    ax.plot(sticks[0].ravel(), sticks[1].ravel(), color=RED, lw=2)
    ax.plot(ends, w * ends + charge, color=BLUE, lw=2)
    plots.dot(ax, kg, paid, "#BBBBBB", markersize=5)
    plots.dot(ax, x, paid[lit], markersize=6)


def grab_line(ax: Axes, control: str, charge: float = 0) -> None:
    """A handle on the line, which stays inside the panel however steep the line is."""
    right, top = 0.9 * ax.get_xlim()[1], 0.93 * ax.get_ylim()[1]

    def track(w: Array) -> tuple[Array, Array]:
        x = np.where(w * right + charge > top, (top - charge) / w, right)
        return x, w * x + charge

    grab(ax, control, track, about=(0, charge))


def curve_panel(ax: Axes, kg: Array, paid: Array, title: str, prices: plots.Window = (-0.5, 8.5)) -> None:
    ws = np.linspace(*prices, 200)
    losses = loss_of(ws, kg, paid)
    ax.plot(ws, losses, color=GREY, lw=2)
    plots.label(
        ax, title, "price per kilogram, w", "loss", xlim=prices, ylim=(-0.06 * losses.max(), losses.max())
    )


def learning_line(
    rows: tuple[Array, Array],
    walk: Callable[..., Any],
    steps: int,
    alt: str,
    whose: str = "",
    **controls: Any,
) -> Explorer:
    """Play back `walk(start, **controls)`, a list of prices: as a line, and as a point on the loss curve."""
    kg, paid = rows

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        receipts_panel(left, kg, "The line moves towards the receipts")
        curve_panel(right, kg, paid, "as its point goes downhill. Drag the start")
        best = kg @ paid / (kg @ kg)
        plots.star(right, best, loss_of(best, kg, paid))
        grab(right, "start", lambda w: (w, loss_of(w, kg, paid)))
        plots.legend(
            left, KEY | {"earlier lines": {"color": BLUE, "alpha": 0.25}, "lowest loss": plots.mark("k", "*")}
        )

        def frame(step: int, start: float, **settings: Any) -> Report:
            path = np.array(walk(start, **settings), dtype=float)[: step + 1]
            losses, far = loss_of(path, kg, paid), left.get_xlim()[1]
            left.plot(
                np.tile([0, far, np.nan], len(path)),
                np.outer(path, [0, far, 0]).ravel(),
                BLUE,
                lw=1,
                alpha=0.25,
            )
            line_on(left, kg, paid, path[-1])
            plots.series(right, path, losses, marker="o", markersize=3.5, lw=1)
            plots.start(right, start, losses[0])
            plots.dot(right, path[-1], losses[-1], BLUE)
            sentence = (
                f"After {counted(step, 'step')}, "
                f"the price is {path[-1]:,.2f} and the loss is {losses[-1]:,.2f}."
            )
            return f"{sentence} {whose}".strip(), {"path": path, "losses": losses}

        return frame

    start = slider("starting price", 0, 8, 1, 0.25)
    return Explorer(scene, alt, play="step", start=start, **controls, step=slider("step", 0, steps, 2))

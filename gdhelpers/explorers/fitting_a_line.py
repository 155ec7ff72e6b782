"""One weight and several receipts."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import plots
from gdhelpers.checking.verdicts import own_or_ours
from gdhelpers.explorers import _stall
from gdhelpers.live import Explorer, Frame, Report, grab, notches, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.plots import BLUE, GREY


def move_a_receipt() -> Explorer:
    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        _stall.receipts_panel(left, _stall.FOUR[0], "Drag the line, or the ringed receipt")
        plots.label(right, "The receipts decide this curve", "price per kilogram, w", "loss")
        right.set(xlim=(-0.5, 8.5), ylim=(-9, 150))
        _stall.grab_line(left, "w")
        grab(left, "amount", "bill")
        plots.legend(left, _stall.KEY | {"lowest loss": plots.mark("k", "*")})
        ws = np.linspace(-0.5, 8.5, 90)

        def frame(w: float, amount: float, bill: float) -> Report:
            kg, paid = (part.copy() for part in _stall.FOUR)
            kg[2], paid[2] = amount, bill
            best, loss = kg @ paid / (kg @ kg), _stall.loss_of(w, kg, paid)
            least = _stall.loss_of(best, kg, paid)
            _stall.line_on(left, kg, paid, w)
            right.plot(ws, _stall.loss_of(ws, kg, paid), color=GREY, lw=2)
            plots.star(right, best, least)
            plots.dot(right, w, loss, BLUE)
            grab(right, "w", lambda w: (w, _stall.loss_of(w, kg, paid)))
            return (
                f"Your price of {w:g} has a loss of {loss:.2f}. "
                f"The best price for these receipts is {best:.2f}, with a loss of {least:.2f}."
            ), {"loss": loss, "best": best, "least": least}

        return frame

    return Explorer(
        scene,
        "A line through four receipts, one of which can be moved, beside the parabola that they make.",
        amount=slider("receipt: kg", 0.25, 4.75, 3, 0.25),
        bill=slider("receipt: paid", 0, 26, 11),
        w=slider("price w", 0, 8, 3, 0.1),
    )


def fit_the_line(mse_slope: Callable[..., Any] | None = None) -> Explorer:
    slope, whose = own_or_ours("mse_slope", mse_slope)

    def walk(start: float, lr: float) -> list[float]:
        return [start, *gradient_descent(lambda w: slope(w, *np.array(_stall.FOUR)), start, [lr] * 20)]

    alt = "A line learns the price from four receipts, while its point goes down a parabola."
    return _stall.learning_line(
        _stall.FOUR, walk, 20, alt, whose, lr=slider("learning rate η", 0.01, 0.15, 0.02, 0.01)
    )


def difference_error() -> Explorer:
    gaps = 10.0 ** np.arange(-17, 0.1)
    w, exact = 1.1, 3 * 1.1**2
    forward = ((w + gaps) ** 3 - w**3) / gaps
    central = ((w + gaps) ** 3 - (w - gaps) ** 3) / (2 * gaps)

    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        plots.label(ax, "How far each measurement is from the true slope", "gap h", "error in the slope")
        ax.set(xscale="log", yscale="log", xlim=(3, 3e-18), ylim=(1e-12, 30))
        styles = {"forward difference": plots.nth_style(0), "central difference": plots.nth_style(1)}
        plots.legend(ax, styles)
        grab(ax, "h", lambda hs: (hs, abs(central - exact)[::-1]))

        def frame(h: float) -> Report:
            i = list(gaps).index(h)
            for measured, style in zip((forward, central), styles.values(), strict=True):
                plots.series(ax, gaps[i:], abs(measured - exact)[i:], marker="o", **style)
            sentence = (
                f"The true slope is {exact:.2f}. Forward: {forward[i]:.12f}. Central: {central[i]:.12f}."
            )
            return sentence, {"forward": abs(forward[i] - exact), "central": abs(central[i] - exact)}

        return frame

    alt = "The errors of two ways to measure a slope, as the gap shrinks."
    return Explorer(scene, alt, h=notches("gap h", gaps[::-1].tolist(), gaps[-3], digits=1))

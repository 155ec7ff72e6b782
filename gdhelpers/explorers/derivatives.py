"""Lesson 01: what a derivative is."""

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import plots
from gdhelpers._inputs import Array
from gdhelpers.live import Explorer, Frame, log_slider, menu, notches, slider
from gdhelpers.plots import BLUE, GREY, RED
from gdhelpers.problems import Function


def secant() -> Explorer:
    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.curve(left, Function(lambda w: w**2), (-2.5, 4.2))
        plots.label(left, "The secant swings towards the tangent", y="L(w) = w²", ylim=(-3, 17))
        plots.label(right, "The secant's slope at each gap", "gap h", "slope", xscale="log")
        right.set(xlim=(3, 0.0007), ylim=(-4.5, 6.5))
        plots.legend(left, {"secant": plots.nth_style(0), "tangent": plots.nth_style(1)})
        ws, gaps = np.array([-2.5, 4.2]), np.geomspace(0.001, 2, 60)

        def frame(w: float, h: float) -> str:
            rise = (w + h) ** 2 - w**2
            left.plot(ws, w**2 + 2 * w * (ws - w), "--", color=RED)
            left.plot(ws, w**2 + rise / h * (ws - w), color=BLUE)
            plots.dot(left, [w, w + h], [w**2, (w + h) ** 2], BLUE)
            right.plot([3, 0.0007], [2 * w, 2 * w], "--", color=RED)
            right.plot(gaps, ((w + gaps) ** 2 - w**2) / gaps, color=BLUE)
            plots.dot(right, h, rise / h, BLUE)
            return f"A rise of {rise:.4g} over a gap of {h:.4g} is a slope of {rise / h:.4g}."

        return frame

    alt = "A line through two points of a parabola, beside its slope as the gap between them shrinks."
    return Explorer(scene, alt, w=slider("position w", -2, 2, 1, 0.25), h=log_slider("gap h", 0.001, 2, 2))


def zoom() -> Explorer:
    def scene(figure: Figure, shape: str) -> Frame:
        def loss(w: Array | float) -> Array:
            return np.abs(w - 1) if shape == "a corner" else np.sin(2 * w) + w**2 / 4

        left, right = plots.axes(figure, 2)
        plots.curve(left, Function(loss), (-2, 4))
        plots.label(left, "The box marks the part in view", ylim=(-1.5, 5))
        plots.label(right, "Inside the box", "w, magnified", "loss, magnified", xticks=[], yticks=[])
        right.set(xlim=(-1, 1), ylim=(-1, 1))
        across = np.linspace(-1, 1, 201)

        def frame(w: float, power: float) -> str:
            half, here = 2 / power, loss(w)
            left.plot(
                w + half * np.array([-1, 1, 1, -1, -1]), here + half * np.array([-1, -1, 1, 1, -1]), BLUE
            )
            plots.dot(left, w, here, BLUE)
            view = (loss(w + half * across) - here) / half
            right.plot(across, view, color=GREY, lw=2)
            plots.dot(right, 0, 0, BLUE)
            return (
                f"The average slope is {-view[0]:.2f} across the left half, "
                f"and {view[-1]:.2f} across the right."
            )

        return frame

    return Explorer(
        scene,
        "A curve with a box around one point, beside a magnified view of that box.",
        shape=menu("curve", ["smooth", "a corner"]),
        w=slider("position w", -1, 3, 1, 0.25),
        power=log_slider("magnification", 1, 1000, 1),
    )


def difference_error() -> Explorer:
    gaps = 10.0 ** np.arange(-17, 0.1, 0.5)
    w, exact = 1.1, 3 * 1.1**2
    forward = ((w + gaps) ** 3 - w**3) / gaps
    central = ((w + gaps) ** 3 - (w - gaps) ** 3) / (2 * gaps)

    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        ax.loglog(gaps, abs(forward - exact), label="forward difference", **plots.nth_style(0))
        ax.loglog(gaps, abs(central - exact), label="central difference", **plots.nth_style(1))
        plots.label(ax, "How far each measurement is from the true slope", "gap h", "error in the slope")
        ax.invert_xaxis()
        plots.legend(ax)

        def frame(h: float) -> str:
            i = list(gaps).index(h)
            plots.dot(ax, h, abs(forward[i] - exact), BLUE)
            plots.dot(ax, h, abs(central[i] - exact), RED, marker="s")
            return f"The true slope is {exact:.2f}. Forward: {forward[i]:.12f}. Central: {central[i]:.12f}."

        return frame

    alt = "The errors of two slope estimates fall and then rise again as the gap shrinks."
    return Explorer(scene, alt, h=notches("gap h", gaps[::-1].tolist(), gaps[-3]))

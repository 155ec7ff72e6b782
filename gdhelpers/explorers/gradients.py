"""Lesson 03: slopes and descent with two weights."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdhelpers import landscapes, plots
from gdhelpers.live import Explorer, Frame, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.plots import BLUE, GREY, RED
from gdhelpers.problems import Function
from gdhelpers.runs import Trace, descend

_BOWL = Function(lambda w: w[0] ** 2 + 3 * w[1] ** 2, lambda w: (2 * w[0], 6 * w[1]))
VALLEY_START = (-3.0, 1.0)


def _position() -> dict:
    return {"w1": slider("w₁", -2, 2, 2, 0.25), "w2": slider("w₂", -2, 2, 0.5, 0.25)}


def slices() -> Explorer:
    def scene(figure: Figure) -> Frame:
        top, first, second = plots.axes(figure, 3)
        plots.contours(top, _BOWL, (-3, 3), (-3, 3), minimum=(0, 0))
        plots.label(top, "Two cuts through a point")
        plots.label(first, "Only w₁ moves", "w₁", "loss", xlim=(-3, 3), ylim=(-2, 30))
        plots.label(second, "Only w₂ moves", "w₂", "loss", xlim=(-3, 3), ylim=(-2, 30))
        line, near = np.linspace(-3, 3, 61), np.array([-1, 0, 1])

        def frame(w1: float, w2: float) -> str:
            loss, g = _BOWL.loss([w1, w2]), _BOWL.gradient([w1, w2])
            cuts = np.array([line, 0 * line + w2]), np.array([0 * line + w1, line])
            for i, (ax, cut, w) in enumerate(zip((first, second), cuts, (w1, w2), strict=True)):
                top.plot(*cut, **plots.nth_style(i))
                ax.plot(line, _BOWL.losses(cut.T), **plots.nth_style(i))
                ax.plot(w + near, loss + g[i] * near, "k-o", markevery=[1], lw=1)
            plots.dot(top, w1, w2)
            return (
                f"The slope is {g[0]:g} along w₁ and {g[1]:g} along w₂, "
                f"so the gradient is ({g[0]:g}, {g[1]:g})."
            )

        return frame

    return Explorer(
        scene, "A contour map cut along each axis, and the two slices with their tangents.", **_position()
    )


def direction() -> Explorer:
    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.contours(left, _BOWL, (-3.8, 3.8), (-3.2, 3.2), minimum=(0, 0))
        plots.label(left, "Turn your direction", aspect="equal")
        plots.label(
            right, "The slope depends on the way you face", "angle (degrees)", "slope", ylim=(-13, 13)
        )
        right.set(xlim=(0, 360), xticks=range(0, 361, 90))
        right.axhline(0, color=GREY, lw=0.8)
        plots.legend(
            left, {"your direction": plots.mark(BLUE), "the gradient's direction": plots.mark(RED, "^")}
        )
        angles = np.arange(361)
        units = np.column_stack([np.cos(np.radians(angles)), np.sin(np.radians(angles))])

        def frame(w1: float, w2: float, angle: int) -> str:
            g = _BOWL.gradient([w1, w2])
            slopes, length = units @ g, np.linalg.norm(g)
            if length:
                plots.arrow(left, (w1, w2), 1.2 * g / length, RED)
                plots.dot(right, slopes.argmax(), length, RED, marker="^", markersize=10)
            plots.arrow(left, (w1, w2), units[angle], BLUE)
            right.plot(angles, slopes, color=BLUE)
            plots.dot(right, angle, slopes[angle], BLUE)
            return (
                f"Facing {angle}°, the slope is {slopes[angle]:.2f}. "
                f"The gradient is ({g[0]:g}, {g[1]:g}), and its length is {length:.2f}."
            )

        return frame

    alt = "An arrow turns on a contour map, beside a graph of the slope in each direction."
    return Explorer(scene, alt, **_position(), angle=slider("angle", 0, 360, 100))


def valley_panels(figure: Figure, title: str, steps: int) -> tuple[Axes, Axes]:
    """An empty map for `plots.valley`, beside empty axes for a loss curve."""
    left, right = plots.axes(figure, 2)
    plots.label(left, title, "w₁", "w₂", xlim=(-3.6, 2), ylim=(-2, 2))
    plots.label(
        right, "The loss after each step", "step", "loss", yscale="log", xlim=(0, steps), ylim=(1e-8, 1e4)
    )
    return left, right


def progress(trace: Trace) -> str:
    """How soon a run in a valley got its loss below 0.001 for good."""
    if trace.status == "diverged":
        return "It diverges."
    if trace.losses[-1] >= 1e-3:
        return f"After {trace.steps[-1]} steps the loss is still {trace.losses[-1]:.3g}."
    return f"The loss stays below 0.001 from step {np.flatnonzero(trace.losses >= 1e-3)[-1] + 1}."


def narrow_valley() -> Explorer:
    def scene(figure: Figure) -> Frame:
        left, right = valley_panels(figure, "The steep direction limits the rate", 100)

        def frame(kappa: int, lr: float) -> str:
            trace = descend(landscapes.valley(kappa), gradient_descent, VALLEY_START, lr, steps=100)
            plots.valley(left, kappa)
            plots.path(left, trace)
            plots.losses(right, trace)
            return (
                f"Each step multiplies w₁ by {1 - lr:.2f} and w₂ by {1 - lr * kappa:.2f}. "
                f"The stability limit is {2 / kappa:.3g}.\n{progress(trace)}"
            )

        return frame

    alt = "A path zig-zags down a valley whose narrowness you choose, beside its loss."
    return Explorer(
        scene, alt, kappa=slider("steepness κ", 1, 40, 10), lr=slider("learning rate η", 0.01, 1, 0.16, 0.01)
    )

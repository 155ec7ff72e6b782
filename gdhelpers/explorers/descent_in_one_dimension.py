"""Lessons 00 and 02: descent along a curve."""

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import landscapes, plots
from gdhelpers.live import Explorer, Frame, log_slider, notches, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.plots import BLUE, GREEN, RED
from gdhelpers.runs import descend


def two_dips() -> Explorer:
    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        plots.curve(ax, landscapes.two_dips, (-1.5, 8.5))
        plots.label(ax, "Each step sets off downhill from where it stands", ylim=(0.2, 2.8))
        plots.star(ax, 5, 0.5)
        keys = {"start": plots.mark("black", "s") | {"mfc": "white"}, "after 60 steps": plots.mark(RED)}
        plots.legend(ax, keys | {"lowest point": plots.mark("black", "*")})

        def frame(start: float, lr: float) -> str:
            trace = descend(landscapes.two_dips, gradient_descent, start, lr, steps=60)
            w, last_move = trace.path[-1], abs(trace.path[-1] - trace.path[-2])
            plots.path(ax, trace)
            plots.dot(ax, w, trace.losses[-1], RED)
            if last_move > 0.1:
                ending = "still leaping about: the steps are too long"
            elif abs(w - 5) < 0.1:
                ending = "at the bottom of the deep dip"
            elif abs(w - 2) < 0.1:
                ending = "at the bottom of the shallow dip, with no way to know of a better one"
            else:
                ending = "and have not reached the bottom of either dip"
            slope = landscapes.two_dips.gradient(start)
            return f"The slope at the start is {slope:.3f}. After 60 steps we are at w = {w:.2f}, {ending}."

        return frame

    alt = "A path of steps down a curve that has a shallow dip and a deep one."
    return Explorer(
        scene, alt, start=slider("start", -1, 8, 0.7, 0.1), lr=log_slider("learning rate", 0.01, 1, 0.1)
    )


def _regime(factor: float) -> str:
    if abs(factor) < 1e-9:
        return "One step lands on the minimum."
    if factor > 0:
        return "It creeps in from one side."
    if abs(factor + 1) < 1e-9:
        return "It bounces between two points for ever."
    if factor > -1:
        return "It overshoots every time, yet closes in."
    return "It diverges: this rate is above the curve's limit of 1."


def learning_rate() -> Explorer:
    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.curve(left, landscapes.parabola, (-4, 12))
        plots.label(left, "The rate decides the kind of path", ylim=(-3, 64))
        plots.star(left, 4, 0)
        plots.label(right, "A steady factor is a straight line here", "step", "loss", yscale="log")
        right.set(xlim=(-0.5, 26.5), ylim=(1e-8, 1e6))

        def frame(lr: float, step: int) -> str:
            trace = descend(landscapes.parabola, gradient_descent, 0, lr, steps=26)
            w, loss, factor = trace.path[step], trace.losses[step], 1 - 2 * lr
            plots.path(left, trace, step)
            plots.dot(left, w, loss, RED)
            plots.losses(right, trace, step)
            plots.dot(right, step, max(loss, 1e-8), RED)
            return (
                f"Each step multiplies the distance by {factor:.2f}. {_regime(factor)}\n"
                f"After step {step}: w = {w:.4f}, loss = {loss:.3g}."
            )

        return frame

    alt = "The steps of gradient descent on a parabola, beside the loss after each."
    rate = slider("learning rate η", 0.05, 1.2, 0.1, 0.05)
    return Explorer(scene, alt, play="step", lr=rate, step=slider("step", 0, 26, 8))


def stopping() -> Explorer:
    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        plots.label(ax, "Two stopping rules watch the same run", "step", "loss", yscale="log")
        ax.set(xlim=(-2, 102), ylim=(1e-18, 1e3))
        marks = {
            "the loss barely changed": plots.mark(RED, "X"),
            "the slope is small": plots.mark(GREEN, "D"),
        }
        plots.legend(ax, {"the run": {"color": BLUE}} | marks)

        def frame(lr: float, tol: float) -> str:
            trace = descend(landscapes.parabola, gradient_descent, 0, lr, steps=100)
            plots.losses(ax, trace)
            tests = abs(np.diff(trace.losses)) < tol, abs(2 * trace.path[1:] - 8) < tol
            lines = []
            for (name, mark), passed in zip(marks.items(), tests, strict=True):
                step = 1 + passed.argmax()
                if passed.any():
                    plots.dot(ax, step, max(trace.losses[step], 1e-18), markersize=9, **mark)
                outcome = f"stops at step {step}, at w = {trace.path[step]:.5f}"
                lines.append(
                    f"“{name.capitalize()}” {outcome if passed.any() else 'does not fire in 100 steps'}."
                )
            return "\n".join(lines)

        return frame

    return Explorer(
        scene,
        "A loss curve, marked where each of two stopping rules would end the run.",
        lr=notches("learning rate η", [1e-6, 1e-4, 0.01, 0.05, 0.1, 0.3, 0.5, 0.9, 1, 1.01], 0.1),
        tol=notches("tolerance", [1e-8, 1e-6, 1e-4, 0.01, 1], 1e-4),
    )

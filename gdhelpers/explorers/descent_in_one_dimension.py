"""Descent along a curve."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import landscapes, plots
from gdhelpers.checking.verdicts import own_or_ours
from gdhelpers.explorers import _stall
from gdhelpers.live import Explorer, Frame, Report, grab, log_slider, notches, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.plots import BLUE, GREEN, RED
from gdhelpers.problems import Function
from gdhelpers.runs import descend


def two_dips() -> Explorer:
    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        plots.curve(ax, landscapes.two_dips, (-1.5, 8.5))
        plots.label(ax, "Each step sets off downhill from where it stands. Drag the start", ylim=(0.2, 2.8))
        plots.star(ax, 5, 0.5)
        grab(ax, "start", lambda ws: (ws, landscapes.two_dips.losses(ws)))
        keys = {"start": plots.mark("black", "s") | {"mfc": "white"}, "after 60 steps": plots.mark(RED)}
        plots.legend(ax, keys | {"lowest point": plots.mark("black", "*")})

        def frame(start: float, lr: float) -> Report:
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
            sentence = (
                f"The slope at the start is {slope:.3f}. After 60 steps we are at w = {w:.2f}, {ending}."
            )
            return sentence, {"w": w, "slope": slope, "last_move": last_move}

        return frame

    alt = "A path of steps down a curve that has a shallow dip and a deep one."
    return Explorer(
        scene, alt, start=slider("start", -1, 8, 0.7, 0.1), lr=log_slider("learning rate", 0.01, 1, 0.1)
    )


def _regime(factor: float) -> str:
    if abs(factor) < 1e-9:
        return "One step lands on the minimum."
    if factor > 0:
        return "It walks in from one side."
    if abs(factor + 1) < 1e-9:
        return "It bounces between two points for ever."
    if factor > -1:
        return "It overshoots every time, yet closes in."
    return "It diverges: this rate is above the curve's limit of 1."


def learning_rate() -> Explorer:
    def scene(figure: Figure) -> Frame:
        stall, left, right = plots.axes(figure, 3)
        _stall.receipts_panel(stall, _stall.ONE[0], "The line and the receipt", top=10)
        plots.curve(left, landscapes.parabola, (-4, 12))
        plots.label(left, "The path. Drag its start", ylim=(-3, 64))
        grab(left, "start", lambda w: (w, (w - 4) ** 2))
        plots.star(left, 4, 0)
        plots.label(right, "The loss after each step", "step", "loss", yscale="log")
        right.set(xlim=(-0.5, 26.5), ylim=(1e-8, 1e6))

        def frame(lr: float, start: float, step: int) -> Report:
            trace = descend(landscapes.parabola, gradient_descent, start, lr, steps=26)
            w, loss, factor = trace.path[step], trace.losses[step], 1 - 2 * lr
            _stall.line_on(stall, *_stall.ONE, w)
            plots.path(left, trace, step)
            plots.dot(left, w, loss, RED)
            plots.losses(right, trace, step)
            plots.dot(right, step, loss, RED)
            regime = _regime(factor) if start != 4 else "But it is 0 already."
            return (
                f"Each step multiplies the distance by {factor:.2f}. {regime}\n"
                f"After step {step}: w = {w:.4f}, loss = {loss:.3g}."
            ), {"path": trace.path, "losses": trace.losses}

        return frame

    alt = (
        "A line closes in on one receipt, "
        "beside the steps that it makes on a parabola and the loss after each."
    )
    rate = slider("learning rate η", 0.05, 1.2, 0.1, 0.05)
    return Explorer(
        scene, alt, play="step", lr=rate, start=slider("start", -3, 11, 0, 0.5), step=slider("step", 0, 26, 8)
    )


def stopping() -> Explorer:
    def scene(figure: Figure) -> Frame:
        ax = plots.axes(figure)
        plots.label(ax, "Two stopping tests watch the same run", "step", "loss", yscale="log")
        ax.set(xlim=(-2, 102), ylim=(1e-18, 1e3))
        marks = {
            "the loss barely changed": plots.mark(RED, "X"),
            "the slope is small": plots.mark(GREEN, "D"),
        }
        plots.legend(ax, {"the run": {"color": BLUE}} | marks)

        def frame(lr: float, tol: float) -> Report:
            trace = descend(landscapes.parabola, gradient_descent, 0, lr, steps=100)
            plots.losses(ax, trace)
            tests = abs(np.diff(trace.losses)) < tol, abs(2 * trace.path[1:] - 8) < tol
            lines, stops = [], []
            for (name, mark), passed in zip(marks.items(), tests, strict=True):
                step = 1 + passed.argmax()
                if passed.any():
                    plots.dot(ax, step, trace.losses[step], markersize=9, **mark)
                stops.append((step, trace.path[step]) if passed.any() else None)
                outcome = f"stops at step {step}, at w = {trace.path[step]:.5f}"
                lines.append(
                    f"“{name.capitalize()}” {outcome if passed.any() else 'does not fire in 100 steps'}."
                )
            return "\n".join(lines), {"by_loss": stops[0], "by_slope": stops[1]}

        return frame

    return Explorer(
        scene,
        "A loss curve, marked where each of two stopping rules would end the run.",
        lr=notches("learning rate η", [1e-6, 1e-4, 0.01, 0.05, 0.1, 0.3, 0.5, 0.9, 1, 1.01], 0.1),
        tol=notches("tolerance", [1e-8, 1e-6, 1e-4, 0.01, 1], 1e-4),
    )


def steep_walls(clipped_descent: Callable[..., Any] | None = None) -> Explorer:
    rule, whose = own_or_ours("clipped_descent", clipped_descent)
    walls = Function(lambda w: (w - 4) ** 4 / 4, lambda w: (w - 4) ** 3)

    def scene(figure: Figure) -> Frame:
        panels = plots.axes(figure, 2, sharey=True)
        for ax, title in zip(panels, ["Plain descent", "With clipping"], strict=True):
            plots.curve(ax, walls, (-2, 10))
            plots.label(ax, f"{title}. Drag the start", ylim=(-15, 330))
            plots.star(ax, 4, 0)
            grab(ax, "start", lambda ws: (ws, walls.losses(ws)))

        def frame(start: float, limit: int) -> Report:
            plain = descend(walls, gradient_descent, start, 0.1, steps=30)
            clipped = descend(walls, rule, start, 0.1, steps=30, limit=limit)
            for ax, trace in zip(panels, (plain, clipped), strict=True):
                plots.path(ax, trace, color=BLUE)
            ends = [
                "diverges" if t.status == "diverged" else f"ends at w = {t.path[-1]:.2f}"
                for t in (plain, clipped)
            ]
            sentence = f"In 30 steps at a rate of 0.1, plain descent {ends[0]} and the clipped run {ends[1]}."
            return f"{sentence} {whose}", {"plain": plain, "clipped": clipped}

        return frame

    alt = "Descent in a valley with very steep walls, without clipping and with it."
    return Explorer(
        scene,
        alt,
        start=slider("start", -1.5, 9.5, 0, 0.25),
        limit=notches("limit", [1, 2, 5, 10, 20, 50, 100, 200], 10),
    )

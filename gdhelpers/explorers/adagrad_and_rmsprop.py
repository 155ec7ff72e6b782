"""Rules that give each weight its own rate."""

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import landscapes, plots
from gdhelpers._display import name_of
from gdhelpers.explorers.valleys_and_scaling import (
    VALLEY_START,
    arrival,
    progress,
    valley_panels,
)
from gdhelpers.live import Explorer, Frame, Report, grab, log_slider, menu, notches, slider
from gdhelpers.optimizers import adagrad, adam, momentum, rmsprop
from gdhelpers.problems import Function
from gdhelpers.runs import descend


def stalling() -> Explorer:
    parabola = Function(lambda w: w**2, lambda w: 2 * w)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.label(left, "The journey to 0", "step", "weight w", xlim=(-8, 200), ylim=(-4.4, 1))
        left.axhline(0, color=plots.GREY, lw=0.8)
        grab(left, 0, "start")
        plots.label(right, "Adagrad's steps only shrink", "step", "length of the step", yscale="log")
        right.set(xlim=(0, 200), ylim=(1e-4, 20))
        plots.legend(left, {name_of(rule): plots.style_of(rule) for rule in (adagrad, rmsprop)})

        def frame(lr: float, rho: float, start: float) -> Report:
            summed = descend(parabola, adagrad, start, lr, steps=200)
            averaged = descend(parabola, rmsprop, start, lr, steps=200, rho=rho)
            for trace in (summed, averaged):
                plots.series(left, trace.steps, trace.path, **plots.style_of(trace.rule))
                plots.series(right, trace.steps[1:], abs(np.diff(trace.path)), **plots.style_of(trace.rule))
            return (
                f"After 200 steps, Adagrad is at w = {summed.path[-1]:.3f} "
                f"and RMSprop at w = {averaged.path[-1]:.3f}."
            ), {"adagrad": summed.path, "rmsprop": averaged.path}

        return frame

    alt = "The progress and step lengths of Adagrad and RMSprop on a parabola."
    memory = notches("memory ρ", [0.5, 0.8, 0.9, 0.95, 0.99, 0.999], 0.9)
    return Explorer(
        scene,
        alt,
        lr=log_slider("learning rate η", 0.01, 1, 0.05),
        rho=memory,
        start=slider("start", -4, -0.5, -4, 0.25),
    )


def rotated_valley() -> Explorer:
    kappa, steps, rules = 1000, 200, {name_of(rule): rule for rule in (adagrad, rmsprop, adam)}

    def scene(figure: Figure, name: str) -> Frame:
        left, right = valley_panels(figure, "The valley and the start turn together", steps)
        left.set(xlim=(-4.2, 2), ylim=(-3.5, 1.7))
        # Momentum does the same at every angle, so one run serves as the yardstick.
        yardstick = descend(landscapes.valley(kappa), momentum, VALLEY_START, 0.003, steps=steps)
        plots.losses(right, yardstick, label="momentum, at any angle", lw=0.6, linestyle="-")
        right.plot([], [], label=name, **plots.style_of(rules[name]))
        plots.legend(right)
        grab(
            left,
            "degrees",
            lambda all_: np.transpose([landscapes.rotation(d) @ VALLEY_START for d in all_]),
            (0, 0),
        )

        def frame(degrees: int, lr: float) -> Report:
            start = landscapes.rotation(degrees) @ VALLEY_START
            trace = descend(landscapes.valley(kappa, degrees), rules[name], start, lr, steps=steps)
            plots.valley(left, kappa, degrees)
            plots.path(left, trace)
            plots.losses(right, trace)
            return f"{name}: {progress(trace)}\nmomentum: {progress(yardstick)}", {
                "arrival": arrival(trace),
                "momentum": arrival(yardstick),
                "loss": trace.losses[-1],
            }

        return frame

    return Explorer(
        scene,
        "An adaptive rule in a narrow valley that you can rotate, with its loss beside momentum's.",
        name=menu("rule", list(rules)),
        degrees=slider("angle", 0, 90, 0, 5),
        lr=log_slider("learning rate η", 0.01, 10, 1),
    )

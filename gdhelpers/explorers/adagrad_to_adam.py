"""Lesson 08: rules that give each weight its own rate."""

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import landscapes, plots
from gdhelpers._display import name_of
from gdhelpers.explorers.gradients import VALLEY_START, progress, valley_panels
from gdhelpers.live import Explorer, Frame, log_slider, menu, notches, slider, switch
from gdhelpers.optimizers import adagrad, adam, momentum, rmsprop
from gdhelpers.problems import Function
from gdhelpers.runs import descend


def stalling() -> Explorer:
    parabola = Function(lambda w: w**2, lambda w: 2 * w)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.label(left, "The journey from −4 to 0", "step", "weight w", xlim=(0, 200), ylim=(-4.2, 1))
        left.axhline(0, color=plots.GREY, lw=0.8)
        plots.label(right, "Adagrad's steps only shrink", "step", "length of the step", yscale="log")
        right.set(xlim=(0, 200), ylim=(1e-4, 20))
        plots.legend(left, {name_of(rule): plots.style_of(rule) for rule in (adagrad, rmsprop)})

        def frame(lr: float, rho: float) -> str:
            summed = descend(parabola, adagrad, -4, lr, steps=200)
            averaged = descend(parabola, rmsprop, -4, lr, steps=200, rho=rho)
            for trace in (summed, averaged):
                left.plot(trace.path, **plots.style_of(trace.rule))
                right.plot(trace.steps[1:], abs(np.diff(trace.path)), **plots.style_of(trace.rule))
            return (
                f"After 200 steps, Adagrad is at w = {summed.path[-1]:.3f} "
                f"and RMSprop at w = {averaged.path[-1]:.3f}."
            )

        return frame

    alt = "The progress and step lengths of Adagrad and RMSprop on a parabola."
    memory = notches("memory ρ", [0.5, 0.8, 0.9, 0.95, 0.99, 0.999], 0.9)
    return Explorer(scene, alt, lr=log_slider("learning rate η", 0.01, 1, 0.05), rho=memory)


def adam_steps() -> Explorer:
    valley = landscapes.valley(100)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.label(left, "Adam sets off along the diagonal", "w₁", "w₂", xlim=(-3.6, 2), ylim=(-2, 2))
        plots.valley(left, 100)
        plots.label(right, "Each weight's step, in units of η", "step", "length of the step ÷ η")
        right.set(xlim=(0, 100), ylim=(0, 7))
        right.axhline(1, color=plots.GREY, lw=0.8)
        plots.legend(right, {"w₁ (gentle slope)": plots.nth_style(0), "w₂ (steep slope)": plots.nth_style(1)})

        def frame(lr: float, beta1: float, beta2: float, corrected: bool) -> str:
            def undone(t: int) -> float:
                """Apart from ε, the correction is a factor on the rate, so a schedule can take it out."""
                return lr * (1 - beta1 ** (t + 1)) / (1 - beta2 ** (t + 1)) ** 0.5

            trace = descend(
                valley, adam, VALLEY_START, lr if corrected else undone, steps=100, beta1=beta1, beta2=beta2
            )
            moves = abs(np.diff(trace.path, axis=0)) / lr
            plots.path(left, trace)
            for i in (0, 1):
                right.plot(trace.steps[1:], moves[:, i], **plots.nth_style(i))
            return (
                f"The first step moves w₁ by {moves[0, 0]:.2f} η and w₂ by {moves[0, 1]:.2f} η. "
                f"The longest move is {moves.max():.2f} η."
            )

        return frame

    return Explorer(
        scene,
        "Adam's path down a narrow valley, beside the length of each weight's steps.",
        lr=log_slider("learning rate η", 0.005, 0.5, 0.05),
        corrected=switch("bias correction", True),
        beta1=notches("β₁", [0, 0.5, 0.8, 0.9, 0.95, 0.99], 0.9),
        beta2=notches("β₂", [0.9, 0.99, 0.999], 0.999),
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

        def frame(degrees: int, lr: float) -> str:
            start = landscapes.rotation(degrees) @ VALLEY_START
            trace = descend(landscapes.valley(kappa, degrees), rules[name], start, lr, steps=steps)
            plots.valley(left, kappa, degrees)
            plots.path(left, trace)
            plots.losses(right, trace)
            return f"{name}: {progress(trace)}\nmomentum: {progress(yardstick)}"

        return frame

    return Explorer(
        scene,
        "An adaptive rule in a narrow valley that you can rotate, with its loss beside momentum's.",
        name=menu("rule", list(rules)),
        degrees=slider("angle", 0, 90, 0, 5),
        lr=log_slider("learning rate η", 0.01, 10, 1),
    )

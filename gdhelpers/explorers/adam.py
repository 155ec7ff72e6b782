"""The length of Adam's steps."""

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import landscapes, plots
from gdhelpers.explorers.valleys_and_scaling import (
    start_sliders,
)
from gdhelpers.live import Explorer, Frame, Report, grab, log_slider, notches, switch
from gdhelpers.optimizers import adam
from gdhelpers.runs import descend


def adam_steps() -> Explorer:
    valley = landscapes.valley(100)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.label(left, "Adam sets off along the diagonal", "w₁", "w₂", xlim=(-3.6, 2), ylim=(-2, 2))
        plots.valley(left, 100)
        plots.label(right, "Each weight's step, in units of η", "step", "length of the step ÷ η")
        right.set(xlim=(0, 100), ylim=(0, 7))
        grab(left, "w1", "w2")
        right.axhline(1, color=plots.GREY, lw=0.8)
        plots.legend(right, {"w₁ (gentle slope)": plots.nth_style(0), "w₂ (steep slope)": plots.nth_style(1)})

        def frame(lr: float, beta1: float, beta2: float, corrected: bool, w1: float, w2: float) -> Report:
            def undone(t: int) -> float:
                """Apart from ε, the correction is a factor on the rate, so a schedule can take it out."""
                return lr * (1 - beta1 ** (t + 1)) / (1 - beta2 ** (t + 1)) ** 0.5

            trace = descend(
                valley, adam, (w1, w2), lr if corrected else undone, steps=100, beta1=beta1, beta2=beta2
            )
            moves = abs(np.diff(trace.path, axis=0)) / lr
            plots.path(left, trace)
            for i in (0, 1):
                plots.series(right, trace.steps[1:], moves[:, i], **plots.nth_style(i))
            return (
                f"The first step moves w₁ by {moves[0, 0]:.2f} η and w₂ by {moves[0, 1]:.2f} η. "
                f"The longest move is {moves.max():.2f} η."
            ), {"moves": moves}

        return frame

    return Explorer(
        scene,
        "Adam's path down a narrow valley, beside the length of each weight's steps.",
        lr=log_slider("learning rate η", 0.005, 0.5, 0.05),
        corrected=switch("bias correction", True),
        beta1=notches("β₁", [0, 0.5, 0.8, 0.9, 0.95, 0.99], 0.9),
        beta2=notches("β₂", [0.9, 0.99, 0.999], 0.999),
        **start_sliders(),
    )

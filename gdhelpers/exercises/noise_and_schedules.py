"""Noise and schedules."""

import numpy as np

from gdhelpers.checking.forms import Case, Exercise


def warm_then_decay(t: int, lr: float, warm: int, total: int) -> float:
    if t < warm:
        return lr * (t + 1) / warm
    return lr * max(0, (total - t) / (total - warm))


EXERCISES = {
    "batch_for_a_third": Exercise(
        solution=180,
        moral="The typical miss falls as 1/√B, so a third of the noise costs nine times the rows.",
        hints=["The variance is the square of the typical miss.", "The variance must fall by a factor of 9."],
        mistakes=[
            (60, "That cuts the variance to a third, but the typical miss is its square root."),
            (20 / 9, "A smaller batch is noisier. Go the other way."),
        ],
    ),
    "rate_for_same_floor": Exercise(
        solution=0.0005,
        moral="The floor depends on η / B. A quarter of the batch needs a quarter of the rate.",
        hints=["Which of η and B is on top in the formula?", "Keep η / B the same."],
        mistakes=[
            (0.008, "A smaller batch is noisier, so the rate must go down, not up."),
            (0.001, "You took a square root. The floor is a loss, which goes with the variance: η / B."),
        ],
    ),
    "warm_then_decay": Exercise(
        solution=warm_then_decay,
        moral="To use it, pass lr=lambda t: warm_then_decay(t, 0.004, 50, 600) to gd.descend.",
        hints=[
            "Treat t < warm and the rest separately.",
            "After the warm-up, (total − t) / (total − warm) runs from 1 to 0.",
        ],
        cases=[
            Case(
                "With lr 0.6, warm 4 and total 10",
                lambda f: [f(t, 0.6, 4, 10) for t in range(14)],
                first_step=0,
            ),
            Case(
                "With lr 2, warm 1 and total 6", lambda f: [f(t, 2.0, 1, 6) for t in range(7)], first_step=0
            ),
        ],
        mistakes=[
            (
                lambda t, lr, warm, total: lr * t / warm if t < warm else warm_then_decay(t, lr, warm, total),
                "Your ramp starts at 0, which wastes the first update. Use t + 1.",
            ),
            (
                lambda t, lr, warm, total: lr * np.minimum((t + 1) / warm, (total - t) / (total - warm)),
                "Past the end your rate turns negative, which would climb. Stop it at 0.",
            ),
            (
                lambda t, lr, warm, total: lr * ((t + 1) / warm if t < warm else max(0, 1 - t / total)),
                "The rate drops as the warm-up ends. The decay has only total − warm updates to fall in.",
            ),
        ],
    ),
}

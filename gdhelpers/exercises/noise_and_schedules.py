"""Noise and schedules."""

import numpy as np

from gdhelpers.checking.forms import Case, Exercise


def warm_then_decay(t: int, lr: float, warm: int, total: int) -> float:
    if t < warm:
        return lr * (t + 1) / warm
    return lr * max(0, (total - t) / (total - warm))


EXERCISES = {
    "loss_after_a_shove": Exercise(
        solution=29,
        moral="We land at 3 or at 7, with losses of 9 and 49. The shove adds its own square, 4, to the 25.",
        hints=["Where are the two places that you can land?", "Square each distance, then take the mean."],
        mistakes=[
            (
                25,
                "That is the loss at the average place. Find the loss at each of the two places, then average.",
            ),
            (58, "That is the two losses added. Take their mean."),
            (49, "That is the unlucky shove alone. Average it with the lucky one."),
            (9, "That is the lucky shove alone. Average it with the unlucky one."),
            (27, "A shove adds its square to the loss, and not its length."),
            (4, "That is what the shove adds. The question asks for the whole loss."),
            (5, "That is the average distance. The loss is the distance squared."),
            (26, "That is for a shove of 1. This one is 2."),
        ],
    ),
    "batch_for_a_third": Exercise(
        solution=180,
        moral="The typical miss falls as 1/√B, so a third of the noise costs nine times the rows.",
        hints=["The variance is the square of the typical miss.", "The variance must fall by a factor of 9."],
        mistakes=[
            (60, "That cuts the variance to a third, but the typical miss is its square root."),
            (20 / 3, "A smaller batch is noisier. Go the other way, and remember the square."),
            (9, "That is the factor. Multiply the old batch size by it."),
            (
                20 * 3**0.5,
                "You took a root where a square belongs: a third of the miss needs 3² times the rows.",
            ),
            (80, "Four times the rows only halves the miss. You need a third."),
            (320, "Sixteen times the rows gives a quarter of the miss. You need a third."),
            (720, "The miss must fall by a factor of 3, from 6 to 2, and not by 6."),
            (20 / 9, "A smaller batch is noisier. Go the other way."),
        ],
    ),
    "rate_for_same_floor": Exercise(
        solution=0.0005,
        moral="The floor depends on η / B. A quarter of the batch needs a quarter of the rate.",
        hints=["Which of η and B is on top in the formula?", "Keep η / B the same."],
        mistakes=[
            (0.008, "A smaller batch is noisier, so the rate must go down, not up."),
            (0.001, "That only halves the rate, as a square root would. The floor goes with η / B itself."),
            (0.002, "With a quarter of the rows and the same rate, the floor is four times as high."),
            (
                0.004,
                "A smaller batch is noisier, so the rate must go down, and by the same factor as the batch.",
            ),
            (0.000125, "The batch fell by a factor of 4, and not 16. Do not square it."),
            (0.002 / 64, "That is η / B. Multiply it by the new batch size."),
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
                "With lr 2, warm 2 and total 7", lambda f: [f(t, 2.0, 2, 7) for t in range(9)], first_step=0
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

"""Adagrad, RMSprop and Adam."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gdhelpers.checking.forms import Case, Exercise, lopsided, rule_cases, rule_symptoms, walk
from gdhelpers.optimizers import Gradient, Rates, Steps, Weights, adagrad, adam, rmsprop


def _scaled(
    grad: Gradient,
    w: Weights,
    rates: Rates,
    eps: float,
    rho: float = 1,
    gather: Callable[..., Any] = lambda s, g, rho: rho * s + (1 - rho or 1) * g**2,
    size: Callable[..., Any] = lambda s, eps: np.sqrt(s) + eps,
) -> Steps:
    """Adagrad (with rho = 1) or RMSprop, with either of its two lines open to change."""
    s = 0
    for lr in rates:
        g = grad(w)
        s = gather(s, g, rho)
        w = w - lr * g / size(s, eps)
        yield w


def _adam(
    grad: Gradient,
    w: Weights,
    rates: Rates,
    beta1: float,
    beta2: float,
    eps: float,
    correct: Callable[..., Any] = lambda a, b, t: (1 - a**t, 1 - b**t),
    size: Callable[..., Any] = lambda s, c, eps: np.sqrt(s / c) + eps,
) -> Steps:
    """Adam, where `correct` gives the two numbers that m and s are divided by."""
    m = s = 0
    for t, lr in enumerate(rates, start=1):
        g = grad(w)
        m, s = beta1 * m + (1 - beta1) * g, beta2 * s + (1 - beta2) * g**2
        for_m, for_s = correct(beta1, beta2, t)
        w = w - lr * m / for_m / size(s, for_s, eps)
        yield w


def _overwriting(grad: Gradient, w: Weights, rates: Rates, beta1: float, beta2: float, eps: float) -> Steps:
    m = s = 0
    for t, lr in enumerate(rates, start=1):
        g = grad(w)
        m = (beta1 * m + (1 - beta1) * g) / (1 - beta1**t)
        s = (beta2 * s + (1 - beta2) * g**2) / (1 - beta2**t)
        w = w - lr * m / (np.sqrt(s) + eps)
        yield w


def _cases(**options: float) -> list[Case]:
    """ε is too small to matter at first, so a mistake is recognised wherever the answer puts it."""
    one_flat = walk(
        "Where one slope is 0, at rate 0.13", [0.13] * 4, lambda w: lopsided(w) * [1, 0], **options, eps=0.3
    )
    return [*rule_cases(**options, eps=1e-14), one_flat]


_INSIDE = "You add ε inside the root; PyTorch adds it outside. They differ only for tiny gradients."
_NO_EPS = "ε is missing from the divisor, or outside its brackets, so a zero gradient gives 0 / 0."
_SCALED_VARIANTS = [(partial(_scaled, size=lambda s, eps: np.sqrt(s + eps)), _INSIDE)]
_SCALED_MISTAKES = [
    (
        partial(_scaled, size=lambda s, eps: s + eps),
        "The square root is missing. Divide by np.sqrt(s) + eps.",
    ),
    (partial(_scaled, size=lambda s, eps: np.sqrt(s)), _NO_EPS),
    (
        partial(_scaled, size=lambda s, eps: np.sqrt(s.sum()) + eps),
        "You pool the squares of all the weights. Keep one s for each: g**2, with no sum.",
    ),
]

EXERCISES = {
    "adagrad": Exercise(
        solution=adagrad,
        moral="Each weight now has its own rate, η / √s.",
        hints=[
            "Set s = 0 above the loop; adding an array to it makes it an array.",
            "Add g**2 to s before the step.",
        ],
        cases=_cases(),
        variants=_SCALED_VARIANTS,
        symptoms=rule_symptoms(adagrad),
        mistakes=[
            *_SCALED_MISTAKES,
            (
                partial(_scaled, gather=lambda s, g, _: s + g),
                "You add up g. Add up g**2, so that signs cannot cancel.",
            ),
        ],
    ),
    "rmsprop": Exercise(
        solution=rmsprop,
        moral="Old gradients now fade, so the rate can recover.",
        hints=["Only the line that updates s differs from Adagrad.", "Keep a share rho of the old s."],
        cases=_cases(rho=0.81),
        variants=_SCALED_VARIANTS,
        symptoms=rule_symptoms(rmsprop, rho=0.99),
        mistakes=[
            *_SCALED_MISTAKES,
            (partial(_scaled, gather=lambda s, g, _: s + g**2), "That is Adagrad: old squares never fade."),
            (
                partial(_scaled, gather=lambda s, g, rho: rho * s + g**2),
                "The new square needs its share, 1 − ρ.",
            ),
            (
                partial(_scaled, gather=lambda s, g, rho: (1 - rho) * s + rho * g**2),
                "ρ and 1 − ρ are swapped.",
            ),
        ],
    ),
    "adam": Exercise(
        solution=adam,
        moral="You have written Adam, step for step as the libraries compute it.",
        hints=[
            "enumerate(rates, start=1) counts t from 1.",
            "Keep m_hat and s_hat apart: do not store them in m and s.",
        ],
        cases=_cases(beta1=0.77, beta2=0.93),
        variants=[
            (partial(_adam, size=lambda s, c, eps: np.sqrt(s / c + eps)), _INSIDE),
            (
                partial(_adam, size=lambda s, c, eps: (np.sqrt(s) + eps) / np.sqrt(c)),
                "You add ε before correcting, as Keras does.",
            ),
        ],
        symptoms=rule_symptoms(adam, beta1=0.9, beta2=0.999),
        mistakes=[
            (
                partial(_adam, correct=lambda a, b, t: (1, 1)),
                "There is no bias correction. Divide m and s by 1 − βᵗ.",
            ),
            (
                partial(_adam, correct=lambda a, b, t: (1 - a, 1 - b)),
                "Your correction is 1 − β at every step. It should be 1 − βᵗ, with a t that grows.",
            ),
            (
                partial(_adam, correct=lambda a, b, t: (1 - a**t, 1)),
                "Only m is corrected. s needs it too, with β₂.",
            ),
            (
                partial(_adam, correct=lambda a, b, t: (1, 1 - b**t)),
                "Only s is corrected. m needs it too, with β₁.",
            ),
            (
                partial(_adam, correct=lambda a, b, t: (1 / (1 - a**t), 1 / (1 - b**t))),
                "You multiply by the correction. Divide: the averages start too small.",
            ),
            (
                partial(_adam, correct=lambda a, b, t: (1 - a ** (t - 1), np.float64(1 - b ** (t - 1)))),
                "Your t starts at 0, so the first correction divides by 0. Count from 1.",
            ),
            (
                partial(_adam, correct=lambda a, b, t: (1 - a ** (t + 1), 1 - b ** (t + 1))),
                "Your t is one too high. It should be 1 on the first step.",
            ),
            (
                partial(_adam, correct=lambda a, b, t: ((1 - a) ** t, (1 - b) ** t)),
                "The power is in the wrong place. Write 1 - beta**t, not (1 - beta)**t.",
            ),
            (partial(_adam, size=lambda s, c, eps: s / c + eps), "The square root of ŝ is missing."),
            (partial(_adam, size=lambda s, c, eps: np.sqrt(s / c)), _NO_EPS),
            (_overwriting, "You store the corrected values back in m and s, so the corrections pile up."),
        ],
    ),
}

"""Adagrad and RMSprop."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gdhelpers.checking.forms import Case, Exercise, lopsided, rule_cases, rule_symptoms, walk
from gdhelpers.optimizers import Gradient, Rates, Steps, Weights, adagrad, rmsprop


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


def cases_with_eps(**options: float) -> list[Case]:
    """ε is too small to matter at first, so a mistake is recognised wherever the answer puts it."""
    one_flat = walk(
        "Where one slope is 0, at rate 0.13", [0.13] * 4, lambda w: lopsided(w) * [1, 0], **options, eps=0.3
    )
    return [*rule_cases(**options, eps=1e-14), one_flat]


INSIDE = "You add ε inside the root; PyTorch adds it outside. They differ only for tiny gradients."
NO_EPS = "ε is missing from the divisor, or outside its brackets, so a zero gradient gives 0 / 0."
_SCALED_VARIANTS = [(partial(_scaled, size=lambda s, eps: np.sqrt(s + eps)), INSIDE)]
_SCALED_MISTAKES = [
    (
        partial(_scaled, size=lambda s, eps: s + eps),
        "The square root is missing. Divide by np.sqrt(s) + eps.",
    ),
    (partial(_scaled, size=lambda s, eps: np.sqrt(s)), NO_EPS),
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
        cases=cases_with_eps(),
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
        cases=cases_with_eps(rho=0.81),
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
    "adagrad_step": Exercise(
        solution=0.4,
        moral="s is 3² + 4² = 25, so the step is 0.5 × 4 / 5.",
        hints=["Add up the squares of both gradients.", "The step is η times the newest gradient, over √s."],
        mistakes=[
            (0.5, "That is the first step. By the second, s holds the squares of both gradients."),
            (0.08, "The square root of s is missing."),
            (2 / 7, "Add the squares of the gradients, and then take the root."),
            (2 / 7**0.5, "s adds up the squares of the gradients."),
            (2 / 3, "s includes the newest gradient too."),
        ],
    ),
}

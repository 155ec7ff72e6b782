"""The update rules, with the arithmetic and defaults of `torch.optim`.

A rule is a generator. It takes a gradient function, a start and a sequence of learning rates, and
yields the weights after each step. In the equations, g is the gradient at w and η is the rate.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

Weights = Any  # a number, an array, or a stack of arrays: the same arithmetic serves all three
Gradient = Callable[[Weights], Weights]
Rates = Sequence[Any]
Steps = Iterator[Weights]
Rule = Callable[..., Steps]


def gradient_descent(grad: Gradient, w: Weights, rates: Rates) -> Steps:
    """w ← w − η g"""
    for lr in rates:
        w = w - lr * grad(w)
        yield w


def momentum(grad: Gradient, w: Weights, rates: Rates, beta: float = 0.9) -> Steps:
    """The heavy ball: v ← β v + g, then w ← w − η v."""
    velocity = 0
    for lr in rates:
        velocity = beta * velocity + grad(w)
        w = w - lr * velocity
        yield w


def nesterov(grad: Gradient, w: Weights, rates: Rates, beta: float = 0.9) -> Steps:
    """v ← β v + g, then w ← w − η (g + β v). In this form, w is the look-ahead point."""
    velocity = 0
    for lr in rates:
        g = grad(w)
        velocity = beta * velocity + g
        w = w - lr * (g + beta * velocity)
        yield w


def adagrad(grad: Gradient, w: Weights, rates: Rates, eps: float = 1e-10) -> Steps:
    """s ← s + g², then w ← w − η g / (√s + ε). Duchi, Hazan and Singer, 2011."""
    s = 0
    for lr in rates:
        g = grad(w)
        s = s + g**2
        w = w - lr * g / (np.sqrt(s) + eps)
        yield w


def rmsprop(grad: Gradient, w: Weights, rates: Rates, rho: float = 0.99, eps: float = 1e-8) -> Steps:
    """s ← ρ s + (1 − ρ) g², then w ← w − η g / (√s + ε)."""
    s = 0
    for lr in rates:
        g = grad(w)
        s = rho * s + (1 - rho) * g**2
        w = w - lr * g / (np.sqrt(s) + eps)
        yield w


def adadelta(grad: Gradient, w: Weights, rates: Rates, rho: float = 0.9, eps: float = 1e-6) -> Steps:
    """w ← w − η g √(q + ε) / √(s + ε), where s averages g² and q the squared moves. Zeiler, 2012."""
    s = q = 0
    for lr in rates:
        g = grad(w)
        s = rho * s + (1 - rho) * g**2
        move = np.sqrt(q + eps) / np.sqrt(s + eps) * g
        q = rho * q + (1 - rho) * move**2
        w = w - lr * move
        yield w


def adam(
    grad: Gradient, w: Weights, rates: Rates, beta1: float = 0.9, beta2: float = 0.999, eps: float = 1e-8
) -> Steps:
    """w ← w − η m̂ / (√ŝ + ε), with corrected moving averages of g and g². Kingma and Ba, 2014."""
    m = s = 0
    for t, lr in enumerate(rates, start=1):
        g = grad(w)
        m = beta1 * m + (1 - beta1) * g
        s = beta2 * s + (1 - beta2) * g**2
        m_hat = m / (1 - beta1**t)
        s_hat = s / (1 - beta2**t)
        w = w - lr * m_hat / (np.sqrt(s_hat) + eps)
        yield w


def amsgrad(
    grad: Gradient, w: Weights, rates: Rates, beta1: float = 0.9, beta2: float = 0.999, eps: float = 1e-8
) -> Steps:
    """Adam, dividing by the largest s so far. Reddi, Kale and Kumar, 2018."""
    m = s = s_max = 0
    for t, lr in enumerate(rates, start=1):
        g = grad(w)
        m = beta1 * m + (1 - beta1) * g
        s = beta2 * s + (1 - beta2) * g**2
        s_max = np.maximum(s_max, s)
        m_hat = m / (1 - beta1**t)
        s_hat = s_max / (1 - beta2**t)
        w = w - lr * m_hat / (np.sqrt(s_hat) + eps)
        yield w


def adamw(
    grad: Gradient,
    w: Weights,
    rates: Rates,
    beta1: float = 0.9,
    beta2: float = 0.999,
    eps: float = 1e-8,
    weight_decay: float = 0.01,
) -> Steps:
    """Adam, with w ← (1 − η δ) w kept out of the averages; δ is the decay. Loshchilov and Hutter, 2017."""
    m = s = 0
    for t, lr in enumerate(rates, start=1):
        g = grad(w)
        m = beta1 * m + (1 - beta1) * g
        s = beta2 * s + (1 - beta2) * g**2
        m_hat = m / (1 - beta1**t)
        s_hat = s / (1 - beta2**t)
        w = (1 - lr * weight_decay) * w - lr * m_hat / (np.sqrt(s_hat) + eps)
        yield w

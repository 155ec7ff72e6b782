"""Moving averages and momentum."""

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import landscapes, plots
from gdhelpers.explorers.valleys_and_scaling import (
    VALLEY_START,
    arrival,
    progress,
    start_sliders,
    valley_panels,
)
from gdhelpers.live import Explorer, Frame, Report, grab, menu, slider
from gdhelpers.optimizers import gradient_descent, momentum, nesterov
from gdhelpers.plots import BLUE, GREY, RED
from gdhelpers.runs import descend

_KAPPA = 25


def moving_average() -> Explorer:
    t = np.arange(1, 61)
    signals = {"A steady signal gets through": np.ones(60), "An alternating one cancels": (-1.0) ** (t + 1)}

    def scene(figure: Figure) -> Frame:
        panels = plots.axes(figure, 2, sharey=True)
        for ax, (title, signal) in zip(panels, signals.items(), strict=True):
            plots.dot(ax, t, signal, GREY, markersize=3)
            plots.label(ax, title, "step", "value", ylim=(-1.2, 1.2))
        plots.legend(ax, {"signal g": plots.mark(GREY), "moving average m": {"color": BLUE}})

        def frame(beta: float) -> Report:
            ends = []
            for ax, signal in zip(panels, signals.values(), strict=True):
                m = (1 - beta) * np.convolve(signal, beta ** (t - 1))[: len(t)]
                ax.plot(t, m, color=BLUE)
                ends.append(abs(m[-1]))
            return (
                f"It remembers about {1 / (1 - beta):.3g} steps. At step 60 it passes {ends[0]:.1%} "
                f"of the steady signal and {ends[1]:.1%} of the alternating one."
            ), {"steady": ends[0], "alternating": ends[1]}

        return frame

    alt = "A moving average of a steady signal, and of one that alternates in sign."
    return Explorer(scene, alt, beta=slider("memory β", 0, 0.99, 0.5, 0.01))


def heavy_ball() -> Explorer:
    valley, rules = landscapes.valley(_KAPPA), {"momentum": momentum, "nesterov": nesterov}

    def scene(figure: Figure, name: str) -> Frame:
        left, right = valley_panels(figure, "The arrow is the move that carries over", 100)
        plots.valley(left, _KAPPA)
        right.plot([], [], label="plain descent at its best rate", **plots.style_of(gradient_descent))
        grab(left, "w1", "w2")
        right.plot([], [], label=name, **plots.style_of(rules[name]))
        plots.legend(right)

        def frame(lr: float, beta: float, w1: float, w2: float, step: int) -> Report:
            plain = descend(valley, gradient_descent, (w1, w2), 2 / (1 + _KAPPA), steps=100)
            plots.losses(right, plain)
            trace = descend(valley, rules[name], (w1, w2), lr, steps=100, beta=beta)
            step = min(step, len(trace.path) - 1)
            w, last_move = trace.path[step], trace.path[step] - trace.path[max(step - 1, 0)]
            plots.losses(right, trace)
            plots.path(left, trace, step)
            if abs(w).max() < 10:
                plots.arrow(left, w, beta * last_move)
            plots.dot(right, step, trace.losses[step], markersize=5)
            return progress(trace), {
                "arrival": arrival(trace),
                "plain": arrival(plain),
                "status": trace.status,
            }

        return frame

    return Explorer(
        scene,
        "A path with momentum down a narrow valley, with an arrow for its velocity, beside its loss.",
        play="step",
        name=menu("rule", list(rules)),
        lr=slider("learning rate η", 0.005, 0.16, 0.02, 0.005),
        beta=slider("momentum β", 0, 0.98, 0.9, 0.02),
        **start_sliders(),
        step=slider("step", 0, 100, 8),
    )


def momentum_map() -> Explorer:
    valley, curvatures = landscapes.valley(_KAPPA), np.array([1, _KAPPA])
    root = np.sqrt(_KAPPA)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        lrs, betas = np.meshgrid(np.linspace(0.001, 0.17, 85), np.linspace(0, 0.99, 67))
        stack = np.zeros((*lrs.shape, 2)) + VALLEY_START
        *_, w = momentum(lambda w: curvatures * w, stack, [lrs[..., None]] * 60, betas[..., None])  # type: ignore[arg-type]
        final = w**2 @ curvatures / 2
        shown = np.where(final > 1e3, np.inf, final)
        plots.heat_map(left, lrs[0], betas[:, 0], shown, "loss after 60 steps", (1e-15, 1e3))
        left.plot([2 / _KAPPA, 4 / _KAPPA], [0, 1], "k--", label="stability edge")
        left.plot(4 / (root + 1) ** 2, ((root - 1) / (root + 1)) ** 2, "k*", ms=11, label="best, in theory")
        plots.label(left, "Every η and β: drag the dot", "learning rate η", "momentum β", ylim=(0, 1))
        plots.label(
            right, "The run at your point", "step", "loss", yscale="log", xlim=(0, 60), ylim=(1e-16, 1e4)
        )
        left.set_xticks([0, 0.05, 0.1, 0.15])
        plots.legend(left)
        grab(left, "lr", "beta")

        def frame(lr: float, beta: float) -> Report:
            trace = descend(valley, momentum, VALLEY_START, lr, steps=60, beta=beta)
            plots.dot(left, lr, beta, RED, markeredgecolor="white", clip_on=False)
            plots.losses(right, trace)
            limit = f"At this β the stability limit is η = {2 * (1 + beta) / _KAPPA:.3f}."
            return f"{limit} {progress(trace)}", {"arrival": arrival(trace), "status": trace.status}

        return frame

    alt = "A map of the final loss over rate and momentum, beside the loss curve at one point of it."
    rate = slider("learning rate η", 0.005, 0.165, 0.05, 0.005)
    return Explorer(scene, alt, lr=rate, beta=slider("momentum β", 0, 0.98, 0.1, 0.02))

"""Lesson 04: the same descent, with more or fewer rows to a step."""

import numpy as np
from matplotlib.figure import Figure

from gdhelpers import plots
from gdhelpers.live import Explorer, Frame, log_slider, notches, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.problems import LeastSquares
from gdhelpers.runs import descend

_WINDOW = (0.5, 5.0), (0.5, 4.5)


def three_paths(line: LeastSquares) -> Explorer:
    sizes = {"Batch": line.rows, "Mini-batch": 50, "Stochastic": 1}
    rates = [1e-4, 2e-4, 3e-4, 5e-4, 7e-4, 1e-3, 1.5e-3, 2e-3, 3e-3, 4e-3, 5e-3]
    # All run now, since 2,000 single-row steps would make the slider lag.
    runs = {
        (size, lr): descend(line, gradient_descent, [1, 1], lr, epochs=2, batch_size=size)
        for size in sizes.values()
        for lr in rates
    }

    def scene(figure: Figure) -> Frame:
        panels, solution = plots.axes(figure, 3, sharey=True), line.solution
        for ax, (name, size) in zip(panels, sizes.items(), strict=True):
            plots.contours(ax, line, *_WINDOW, minimum=solution)
            plots.label(ax, f"{name}: {size:,} row{'s' * (size > 1)} a step")
            ax.label_outer()

        def frame(lr: float, seen: int) -> str:
            reports = []
            for ax, (name, size) in zip(panels, sizes.items(), strict=True):
                trace = runs[size, lr]
                made = int(np.searchsorted(trace.examples, 50 * seen, side="right")) - 1
                plots.path(ax, trace, made, lw=0.6 if size == 1 else 1.2)
                plots.dot(ax, trace.path[made, 0], trace.path[made, 1], plots.RED, markersize=5)
                reports.append(f"{name}: {made:,} updates, loss {trace.losses[made]:.3g}.")
            return f"After {50 * seen:,} examples:\n{' '.join(reports)}"

        return frame

    alt = "The paths of batch, mini-batch and stochastic descent after the same number of examples."
    frames = 2 * line.rows // 50
    rate = notches("learning rate η", rates, 0.002)
    return Explorer(scene, alt, play="seen", lr=rate, seen=slider("examples ÷ 50", 0, frames, frames))


def batch_dial(line: LeastSquares) -> Explorer:
    least = line.loss(line.solution)

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.contours(left, line, *_WINDOW, minimum=line.solution)
        plots.label(left, "The path over two epochs")
        plots.label(right, "How near it gets", "examples seen", "loss above the minimum")
        right.set(yscale="log", xlim=(0, 2 * line.rows), ylim=(1e-4, 1e4))

        def frame(size: int, lr: float, seed: int) -> str:
            trace = descend(line, gradient_descent, [1, 1], lr, epochs=2, batch_size=size, seed=seed)
            plots.path(left, trace, lw=0.8)
            some = slice(None, None, max(1, 5 // size))  # 400 points are as many as the curve can show
            right.plot(trace.examples[some], trace.losses[some] - least, color=plots.BLUE, lw=1)
            if trace.status == "diverged":
                return f"It diverged: a rate of {lr:.3g} is too high for batches of {size}."
            excess = trace.losses[-1] - least
            return f"Two epochs made {trace.steps[-1]:,} updates, and ended {excess:.3g} above the minimum."

        return frame

    return Explorer(
        scene,
        "A path and its loss curve, for a batch size of your choice.",
        size=notches("batch size B", [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000], 10),
        lr=log_slider("learning rate η", 0.0001, 0.02, 0.002),
        seed=slider("shuffle (seed)", 0, 9, 0),
    )

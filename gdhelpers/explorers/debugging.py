"""Loss curves to read."""

from math import log

from matplotlib.figure import Figure

from gdhelpers import data, landscapes, plots
from gdhelpers.diagnosis import diagnose
from gdhelpers.live import Explorer, Frame, Report, menu, slider
from gdhelpers.optimizers import gradient_descent
from gdhelpers.problems import Function, LeastSquares, Problem
from gdhelpers.runs import Trace, descend
from gdhelpers.runs.evaluation import slope_lengths


def gallery(seed: int = 0) -> dict[str, Trace]:
    """One run of each kind that `diagnose` knows. The seed changes the data, the starts and the rates."""
    X, y = data.linear(seed=seed)
    line, stretched = LeastSquares(X, y), LeastSquares(X * [1, 100], y)
    backwards = Function(lambda w: (w - 4) ** 2, lambda w: 8 - 2 * w)
    cliff = Function(lambda w: w - 0.01 * log(w), lambda w: 1 - 0.01 / w)
    k, limit = 1 + seed, 2 / line.curvatures()[-1]

    def run(problem: Problem, start: object, lr: float, batch_size: int | None = None) -> Trace:
        return descend(problem, gradient_descent, start, lr, steps=150, batch_size=batch_size, seed=seed)

    return {
        "healthy": run(line, [k, 1], 0.003 * k),
        "rate too high": run(line, [6, 0.7], limit * (1 + 0.017 * k)),
        "wrong gradient": run(backwards, 0, 0.01 / k),
        "rate too low": run(line, [1, 1], 0.000005 * k),
        "noise floor": run(line, [k, 1], 0.007 / k, batch_size=2),
        "badly scaled": run(stretched, [0, 0], 3e-7 / k**3),
        "stuck": run(landscapes.plateau, [-1.2, k], 0.05),
        "left the domain": run(cliff, 5 * k, 0.11),
    }


def mystery_runs() -> Explorer:
    runs = list(gallery(seed=1).values())
    runs = [runs[i] for i in (4, 2, 1, 5, 7, 0, 6, 3)]  # not the lesson's order
    diagnoses = [diagnose(trace) for trace in runs]

    def scene(figure: Figure) -> Frame:
        left, right = plots.axes(figure, 2)
        plots.label(left, "What is wrong with this run?", "step", "loss ÷ first loss", ylim=(1e-3, 1e3))
        plots.label(right, "A second clue", "step", "length of the full gradient", ylim=(1e-4, 1e5))
        for ax in (left, right):
            ax.set(yscale="log", xlim=(0, 150))

        def frame(number: int, guess: str) -> Report:
            trace, diagnosis = runs[number - 1], diagnoses[number - 1]
            lengths = slope_lengths(trace.problem, trace.path)
            plots.series(left, trace.steps, trace.losses / trace.losses[0])
            plots.series(right, trace.steps, lengths)
            if guess == "(choose)":
                return "Read the curves, then choose your diagnosis.", {}
            right_guess = guess in diagnosis.findings
            left.text(0.04, 0.92, f"{guess}: {'yes' if right_guess else 'no'}", transform=left.transAxes)
            return f"Yes. {diagnosis}" if right_guess else "No, it is something else.", {"right": right_guess}

        return frame

    kinds = sorted({kind for diagnosis in diagnoses for kind in diagnosis.findings})
    alt = "The loss and gradient length of a run whose fault you have to name."
    number, guess = slider("run", 1, len(runs), 1), menu("your diagnosis", ["(choose)", *kinds])
    number.observe(lambda _: setattr(guess, "index", 0), "index")  # a new run needs a new guess
    return Explorer(scene, alt, number=number, guess=guess)

"""Faults in the problem itself, or in the place where the run stands."""

import numpy as np

from gdhelpers import data
from gdhelpers._differences import numerical_gradient
from gdhelpers._display import written
from gdhelpers._inputs import Array
from gdhelpers.diagnosis import measurements
from gdhelpers.diagnosis.evidence import Evidence, Findings, brief
from gdhelpers.runs import Trace
from gdhelpers.runs.evaluation import evaluator


def wrong_gradient(trace: Trace) -> Findings:
    problem = trace.problem
    if evaluator(problem, 0).stacks:  # one of ours
        return {}
    # Shaken a little, so that no point sits on a corner or where a wrong term happens to vanish.
    last = min(4, len(trace.path) - 1) if trace.status == "diverged" else len(trace.path) - 1
    points, rng = trace.path[[0, 0, last // 4, last // 2, last, last]], np.random.default_rng(0)
    scale = np.where(points == 0, np.abs(points).max() or 1, np.abs(points))
    points = points + 0.01 * scale * rng.uniform(-1, 1, points.shape)
    # Each coordinate costs several losses, so with many weights try the ends and a sample of the rest.
    size = points[0].size
    tried = np.unique([0, size - 1, *rng.permutation(size)[:60]])

    def measured(w: Array) -> Array:
        def loss(part: Array) -> float:
            point = np.array(w)
            point.flat[tried] = part
            return problem.losses(point[None])[0]

        return numerical_gradient(loss, np.ravel(w)[tried])

    given, true = (
        problem.gradients(points).reshape(len(points), -1)[:, tried],
        np.array(list(map(measured, points))),
    )
    losses = problem.losses(points)
    single = np.array_equal(given, given.astype(np.float32)) or np.array_equal(
        losses, losses.astype(np.float32)
    )
    # A slope far below the others, or too faint to show in the loss's digits, cannot be measured.
    faint = (1e-4 if single else 1e-11) * np.abs(losses)[:, None] / scale.reshape(len(points), -1)[:, tried]
    tolerance = 1e-3 * np.abs(true) + (1e-4 if single else 1e-7) * np.abs(true).max() + faint
    differs = np.abs(given - true) > tolerance
    wrong = np.flatnonzero(differs.sum(axis=0) >= 2)
    if len(wrong) == 0:
        return {}
    i = differs[:, wrong[0]].argmax()
    factor = given[i, wrong[0]] / true[i, wrong[0]]
    if not np.isfinite(factor) or (np.abs(given - factor * true) > abs(factor) * tolerance)[:, wrong].any():
        fault = "does not match the loss. Derive it again"
    elif abs(factor + 1) < 1e-3:
        fault = "has the wrong sign, so steps go uphill. Flip the sign"
    else:
        fault = f"is {brief(factor)} times what it should be. Look for a lost constant, or a sum for a mean"
    part = (
        "The gradient"
        if len(wrong) == given.shape[1]
        else f"Coordinate {brief(tried[wrong])} of the gradient"
    )
    return {
        "wrong gradient": f"{part} {fault}. At w = {written(points[i], 4)} your function gives "
        f"{written(given[i], 4)}, but nudging the loss gives {written(true[i], 4)}."
    }


def left_domain(trace: Trace) -> Findings:
    problem, last, lost = trace.problem, trace.path[-1], trace.lost_at
    if lost is None or evaluator(problem, 0).stacks:
        return {}
    if np.isfinite(lost).all():
        loss = problem.losses([lost])[0]
        if np.isfinite(loss) or abs(measurements.loss_at_edge(problem, last, lost)) > 1e100:
            return {}  # it simply grew too large, which is another fault
        cause = (
            "a log or a root of a negative number"
            if np.isnan(loss)
            else "a log of 0, or an exp that overflows"
        )
        text = f"The run stepped from w = {brief(last)} to {brief(lost)}, where the loss is {loss}: "
        text += f"look for {cause}."
    elif np.isnan(problem.gradient(last)).any():
        text = f"The gradient is not defined at w = {brief(last)}."
    else:
        return {}
    return {"left the domain": f"{text} Try a smaller rate, or rewrite the loss so that every w is allowed."}


def bottomless(run: Evidence) -> Findings:
    if run.least > -1e30 * max(abs(run.trace.losses[0]), 1):
        return {}
    return {
        "no minimum": f"{run.story} From there it falls without end. "
        "Check the sign of the loss, and the start."
    }


def stuck(run: Evidence) -> Findings:
    """Level here, yet with lower ground that can be reached without a climb."""
    if run.trace.status == "diverged" or measurements.is_bowl(run.problem):
        return {}
    slope, losses = run.problem.gradient(run.end), run.trace.losses
    steepness, worthwhile = np.linalg.norm(slope), max(1e-3 * run.fall, 100 * run.rounding * abs(run.level))
    level = f"The gradient's length is only {brief(steepness)}"

    nudge = 1e-3 * run.reach * np.random.default_rng(0).standard_normal(run.end.shape)
    if run.gap <= 0.05 * abs(run.least) * bool(run.problem.rows) + 50 * worthwhile:
        _, freed = measurements.nearby_minimum(run.problem, np.asarray(run.end + nudge), run.reach)
        if run.least - freed > max(worthwhile, 10 * run.gap):
            return {
                "stuck": f"The run is balanced on a saddle or a hilltop. {level}, yet after a tiny nudge the "
                f"loss can fall from {brief(run.level)} to {brief(freed)}. Start from a random point."
            }

    lately = np.ptp(losses[-1 - len(losses) // 4 :])
    for direction in [-slope, run.minimum - run.end, nudge, -nudge]:
        distance, fall = measurements.slide(run.problem, run.end, np.asarray(direction), run.reach)
        if fall > max(20 * lately, worthwhile, 5 * steepness * distance):
            return {
                "stuck": f"The run is on a plateau or near a saddle. {level}, yet {brief(distance)} "
                f"further on the loss is {brief(fall)} lower. Try another start, or longer steps, or a rule "
                "such as Adam, whose steps do not shrink with the slope."
            }
    return {}


def badly_scaled(run: Evidence) -> Findings:
    if not evaluator(run.problem, 0).stacks:  # we cannot know how a learner's formula uses its features
        hessian = measurements.hessian(run.problem, run.end, run.reach)
        if hessian is None or not (bends := np.diag(hessian)).max() > 400 * bends.min() > 0:
            return {}
        return {
            "badly scaled": f"The curvature is {brief(bends.max())} along w[{bends.argmax()}] but "
            f"{brief(bends.min())} along w[{bends.argmin()}]. No one rate suits both. "
            "Rescale them, or try Adam."
        }
    X, _ = run.problem.data
    varies = np.ptp(X, axis=0) > 0
    sizes = np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    spreads = np.where(varies, X.std(axis=0), sizes)[sizes > 0]
    if len(spreads) < (1 if run.is_classifier else 2):
        return {}
    large, small = sizes.max(), spreads.min()
    if run.is_classifier:  # it can ignore its faintest features, and its biases act like a column of ones
        large, small = max(large, 1), min(np.median(spreads), 1)
    if large > 20 * small:
        return {
            "badly scaled": f"The largest input has a typical size of {brief(large)}, while others vary "
            f"by only {brief(small)}. No one rate suits both. Standardise the columns with data.standardise, "
            "keep an intercept, and tune the rate again."
        }
    if not run.is_classifier and 1 < varies.sum() <= 1000:
        scaled = data.standardise(X[:, varies])
        likeness = np.triu(np.abs(scaled.T @ scaled) / len(X), k=1)
        if likeness.max() > 0.995:
            i, j = np.flatnonzero(varies)[list(np.unravel_index(likeness.argmax(), likeness.shape))]
            return {
                "twin features": f"Columns {i} and {j} of X move together (correlation "
                f"{likeness.max():.4f}), which makes a narrow valley that no scaling removes. "
                "Drop one, or use the exact solution."
            }
    return {}

"""Faults in the learning rate."""

import numpy as np

from gdhelpers import optimizers
from gdhelpers._display import written
from gdhelpers.diagnosis import measurements
from gdhelpers.diagnosis.evidence import Evidence, Findings, brief
from gdhelpers.runs.settings import is_ours


def unstable(run: Evidence) -> Findings:
    """From the curvature where theory gives the limit, and otherwise by halving the rate."""
    trace, beta = run.trace, run.trace.options.get("beta", 0.9)
    worse = -run.fall > run.headroom
    lr = run.top_rate if worse else run.rate(run.steps)
    edge = {
        optimizers.gradient_descent: 2,
        optimizers.momentum: 2 * (1 + beta),
        optimizers.nesterov: 2 * (1 + beta) / (1 + 2 * beta),
    }.get(trace.rule)
    if edge and not trace.batch_size:
        # A bouncing run straddles the place that it cannot settle in.
        places = [run.end, trace.path[0]] if worse else [trace.path[-2:].mean(axis=0)]
        curvature = max(
            measurements.sharpest_curvature(run.problem, np.asarray(w), run.reach) for w in places
        )
        if lr * curvature >= 0.9999 * edge:
            return {
                "rate too high": f"The sharpest curvature is {brief(curvature)}, which puts the stability "
                f"limit near {brief(edge / curvature)}. Your rate is {brief(lr)}. "
                f"Try {written(edge / curvature / 3, 1)}."
            }
    if not worse:
        return {}
    for factor in 0.5 ** np.arange(1, 41):
        if run.again(factor, steps=200) < trace.losses[0]:
            yours = "" if is_ours(trace.rule) else " If that seems too low, check your rule."
            return {
                "rate too high": f"{run.story} Halving the rate of {brief(lr)} until the loss falls puts the "
                f"stability limit between {brief(factor * lr)} and {brief(2 * factor * lr)}. "
                f"Try {written(factor * lr / 2, 1)}.{yours}"
            }
    return {"cannot tell": f"{run.story} No smaller rate makes it fall. Check the signs in the rule."}


def hovering(run: Evidence) -> Findings:
    """Going on at a lower rate would do clearly better than going on as before."""
    calmer = run.again(0.1, onward=True, steps=50)
    if not run.level - calmer > 0.3 * run.gap:
        return {}
    if not (same := run.again(1, onward=True, steps=50)) - calmer > 0.15 * run.gap:
        return {}
    text = f"Going on at this rate leaves the loss near {brief(same)}, "
    text += f"but a tenth of it reaches {brief(calmer)}."
    if run.trace.batch_size:
        return {"noise floor": f"{text} Decay the rate, or use larger batches."}
    return {"rate too high": f"{text} The steps are too long to settle. Lower the rate, or decay it."}


def too_slow(run: Evidence) -> Findings:
    if run.rate(run.steps // 3) < 0.01 * run.top_rate > run.rate(run.steps):
        return {
            "rate too low": f"{run.story} A third of the way in, the rate had already decayed from "
            f"{brief(run.top_rate)} to {brief(run.rate(run.steps // 3))}. "
            "A schedule counts updates, not epochs."
        }
    best, best_factor = run.level, 1
    for factor in (10**k for k in range(1, 13)):
        level = run.again(factor)
        if level > best or best_factor > 1 and best - level < 0.01 * (run.trace.losses[0] - best):
            break
        best, best_factor = level, factor
    # A classifier's loss can nearly always go lower, so it must gain a fair share of the whole fall.
    enough = 0.1 * abs(run.fall) if run.is_classifier else min(0.1 * abs(run.fall), 0.5 * run.gap)
    if run.level - best <= max(enough, 0.02 * run.gap):
        return {}
    return {
        "rate too low": f"{run.story} With a rate {best_factor:,} times larger, "
        f"{brief(best_factor * run.top_rate)}, the same run reaches {brief(best)}. Try that."
    }

"""`diagnose`: say what went wrong with a run, from measurements of the problem and from trial runs."""

from dataclasses import dataclass

import numpy as np

from gdhelpers._display import paragraph
from gdhelpers.diagnosis import ground, rates
from gdhelpers.diagnosis.evidence import Evidence, Findings, brief, rerun
from gdhelpers.runs import Trace


@dataclass(frozen=True, repr=False)
class Diagnosis:
    """`findings` maps each kind of finding to its explanation; docs/diagnosis.md lists the kinds."""

    findings: Findings

    def __repr__(self) -> str:
        return "\n".join(f"{kind.capitalize()}. {text}" for kind, text in self.findings.items())

    def _repr_html_(self) -> str:
        return "".join(paragraph(kind, text) for kind, text in self.findings.items())


def diagnose(trace: Trace) -> Diagnosis:
    """Explain a run made by `descend`. It may cost a few more runs of the same length."""
    if not isinstance(trace, Trace):
        raise TypeError(f"diagnose needs the Trace that gd.descend returns, not a {type(trace).__name__}.")
    with np.errstate(all="ignore"):
        return Diagnosis(_findings(trace))


def _findings(trace: Trace) -> Findings:
    if len(trace.steps) < min(50, trace.steps[-1]) and trace.status == "finished":
        trace = rerun(trace, trace.path[0], trace.lr, int(trace.steps[-1]))
    # Either of these would spoil every other measurement.
    if found := ground.wrong_gradient(trace) or ground.left_domain(trace):
        return found
    run = Evidence(trace)
    if found := ground.bottomless(run) or ground.stuck(run):
        return found
    story = f"{run.story} The least within reach is about {brief(run.least)}."
    if run.arrived:
        return {"healthy": f"{story} Nothing looks wrong."}
    wrong_rate = rates.unstable(run) or rates.hovering(run) or rates.too_slow(run)
    if found := wrong_rate | ground.badly_scaled(run):
        return found
    if run.is_classifier and run.level < 0.15 * trace.losses[0]:
        return {"healthy": f"{run.story} Nothing looks wrong, though a longer run may go lower."}
    if run.fall > 0 and trace.losses[len(trace.losses) // 2] - run.level > 1e-3 * run.gap:
        return {"unfinished": f"{story} It is still falling. Run it for longer, or try momentum."}
    return {"cannot tell": f"{story} No measurement explains the gap. Try a longer run or another start."}

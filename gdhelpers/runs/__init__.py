"""Following a rule on a problem: one run with `descend`, or many with `sweep`."""

from gdhelpers.runs.descent import descend
from gdhelpers.runs.results import Sweep, Trace
from gdhelpers.runs.sweeps import sweep

__all__ = ["Sweep", "Trace", "descend", "sweep"]

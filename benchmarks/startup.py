"""Importing the package, and running each lesson whole on one core. Linux only."""

import os
import subprocess
import sys
import time

import nbformat
from nbclient import NotebookClient

from scripts.refresh import NOTEBOOKS

IMPORTS = {
    "numpy, pyplot and ipywidgets": "import numpy, matplotlib.pyplot, ipywidgets",
    "gdhelpers": "import gdhelpers",
    "gdhelpers with its explorers": "import gdhelpers.explorers, gdhelpers.plots",
}
PEAK_MEMORY = "print(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"


def import_seconds(statement: str) -> float:
    code = f"import time; began = time.perf_counter(); {statement}; print(time.perf_counter() - began)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def main() -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # the kernels inherit this
    rounds = [[import_seconds(statement) for statement in IMPORTS.values()] for _ in range(9)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    for name, seconds in zip(IMPORTS, times, strict=True):
        print(f"import {name}: {1000 * seconds:.0f} ms, {seconds / times[0]:.2f}x")

    for path in sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK_MEMORY))
        began = time.perf_counter()
        NotebookClient(notebook, kernel_name="python3").execute()
        megabytes = int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6
        print(f"{path.stem}: {time.perf_counter() - began:.1f} s, {megabytes:.0f} MB", flush=True)
    os.sched_setaffinity(0, cores)

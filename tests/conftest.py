"""Runs each lesson once in this process, so that tests can look at its variables and drive its explorers."""

import ast
import importlib
import inspect
import linecache
import os
from functools import cache
from pathlib import Path

import matplotlib
import nbformat
import pytest

import gdhelpers as gd
from gdhelpers import data, optimizers
from gdhelpers.checking.verdicts import Verdict
from gdhelpers.live import Explorer

matplotlib.use("agg")
os.environ["PYTHONSTARTUP"] = str(Path(__file__).with_name("kernel_startup.py"))
NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("[0-9][0-9]_*.ipynb"))
RULES = [rule for rule in vars(optimizers).values() if inspect.isgeneratorfunction(rule)]


class Lesson:
    """The notebook's variables as attributes, with the explorers and verdicts that its cells showed."""

    def __init__(self, path):
        self.cells = nbformat.read(path, as_version=4).cells
        self.variables, shown = {}, []
        for cell in self.cells:
            if cell.cell_type == "code":
                shown.append(self._run(cell))
        self.explorers = [value for value in shown if isinstance(value, Explorer)]
        self.verdicts = [value for value in shown if isinstance(value, Verdict)]
        self._defaults = [{name: c.value for name, c in e.controls.items()} for e in self.explorers]

    def _run(self, cell):
        name, body = f"<{cell.id}>", ast.parse(cell.source).body
        linecache.cache[name] = (0, None, cell.source.splitlines(True), name)
        last = body.pop().value if isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), name, "exec"), self.variables)
        return last and eval(compile(ast.Expression(last), name, "eval"), self.variables)

    def __getattr__(self, name):
        return self.variables[name]

    def says(self, number, /, **values):
        """The sentence of the lesson's n-th explorer, with these controls moved from their defaults."""
        explorer = self.explorers[number]
        for name, value in (self._defaults[number] | values).items():
            control = explorer.controls[name]
            if hasattr(control, "options") and not isinstance(value, str):
                value = min((v for _, v in control.options), key=lambda v: abs(v - value))
            control.value = value
        assert not explorer.error
        return explorer.sentence


@pytest.fixture(scope="session")
def lessons():
    return cache(lambda number: Lesson(NOTEBOOKS[number]))


@pytest.fixture(params=range(len(NOTEBOOKS)), ids=[path.stem for path in NOTEBOOKS])
def number(request):
    return request.param


@pytest.fixture
def notebook(number):
    return NOTEBOOKS[number]


@pytest.fixture(scope="session")
def torch():
    return importlib.import_module("torch") if os.environ.get("CI") else pytest.importorskip("torch")


@pytest.fixture(scope="session")
def line():
    return gd.LeastSquares(*data.linear())

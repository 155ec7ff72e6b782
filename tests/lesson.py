"""Run a lesson in this process, so that tests can read its prose and variables, and move its explorers."""

import ast
import linecache
import re
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

import gdhelpers as gd
from gdhelpers.checking.notes import Verdict
from gdhelpers.live import Explorer
from gdhelpers.live.controls import values_of

NUMBER = r"[−-]?\d(?:[\d,]*\d)?(?:\.\d+)?"


class about(NamedTuple):
    """A value that the prose rounds more coarsely than its last digit shows."""

    value: float
    share: float


def agrees(shown, value):
    """Whether a number as the prose shows it is this value, rounded."""
    number = float(shown.replace("−", "-").replace(",", ""))
    if isinstance(value, about):
        return abs(number - value.value) <= value.share * abs(value.value)
    return abs(number - value) <= 0.5001 * 10.0 ** -len(shown.partition(".")[2])


def solved(name):
    """An exercise's solution, as the learner is shown it."""
    variables = {"np": np}
    exec(gd.solution(name).text, variables)
    return variables[name]


class Numbers(dict):
    __getattr__ = dict.__getitem__


class Lesson:
    def __init__(self, sources, prose=""):
        self.prose, self.explorers, self.verdicts, variables = prose, {}, [], {}
        for source in sources:
            shown = self._run(source, variables)
            if isinstance(shown, Verdict):
                self.verdicts.append(shown)
            elif isinstance(shown, Explorer):
                name = re.findall(r"(?:explorers|gd)\.(\w+)\(", source)[-1]
                self.explorers[f"{name} again" if name in self.explorers else name] = shown
        self.variables = SimpleNamespace(**variables)
        self._first = {
            name: {k: c.value for k, c in e.controls.items()} for name, e in self.explorers.items()
        }

    @staticmethod
    def _run(source, variables):
        name, body = f"<cell {hash(source)}>", ast.parse(source).body
        linecache.cache[name] = (0, None, source.splitlines(True), name)
        last = body.pop().value if isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), name, "exec"), variables)
        return last and eval(compile(ast.Expression(last), name, "eval"), variables)

    def says(self, words, *values):
        """The prose has these words, and where they have {} it shows these values."""
        found = list(re.finditer(f"({NUMBER})".join(map(re.escape, words.split("{}"))), self.prose))
        assert found, f"The lesson does not say: {words}"
        right = (all(agrees(*pair) for pair in zip(match.groups(), values, strict=True)) for match in found)
        assert any(right), f"The lesson says “{found[0][0]}”, but the notebook gives {values}"

    def move(self, explorer, /, **values):
        """An explorer's numbers, with these controls moved from where they start."""
        for name, value in (self._first[explorer] | values).items():
            self.explorers[explorer].controls[name].value = value
        assert not self.explorers[explorer].error
        return Numbers(self.explorers[explorer].numbers, sentence=self.explorers[explorer].sentence)

    def notches(self, explorer, control):
        return values_of(self.explorers[explorer].controls[control])

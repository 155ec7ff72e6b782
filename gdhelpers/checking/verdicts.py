"""Turn a learner's answer into a verdict."""

import ast
import difflib
import dis
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from typing import Any, Literal

import numpy as np

from gdhelpers import _inputs
from gdhelpers._display import PLAIN_TEXT, describe, written
from gdhelpers._inputs import Array
from gdhelpers.checking.forms import Case, Exercise, NotAttempted, WrongForm

Status = Literal["not attempted", "correct", "wrong", "crashed"]
_COLOURS = {"not attempted": "#888888", "correct": "#009E73", "wrong": "#D55E00", "crashed": "#CC79A7"}
_MAX_LINES = 1_000_000  # far more than any right answer runs


@dataclass(frozen=True, repr=False)
class Note:
    """Text for the learner: a heading, a body, and parts that stay folded until clicked."""

    heading: str
    text: str
    folded: tuple[str, ...] = ()
    is_code: bool = False

    def __repr__(self) -> str:
        return "\n".join([f"{self.heading.capitalize()}.", self.text, *self.folded])

    def _repr_html_(self) -> str:
        body = f"<pre>{escape(self.text)}</pre>" if self.is_code else escape(self.text).replace("\n", "<br>")
        more = "".join(f"<details><summary>Another hint</summary>{escape(t)}</details>" for t in self.folded)
        style = f"border-left: 4px solid {_COLOURS.get(self.heading, '#0072B2')}; padding: 4px 12px"
        return f'<div {PLAIN_TEXT} style="{style}"><b>{self.heading.capitalize()}.</b> {body}{more}</div>'


class Verdict(Note):
    """True only if the answer is correct."""

    @property
    def status(self) -> str:
        return self.heading

    def __bool__(self) -> bool:
        return self.status == "correct"


def check(name: str, answer: Any) -> Verdict:
    """Judge an answer to the named exercise. Nothing that the answer does makes this raise."""
    exercise = _find(name)
    try:
        with np.errstate(all="ignore"):
            status, text = (_judge_code if exercise.cases else _judge_number)(exercise, answer)
    except (NotAttempted, NotImplementedError):
        status, text = "not attempted", "Replace the ... with your answer, then run the cell again."
    except WrongForm as fault:
        status, text = "wrong", str(fault)
    except _Endless:
        status, text = (
            "wrong",
            "It was still running after a million lines. Does every loop have a way to end?",
        )
    except (Exception, SystemExit) as error:
        status, text = "crashed", describe(error)
        if isinstance(error, TypeError) and "ellipsis" in str(error):
            status, text = "not attempted", "There is still a ... to replace."
        elif isinstance(error, TypeError) and ("xor" in str(error) or "for ^" in str(error)):
            text += "\nIn Python, ^ is not a power. Use **."
    if status in ("wrong", "crashed") and (borrowed := _borrowed(answer)):
        text += f"\nYour function reads {borrowed} from the notebook, but the check brings its own data."
    if status != "correct":
        text += f'\nFor help, run gd.hint("{name}") or gd.solution("{name}") in a new cell.'
    return Verdict(status, text)


def hint(name: str) -> Note:
    """A first hint, with any others folded beneath it."""
    first, *others = _find(name).hints
    return Note("hint", first, tuple(others))


def solution(name: str) -> Note:
    """The answer that the check compares yours with."""
    exercise = _find(name)
    if not exercise.cases:
        return Note("solution", f"{written(exercise.solution, 4)}. {exercise.moral}")
    source = textwrap.dedent(inspect.getsource(exercise.solution))
    definition = ast.parse(source).body[0]
    assert isinstance(definition, ast.FunctionDef)
    for argument in definition.args.args:
        argument.annotation = None  # lessons are written without them
    body = source.splitlines()[definition.body[0].lineno - 1 :]
    return Note("solution", "\n".join([f"def {name}({ast.unparse(definition.args)}):", *body]), is_code=True)


def _find(name: str) -> Exercise:
    from gdhelpers.exercises import all_exercises  # they are made of this package's forms

    exercises = all_exercises()
    if not isinstance(name, str) or name not in exercises:
        guess = difflib.get_close_matches(str(name), exercises, n=1, cutoff=0)[0]
        raise ValueError(f"There is no exercise called {name!r}. Did you mean {guess!r}?")
    return exercises[name]


def _judge_number(exercise: Exercise, answer: Any) -> tuple[Status, str]:
    if answer is ... or answer is None:
        raise NotAttempted
    if not _inputs.is_number(answer):
        raise WrongForm(f"The answer is one number, not {answer!r}.")
    if np.isclose(float(answer), exercise.solution, rtol=exercise.tolerance, atol=0):
        return "correct", exercise.moral
    for value, message in exercise.mistakes:
        if np.isclose(float(answer), value, rtol=exercise.tolerance, atol=0):
            return "wrong", message
    return "wrong", f"{written(answer)} is too {'large' if answer > exercise.solution else 'small'}."


def _judge_code(exercise: Exercise, answer: Any) -> tuple[Status, str]:
    if answer is ...:
        raise NotAttempted
    if not callable(answer):
        raise WrongForm("Hand the check your function itself: its name, with no brackets after it.")
    cases = exercise.cases
    with _line_limit():
        seen = [case.observe(answer) for case in cases]

    def agreement(other: Callable[..., Any]) -> list[bool]:
        return [_same(ours, case.observe(other), exercise) for ours, case in zip(seen, cases, strict=True)]

    # Of all the right forms, take the one that the answer keeps up with for longest.
    right, remark = max([(exercise.solution, ""), *exercise.variants], key=lambda form: agreement(form[0]))
    matches = agreement(right)
    if all(matches):
        return "correct", f"{exercise.moral} {remark}".strip()
    i = matches.index(False)
    evidence = _first_difference(cases[i], seen[i], cases[i].observe(right), exercise)
    if exercise.given and _outline(answer) == _outline(exercise.given) and all(agreement(exercise.given)):
        return "not attempted", f"This is still the broken version. {evidence}"
    # A known mistake must go right wherever the answer has so far, and then go wrong in the same way.
    alike = [(sum(a), text) for mistake, text in exercise.mistakes if all((a := agreement(mistake))[: i + 1])]
    return "wrong", f"{max(alike, key=lambda m: m[0])[1]}\n{evidence}" if alike else evidence


def _same(a: Array, b: Array, exercise: Exercise) -> bool:
    return a.shape == b.shape and np.allclose(a, b, rtol=exercise.tolerance, atol=1e-9, equal_nan=True)


def _first_difference(case: Case, got: Array, wanted: Array, exercise: Exercise) -> str:
    if case.first_step is not None and got.shape[1:] == wanted.shape[1:] and got.ndim:
        for step, (ours, right) in enumerate(zip(got, wanted, strict=False), start=case.first_step):
            if not _same(ours, right, exercise):
                both = f"yours gives {written(ours)}, but {written(right)} is right"
                return f"{case.label}: at step {step} {both}."
        return f"{case.label}: yours gives {len(got)} step(s), but there should be {len(wanted)}."
    sizes = [
        "one number" if a.ndim == 0 else " × ".join(map(str, a.shape)) + " numbers" for a in (got, wanted)
    ]
    mismatch = "" if got.shape == wanted.shape else f" That is {sizes[0]}, where it should be {sizes[1]}."
    return f"{case.label}: yours gives {written(got)}, but {written(wanted)} is right.{mismatch}"


def _outline(f: Callable[..., Any]) -> object:
    """Enough of a function's compiled form to tell whether it has been edited."""
    if not inspect.isfunction(f):
        return None
    kinds = ("BINARY", "BUILD", "STORE")
    return f.__code__.co_names, [
        (i.opname, i.argrepr) for i in dis.get_instructions(f) if i.opname.startswith(kinds)
    ]


def _borrowed(f: Any) -> str:
    """The notebook's own numbers and arrays that a function uses in place of its arguments."""
    if not inspect.isfunction(f):
        return ""
    names = dict.fromkeys(i.argval for i in dis.get_instructions(f) if i.opname == "LOAD_GLOBAL")
    return " and ".join(
        name for name in names if isinstance(f.__globals__.get(name), (int, float, np.ndarray))
    )


class _Endless(BaseException):
    """Not an Exception, so that an answer's own `except` cannot swallow it."""


@contextmanager
def _line_limit() -> Iterator[None]:
    """Stop an answer whose loop never ends."""
    lines = 0

    def count(*_: Any) -> Any:
        nonlocal lines
        lines += 1
        if lines > _MAX_LINES:
            raise _Endless
        return count

    debugger = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(debugger)

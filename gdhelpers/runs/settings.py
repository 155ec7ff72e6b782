"""Check the settings that `descend` and `sweep` share, before any work starts."""

import difflib
import inspect
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gdhelpers import _inputs, optimizers
from gdhelpers._display import name_of
from gdhelpers._inputs import Array
from gdhelpers.optimizers import Rule
from gdhelpers.problems import Problem
from gdhelpers.runs.batches import steps_per_epoch

MAX_STEPS = 100_000_000
_ELSEWHERE = {"learning_rate": "lr", "momentum": "beta", "betas": "beta1", "epsilon": "eps"}


class Start(NamedTuple):
    problem: Problem
    w: Array  # as the problem's formulas take it
    shape: tuple[int, ...]  # as the learner gave it
    loss: float


def check_problem(problem: Any) -> None:
    if not isinstance(problem, Problem):
        raise TypeError(
            f"The problem is a {type(problem).__name__}. Wrap a loss as gd.Function(loss), "
            "or data as gd.LeastSquares(X, y) or gd.Model(loss, X, y)."
        )
    theirs = {name for c in type(problem).__mro__ if "gdhelpers" not in c.__module__ for name in vars(c)}
    if theirs & {"loss", "gradient", "losses", "gradients"} or len(theirs & {"loss_on", "gradient_on"}) == 1:
        raise TypeError(
            f"A run would miss part of what {type(problem).__name__} changes. Use gd.Model(loss, X, y), "
            "or in a subclass write both loss_on(w, X, y) and gradient_on(w, X, y), and no other loss."
        )


def start_of(problem: Problem, start: Any, in_batches: bool = False) -> Start:
    check_problem(problem)
    if start is None:
        raise TypeError("Give a start: one number for each weight.")
    problem, w = _inputs.meeting(problem, start, "start")
    with np.errstate(all="ignore"):
        try:
            fault = problem.rows and problem.size is None and _misuse_of_rows(problem, w, in_batches)
            loss = math.nan if fault else float(problem.loss_on(w, *problem.data))
        except (IndexError, TypeError, ValueError) as error:
            raise ValueError(
                f"The loss failed on a start of {w.size} number(s), shaped {w.shape}. "
                f"{type(error).__name__}: {error}"
            ) from error
    if not math.isfinite(loss):
        raise ValueError(fault or f"The loss is {loss} at the start. Start inside the function's domain.")
    return Start(problem, w, np.shape(start), loss)


def _misuse_of_rows(problem: Problem, w: Array, in_batches: bool) -> str:
    """Try a learner's model on a few rows, for the slips that would give a wrong fit and no error."""
    X, y = problem.data
    has_column = any(part.shape[1:] == (1,) for part in (w, X, y))
    if not (has_column or in_batches):
        return ""
    w = np.asarray(w + 0.1 * (abs(w) + 1) * np.cos(np.arange(w.size)).reshape(w.shape))  # zeros hide much
    rows = np.linspace(0, len(y) - 1, 7).astype(int)

    def same(of_X: Any, of_y: Any) -> bool:
        return math.isclose(
            problem.loss_on(w, X[of_X], y[of_y]), usual, rel_tol=1e-5 if of_X is twice else 1e-12
        )

    usual, twice, first = problem.loss_on(w, X[rows], y[rows]), np.tile(rows, 2), rows * 0
    if not math.isfinite(usual) or not same(rows, rows):  # undefined here, or random: it cannot be judged
        return ""
    if has_column and same(rows, np.roll(rows, 1)) and not same(first, rows) and not same(rows, first):
        return (
            f"The loss compares every prediction with every target. w has shape {w.shape}, X {X.shape} and "
            f"y {y.shape}, and a column minus a flat array makes a square table. Flatten it with np.ravel."
        )
    if in_batches and same(first, first) and same(first - 1, first - 1) and np.ptp(y[[*rows, -1]]) > 0:
        return "The loss does not depend on the rows that it is given. Use its own X and y."
    if in_batches and not same(twice, twice):
        return (
            "The loss changes when every row is given twice, so a batch would not stand for the whole. "
            "Use a mean and not a sum, and do not divide a penalty by the rows given."
        )
    return ""


def is_ours(rule: Rule) -> bool:
    """Whether it is one of the course's own rules, whose form and options we know."""
    return getattr(optimizers, name_of(rule), None) is rule


@lru_cache(maxsize=64)
def _options_of(rule: Rule) -> tuple[list[str], bool]:
    """The options that a rule names, less any that a `partial` has set, and whether it takes others too."""
    parameters = list(inspect.signature(rule).parameters.values())
    names = [p.name for p in parameters[3:] if p.name not in getattr(rule, "keywords", ())]
    return names, any(p.kind is p.VAR_KEYWORD for p in parameters)


def with_seed(rule: Rule, options: dict[str, Any], seed: int) -> dict[str, Any]:
    """A rule that asks for a seed gets the run's."""
    return options | {"seed": seed} if "seed" in _options_of(rule)[0] else options


def check_options(rule: Rule, options: dict[str, Any], caller: Callable[..., Any], **own: Any) -> None:
    """Every option must be one that the rule takes. `own` are settings that the caller keeps for itself."""
    if not callable(rule):
        raise TypeError(f"The rule must be a function such as optimizers.adam, not {rule!r}.")
    known, takes_any = _options_of(rule)
    for name in known:
        if own.get(name) is not None:
            raise TypeError(f"Both {caller.__name__} and {name_of(rule)} have a {name!r}. Rename the rule's.")
    for name, value in options.items():
        if (
            name not in known
            and name not in getattr(rule, "keywords", ())
            and not takes_any
            or name == "seed"
        ):
            names = [*inspect.signature(caller).parameters, *(n for n in known if n != name)]
            guess = difflib.get_close_matches(_ELSEWHERE.get(name, name), names, n=1)
            raise TypeError(
                f"{caller.__name__} with {name_of(rule)} has no option {name!r}. "
                + (f"Did you mean {guess[0]!r}? " if guess else "")
                + f"The rule's options are: {', '.join(known) or 'none'}."
            )
        limit = 1 if name in ("beta", "beta1", "beta2", "rho") else math.inf
        if is_ours(rule) and not (_inputs.is_number(value) and 0 <= value < limit):
            raise ValueError(f"{name} must be a number with 0 ≤ {name} < {limit}, not {value!r}.")


def length_of(problem: Problem, steps: Any, epochs: Any, batch_size: Any) -> tuple[int, int | None]:
    """The number of updates, and the batch size: None if each step uses all rows."""
    if (steps is None) == (epochs is None):
        raise ValueError("Say how long to run with either steps or epochs, but not both.")
    if batch_size is not None:
        batch_size = _inputs.count(batch_size, "batch_size")
        if not problem.rows:
            raise ValueError(
                "A Function has no rows to put in batches. Leave batch_size out, or use gd.Model."
            )
    per_epoch = steps_per_epoch(problem.rows, batch_size)
    steps = _inputs.count(steps, "steps") if epochs is None else _inputs.count(epochs, "epochs") * per_epoch
    if steps > MAX_STEPS:
        raise ValueError(f"{steps:,} steps is above the limit of {MAX_STEPS:,}. Ask for a shorter run.")
    return steps, (batch_size if per_epoch > 1 else None)

"""`sweep`: many runs at once, over batch sizes × seeds × learning rates."""

import math
from collections.abc import Iterable
from functools import partial
from itertools import islice, repeat
from typing import Any

import numpy as np

from gdhelpers import _inputs, optimizers
from gdhelpers._inputs import Array
from gdhelpers.optimizers import Rule
from gdhelpers.problems import Problem
from gdhelpers.runs import settings
from gdhelpers.runs.descent import FREE_WORK, evenly, run
from gdhelpers.runs.divergence import has_blown_up, headroom, is_lost
from gdhelpers.runs.evaluation import evaluator
from gdhelpers.runs.progress import Progress
from gdhelpers.runs.results import Sweep
from gdhelpers.runs.stepping import Rates, follow

_MAX_VALUES = 100_000
_CURVE_POINTS, _TARGET_POINTS = 50, 300

# These treat every number in w on its own, so they can be handed a stack of runs. A norm would mix the runs.
ELEMENTWISE = (
    *(optimizers.gradient_descent, optimizers.momentum, optimizers.nesterov),
    *(optimizers.adagrad, optimizers.rmsprop, optimizers.adadelta),
    *(optimizers.adam, optimizers.amsgrad, optimizers.adamw),
)


def sweep(
    problem: Problem,
    rule: Rule,
    start: Any = None,
    lrs: Iterable[Any] = (),
    *,
    batch_sizes: Iterable[int | None] = (None,),
    seeds: Iterable[int] = (0,),
    steps: int | None = None,
    epochs: int | None = None,
    target: float | None = None,
    record_every: int | None = None,
    **options: Any,
) -> Sweep:
    """The `descend` run for every combination of batch size, seed and rate.

    A loss curve has about 50 points. With a `target` it has every step if that is cheap, and otherwise
    about 300, closest together at the start. `record_every` overrides both.
    """
    settings.check_options(rule, options, sweep, lr=lrs, steps=steps, epochs=epochs, target=target)
    sizes = _listed(batch_sizes, "batch_sizes")
    begin = settings.start_of(problem, start, any(size is not None for size in sizes))
    problem, w, shape, first_loss = begin
    rates = [_inputs.rate(lr) for lr in _listed(lrs, "lrs")]
    seeds = [_inputs.count(seed, "Each seed", least=0) for seed in _listed(seeds, "seeds")]
    if target is not None and not _inputs.is_number(target):
        raise ValueError(f"target must be a loss to reach, such as 0.1, not {target!r}.")
    lengths = [settings.length_of(problem, steps, epochs, size) for size in sizes]
    runs = len(seeds) * len(rates)
    measure: Any = evaluator(problem, runs * max(length for length, _ in lengths))
    stacked = measure.stacks and rule in ELEMENTWISE

    # In use during a step: a rule's state, each run's work on a batch, and each seed's shuffle.
    batch = max(size or len(measure.data[0]) for _, size in lengths) if stacked else 0
    held, recorded = (
        runs * (10 * w.size + batch * measure.width) + 2 * len(seeds) * problem.rows * stacked,
        [],
    )
    for length, _ in lengths:
        every = 1 if target is not None else math.ceil(length / _CURVE_POINTS)
        every = every if record_every is None else _inputs.count(record_every, "record_every")
        sparse = every == 1 and record_every is None and length * measure.loss_work(w.size) > FREE_WORK
        held += runs * (w.size + 2 + (_TARGET_POINTS if sparse else length / every))
        _inputs.require_room(held, "This sweep", "Use fewer rates or seeds at a time, or raise record_every.")
        recorded.append(_thinning_out(length) if sparse else evenly(length, every))

    def all_at_once(marks: Array, size: int | None, curve: Array, final: Array) -> None:
        stack = np.zeros((len(seeds) if size else 1, len(rates), w.size)) + w  # no batches, so no luck
        each_step: Iterable[Array]
        if any(map(callable, rates)):
            columns = zip(*(Rates(lr, range(marks[-1])) for lr in rates), strict=True)
            each_step = (np.array(row)[:, None] for row in columns)
        else:  # numpy multiplies equal shapes faster than it broadcasts
            each_step = repeat(np.array(rates)[:, None] + np.zeros_like(stack), marks[-1])
        walk = rule(
            measure.stacked_grad(size, seeds, len(rates)), stack, progress.along(each_step), **options
        )
        filled = 1
        for _, points in follow(walk, stack.shape, marks[1:]):
            losses = measure.losses(points.reshape(-1, w.size)).reshape(points.shape[:3])
            curve[..., filled : filled + len(points)] = losses.transpose(1, 2, 0)
            filled += len(points)
        final[:] = points[-1]
        if (lost := is_lost(curve, first_loss)).any():
            curve[np.logical_or.accumulate(lost, axis=-1)] = np.inf
        room = partial(headroom, problem, w, bool(size))
        final[has_blown_up(curve, w, final, room)] = np.nan

    def one_at_a_time(marks: Array, size: int | None, curve: Array, final: Array) -> None:
        # A Function can leave its domain for a single step, so watch them all, as `descend` would.
        watch = marks if problem.rows or marks[-1] * w.size > 1_000_000 else evenly(marks[-1], 1)
        for i, j in np.ndindex(len(seeds), len(rates)):
            trace = run(begin, measure, rule, rates[j], watch, size, seeds[i], options)
            losses = trace.losses[np.isin(trace.steps, marks)]
            curve[i, j] = trace.losses[-1] if trace.lost_at is None else np.inf  # for a run that ended early
            curve[i, j, : len(losses)] = losses
            final[i, j] = np.nan if trace.status == "diverged" else trace.path[-1].ravel()
            progress.advance(marks[-1] / runs)

    curves = [np.full((len(seeds), len(rates), len(marks)), first_loss) for marks in recorded]
    finals = np.empty((len(sizes), len(seeds), len(rates), w.size))
    with np.errstate(all="ignore"), Progress(sum(marks[-1] for marks in recorded)) as progress:
        for marks, (_, size), curve, final in zip(recorded, lengths, curves, finals, strict=True):
            (all_at_once if stacked else one_at_a_time)(marks, size, curve, final)
    final_losses = np.where(np.isnan(finals[..., 0]), np.inf, [curve[..., -1] for curve in curves])
    weights = finals.reshape(*final_losses.shape, *shape)
    return Sweep(sizes, seeds, rates, recorded, curves, final_losses, weights, target, problem.rows)


def _thinning_out(steps: int) -> Array:
    """Every step at first, and then gaps in proportion to the steps so far: a few per cent at most."""
    rising = np.geomspace(1, steps, _TARGET_POINTS).round().astype(int)
    return np.unique([0, *np.clip(rising, np.arange(1, _TARGET_POINTS + 1), steps)])


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, str) or not np.iterable(values):
        example = f"range({values!r}) for that many" if name == "seeds" else f"[{values!r}]"
        raise ValueError(f"{name} must be a list, such as {example}.")
    listed = list(islice(values, _MAX_VALUES + 1))
    if not 0 < len(listed) <= _MAX_VALUES:
        raise ValueError(
            f"{name} must list at least one value, and no more than the limit of {_MAX_VALUES:,}."
        )
    return listed

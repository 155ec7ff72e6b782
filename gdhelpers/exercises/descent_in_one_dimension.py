"""Descent in one dimension."""

from gdhelpers.checking.forms import Case, Exercise, call, rule_symptoms, walk, yielded
from gdhelpers.optimizers import Gradient, Rates, Steps, Weights, gradient_descent


def descend_until_flat(grad: Gradient, w: float, lr: float, tol: float, max_steps: int) -> float:
    for _ in range(max_steps):
        if abs(grad(w)) < tol:
            break
        w = w - lr * grad(w)
    return w


def _stopping_on(size: Gradient, grad: Gradient, w: float, lr: float, tol: float, max_steps: int) -> float:
    """The same loop with another test: stop when size(slope) < tol."""
    return descend_until_flat(lambda w: 0 if size(grad(w)) < tol else grad(w), w, lr, 1e-300, max_steps)


def _steps_first(grad: Gradient, w: float, lr: float, tol: float, max_steps: int) -> float:
    return descend_until_flat(grad, w - lr * grad(w), lr, tol, max_steps - 1)


def _tests_old_slope(grad: Gradient, w: float, lr: float, tol: float, max_steps: int) -> float:
    w = descend_until_flat(grad, w, lr, tol, max_steps)
    return w - lr * grad(w) if abs(grad(w)) < tol else w


def halvings(w: float, count: int) -> Steps:
    for _ in range(count):
        w = w / 2
        yield w


def _halving(w: float, count: int) -> Case:
    return Case(
        f"From {w}, {count} times", lambda f: list(yielded(f(w, count), count + 2)), first_step=1, start=w
    )


def clipped_descent(grad: Gradient, w: Weights, rates: Rates, limit: float) -> Steps:
    for lr in rates:
        g = max(-limit, min(limit, grad(w)))
        w = w - lr * g
        yield w


def _clipped_step(grad: Gradient, w: Weights, rates: Rates, limit: float) -> Steps:
    for lr in rates:
        w = w - max(-limit, min(limit, lr * grad(w)))
        yield w


def _slope(w: float) -> float:
    return 3 * w - 6


EXERCISES = {
    "one_step_rate": Exercise(
        solution=0.1,
        moral="The factor is 1 − 10η, which is 0 at η = 0.1. "
        "Five times the curvature needs a fifth of the rate.",
        hints=["The slope is 10(w − 1). What is the curvature?", "Make the factor 1 − ηλ equal to 0."],
        mistakes=[
            (0.2, "At 0.2 the factor is −1, and the run bounces. The slope of 5(w − 1)² is 10(w − 1)."),
            (1, "That is where the minimum is, or the rate for a curvature of 1. Here the curvature is 10."),
            (10, "That is the curvature. The rate that makes the factor 0 is 1 divided by it."),
            (
                5,
                "That is the number in front. The curvature is twice that, "
                "and the rate is 1 divided by the curvature.",
            ),
            (0.4, "The curvature is 10, not 5, and the factor must be 0, not −1."),
            (0.5, "That suits (w − 4)². This parabola is five times as steep."),
        ],
    ),
    "descend_until_flat": Exercise(
        solution=descend_until_flat,
        moral="A test on the slope and a cap on the steps: every descent loop should have both.",
        hints=[
            "Loop with `for _ in range(max_steps)`, and `break` when flat.",
            "A slope of −5 is not small.",
        ],
        cases=[
            call(
                f"With slope 3w − 6, from w = {w}, lr {lr}, tol 0.5, at most {n} steps", _slope, w, lr, 0.5, n
            )
            for w, lr, n in [(9, 0.1, 50), (-5, 0.1, 50), (9, 0.01, 4), (2.1, 0.1, 50)]
        ],
        mistakes=[
            (lambda *a: _stopping_on(lambda g: g, *a), "A negative slope stops your loop. Test abs(slope)."),
            (
                lambda *a: _stopping_on(lambda g: a[2] * abs(g), *a),
                "You test the length of the step, which a small rate shrinks. Test the slope itself.",
            ),
            (
                lambda g, w, lr, tol, _: descend_until_flat(g, w, lr, tol, 9999),
                "Your loop runs past max_steps.",
            ),
            (lambda g, w, lr, *a: descend_until_flat(g, w, -lr, *a), "You add the slope, which goes uphill."),
            (
                lambda g, w, lr, _, n: descend_until_flat(g, w, lr, 0, n),
                "Your loop never stops early. Test the slope against tol.",
            ),
            (lambda g, w, lr, *_: w - lr * g(w), "It stops after one step. Is `return` inside the loop?"),
            (_steps_first, "You step before you test, so you leave a start that is already flat."),
            (_tests_old_slope, "You take one more step after the slope is small. Test, then step."),
        ],
    ),
    "halvings": Exercise(
        solution=halvings,
        moral="The function pauses at each yield, and still knows its w when it carries on.",
        hints=["Loop with `for _ in range(count)`.", "Inside the loop, halve w and store it. Then yield it."],
        cases=[_halving(12, 4), _halving(5, 2)],
        mistakes=[
            (lambda w, n: halvings(2 * w, n), "The first value is w itself. Halve it before you yield it."),
            (lambda w, n: halvings(2 * w, n + 1), "You yield the start too. Yield only the halved values."),
            (lambda w, n: iter([w / 2] * n), "Every value is half the first w. Store each half in w."),
            (
                lambda w, n: halvings(w, 1),
                "You yield only once. Put the yield in a loop that runs `count` times.",
            ),
        ],
    ),
    "clipped_descent": Exercise(
        solution=clipped_descent,
        moral="Your rule has the course's form, so gd.descend can run it, as the next explorer does.",
        hints=[
            "Clip grad(w) before you multiply by lr.",
            "min(limit, g) caps it from above. Now cap it below.",
        ],
        cases=[
            walk("With slope 3w − 6 and rate 0.3", [0.3] * 8, _slope, 6.0, limit=2.5),
            walk("With slope 3w − 6 and changing rates", [0.3, 0.5, 0.2, 0.4, 0.1], _slope, -1.0, limit=2.5),
            walk("With slope 3w − 6 and rate 0.1", [0.1] * 3, _slope, 1.5, limit=1.75),
        ],
        symptoms=rule_symptoms(clipped_descent, has_state=False),
        mistakes=[
            (lambda g, w, r, limit: gradient_descent(g, w, r), "That is plain descent: nothing is clipped."),
            (
                lambda g, w, r, limit: gradient_descent(lambda w: min(limit, g(w)), w, r),
                "Only positive slopes are clipped. A slope below −limit should become −limit.",
            ),
            (
                lambda g, w, r, limit: gradient_descent(lambda w: min(limit, abs(g(w))), w, r),
                "The slope has lost its sign, so every step goes left.",
            ),
            (
                lambda g, w, r, limit: gradient_descent(lambda w: limit if abs(g(w)) > limit else g(w), w, r),
                "A slope below −limit becomes +limit, which climbs. It should become −limit.",
            ),
            (
                lambda g, w, r, limit: (max(-limit, min(limit, w)) for w in gradient_descent(g, w, r)),
                "You clip w. Clip the slope.",
            ),
            (
                _clipped_step,
                "You clip the step. Clip the slope, then multiply by the rate.",
            ),
        ],
    ),
}

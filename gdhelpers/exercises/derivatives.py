"""Derivatives."""

from collections.abc import Callable

from gdhelpers.checking.forms import Exercise, call

Curve = Callable[[float], float]


def central_slope(f: Curve, w: float, h: float) -> float:
    return (f(w + h) - f(w - h)) / (2 * h)


def step_downhill(slope: Curve, w: float, stride: float) -> float:
    if slope(w) > 0:
        return w - stride
    if slope(w) < 0:
        return w + stride
    return w


def _cubic(w: float) -> float:
    return w**3 - 2 * w


EXERCISES = {
    "slope_at_2": Exercise(
        solution=17,
        moral="The derivative is 6w + 5, which is 17 at w = 2. The constant 7 adds no slope.",
        hints=["Take the three terms one at a time, then add.", "3w² has slope 3 × 2w, and 5w has slope 5."],
        mistakes=[
            (29, "That is the height of the curve, L(2). Find the derivative first, then put in w = 2."),
            (24, "The constant 7 lifts the whole curve without tilting it, so its slope is 0."),
            (12, "That is the slope of 3w² alone. The term 5w adds a slope of its own."),
            (11, "The slope of w² is 2w, so the slope of 3w² is 6w, not 3w."),
        ],
    ),
    "step_downhill": Exercise(
        solution=step_downhill,
        moral="The sign alone gives the direction. Lesson 02 lets the size of the slope choose the stride.",
        hints=[
            "A positive slope means that the curve rises to the right.",
            "There are three cases: >, < and 0.",
        ],
        cases=[
            call("With slope 2w − 8, at w = 7, stride 0.5", lambda w: 2 * w - 8, 7.0, 0.5),
            call("With slope 2w − 8, at w = 1, stride 0.25", lambda w: 2 * w - 8, 1.0, 0.25),
            call("With slope 2w − 8, at w = 4, stride 0.5", lambda w: 2 * w - 8, 4.0, 0.5),
        ],
        mistakes=[
            (
                lambda s, w, d: step_downhill(s, w, -d),
                "That goes uphill. Where the slope is positive, go left.",
            ),
            (lambda s, w, d: w - d * s(w), "Your move grows with the slope. Here, use only its sign."),
            (lambda s, w, d: w - d if s(w) > 0 else w + d, "Where the slope is exactly 0, stay put."),
            (lambda s, w, d: step_downhill(s, w, d) if s(w) else 0, "Staying put means returning w, not 0."),
            (lambda s, w, d: w + d if s(w) < 0 else w - d, "A slope of 0 gives no reason to move: return w."),
            (lambda s, w, d: step_downhill(s, w, d) - w, "That is the move. Return the new position."),
        ],
    ),
    "central_slope": Exercise(
        solution=central_slope,
        moral="You can now check any derivative with nothing but the function itself.",
        hints=["Slope is rise over run.", "The points are w − h and w + h. How far apart are they?"],
        cases=[
            call("For w³ − 2w at w = 1.5, with h = 0.3", _cubic, 1.5, 0.3),
            call("For w³ − 2w at w = −2, with h = 0.01", _cubic, -2.0, 0.01),
        ],
        mistakes=[
            (lambda f, w, h: (f(w + h) - f(w - h)) / h, "That is twice the slope: the points are 2h apart."),
            (lambda f, w, h: (f(w + h) - f(w)) / h, "That is the forward difference. Use w − h and w + h."),
            (lambda f, w, h: (f(w + h) - f(w - h)) / 2 * h, "/ 2 * h multiplies by h. Write / (2 * h)."),
            (lambda f, w, h: -central_slope(f, w, h), "The sign is flipped. Take right minus left."),
            (lambda f, w, h: f(w + h) - f(w - h) / (2 * h), "Put brackets round the whole rise."),
        ],
        variants=[(lambda f, w, h: central_slope(f, w, h / 2), "Yours spans h in all, where ours spans 2h.")],
    ),
}

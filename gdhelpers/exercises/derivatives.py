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
            (22, "The slope of 5w is just 5, whatever w is. Do not multiply it by 2."),
            (19, "The 5w has a slope of 5, and the constant 7 has none. You have them the other way round."),
            (9, "The 3 in 3w² is lost. It multiplies the slope too: 3 × 2w."),
            (15, "The slope of 3w² is 3 × 2w. You added the 3 and the 2."),
        ],
    ),
    "chain_slope": Exercise(
        solution=-50,
        moral="The error is −5, so the square's slope is −10. The error moves 5 times as fast as w: −10 × 5.",
        hints=["Find the error at w = 2, and double it.", "Multiply by how fast the error changes with w."],
        mistakes=[
            (
                -10,
                "That is how fast the loss changes with the error. "
                "Multiply by how fast the error changes with w.",
            ),
            (10, "The error is negative here, and the second link, the 5 kg, is missing."),
            (-25, "The slope of a square is twice the error. The 2 is missing."),
            (25, "That is the loss at w = 2, and not its slope."),
            (-5, "That is the error, or the two links added. The slope is 2 × the error × the kilograms."),
            (-20, "The error changes 5 times as fast as w. You multiplied by w itself."),
            (50, "The sign is flipped. The error is the prediction minus what was paid: 10 − 15."),
            (-130, "The error is the predicted bill, 5 × 2, minus 15. You left out the kilograms."),
            (250, "The slope of e² is 2e, with no square left in it."),
        ],
    ),
    "cube_slope": Exercise(
        solution=150,
        moral="The bracket is 5, so the cube's slope is 3 × 5² = 75. The bracket moves twice as fast as w.",
        hints=[
            "Call the bracket e. What is e at w = 1, and what is the slope of e³ there?",
            "Multiply by e's slope.",
        ],
        mistakes=[
            (75, "That is the slope of the outside alone. Multiply it by the slope of the bracket."),
            (125, "That is the height of the curve, and not its slope."),
            (20, "You used the slope of a square, 2e. For a cube it is 3e²."),
            (30, "The slope of e³ is 3e². You lost the square."),
            (50, "The slope of e³ is 3e². You lost the 3."),
            (6, "The cube's slope, 3e², needs the whole bracket as e, and not w alone."),
            (77, "The links multiply. You added them."),
            (375, "The bracket 2w + 3 has a slope of 2, since the 3 adds none. And the cube's slope is 3e²."),
            (750, "The slope of e³ is 3e²: the power drops by one."),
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
            call("With slope −w, at w = 0.25, stride 0.75", lambda w: -w, 0.25, 0.75),
            call("With slope 2w + 6, at w = −1, stride 0.5", lambda w: 2 * w + 6, -1.0, 0.5),
            call("With slope 2w − 8, at w = 5, stride 2", lambda w: 2 * w - 8, 5.0, 2.0),
            call("With slope 2w − 8, at w = 3.5, stride 2", lambda w: 2 * w - 8, 3.5, 2.0),
        ],
        mistakes=[
            (
                lambda s, w, d: step_downhill(s, w, -d),
                "That goes uphill. Where the slope is positive, go left.",
            ),
            (lambda s, w, d: w - d * s(w), "Your move grows with the slope. Here, use only its sign."),
            (
                lambda s, w, d: step_downhill(lambda w: w, w, d),
                "You test the sign of w. Test that of slope(w).",
            ),
            (lambda s, w, d: w - d, "You always go left. Look at the sign of slope(w) first."),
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
